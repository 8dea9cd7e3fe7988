#pragma once

#include "model/util/text.h"
#include "readers/formats/console/log_words.h"
#include "readers/kit/text_encoding.h"

namespace trialview {

/// The last words before a line's values, other than keys and modes. They tell the `f1` of `Cat:` from that of `Dog:`.
class LineTitle {
public:
    void note(std::string_view word) {
        if (isLogLevel(word)) return words_.clear();
        if (word == "None" && !words_.empty()) return words_.pop_back();  // A field that has no value yet.
        if (!isLetter(word.front()) || modeAnnouncedBy(word) || isFunctionWord(word) || contains(word, ".py")) return;
        constexpr std::size_t mostWords = 3;
        if (words_.size() == mostWords) words_.erase(words_.begin());
        words_.emplace_back(word);
    }
    std::string text() const { return decodedText(joined(words_, " ")); }

private:
    std::vector<std::string> words_;
};

}  // namespace trialview

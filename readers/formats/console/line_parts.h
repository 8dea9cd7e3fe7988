#pragma once

#include <optional>
#include <span>

#include "readers/formats/console/key_text.h"
#include "readers/formats/console/line_numbers.h"

namespace trialview {

/// A line as its numbers and the text between them. It points into the line and into itself.
struct LineParts {
    LineParts(std::string_view line, std::span<const LineNumber> lineNumbers);
    LineParts(const LineParts&) = delete;
    LineParts& operator=(const LineParts&) = delete;

    bool isClock(std::size_t i) const { return numbers[i].form == LineNumber::Form::Clock; }
    bool isWhole(std::size_t i) const;
    bool isPrintedWhole(std::size_t i) const { return isWhole(i) && numbers[i].isWhole(); }
    bool isFraction(std::size_t i) const { return i < numbers.size() && !isClock(i) && !numbers[i].isWhole(); }
    /// The `40` of `21-40`.
    std::optional<std::size_t> spanEndAt(std::size_t i) const;
    /// The `steps` of `100 training steps`, after a whole number.
    std::string_view nounAfter(std::size_t i) const;
    /// Whether a number has nothing before it but a mark, or that and a noun: the 2.5 of `at step 5: 2.5` and of
    /// `after 5 steps is 2.5`.
    bool endsPhrase(std::size_t i) const;
    /// The 100 of `Train loss 100 2.5`.
    bool countsBeforeValue(std::size_t i) const;
    /// `train loss` and `val loss`, for `train/val loss: 2.5/3.5`. None unless names and numbers pair up.
    std::vector<std::string> keysOfSlashedValues(std::string_view key, std::size_t i) const;
    /// The `Loss` of `Loss - Train: 2.5, Val: 3.5`, for a number whose key is only a mode. Empty if there is none.
    std::string subjectOfMode(std::size_t i) const;
    /// The `80` of `5/80` and `5 of 80`.
    std::optional<std::size_t> totalAfter(std::size_t i) const;
    /// The first number past the other arguments of `tensor(0.5, device='cuda:0')`.
    std::size_t afterCall(std::size_t i) const;
    /// The bracket of `loss 2.5 (avg 2.7)`.
    bool isRunningMean(std::string_view key, std::size_t i) const;
    /// The numbers of `epoch=3-step=64.ckpt`.
    bool isInFileName(std::size_t i) const;
    /// Whether the line is a progress bar that ends in this count: `[===>..] Loss: 2.5 12/391`.
    bool endsInCount(std::size_t i) const;
    /// False where the number is a part of something else: a list, a duration, a name, a sentence.
    bool isValueOf(std::string_view key, std::size_t i, bool isSpaced) const;

    std::span<const LineNumber> numbers;
    std::string_view whole;
    std::string_view prefix;  ///< A logger's.
    std::string_view message;
    std::size_t first = 0;          ///< The first number of the message.
    std::vector<std::string> gaps;  ///< The text before each number, and after the last.
    std::vector<KeyText> texts;     ///< The same in parts.
};

inline bool isOnly(std::string_view text, std::string_view marks) {
    return text.find_first_not_of(marks) == std::string_view::npos;
}

std::size_t wordCount(std::string_view key);

/// The runs of letters that stand by themselves, and not in a path or a module's name.
std::vector<std::string_view> looseWordsOf(std::string_view text);

}  // namespace trialview

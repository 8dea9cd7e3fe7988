#include "readers/formats/console/dict_keys.h"

#include <utility>

#include "model/util/text.h"
#include "readers/kit/conventions.h"
#include "readers/storage/limits.h"

namespace trialview {
namespace {

constexpr char numberMark = '\0';

class DictScanner {
public:
    explicit DictScanner(std::string_view text) : text_(text) {}

    DictKeys scan() {
        for (; at_ < text_.size(); ++at_) {
            switch (text_[at_]) {
                case '"':
                case '\'': readText(); break;
                case numberMark: addNumber(); break;
                case '{': groups_.push_back(std::exchange(key_, {})); break;
                case '}':
                    if (!groups_.empty()) groups_.pop_back();
                    key_.clear();
                    break;
                case '[': lists_ += 1; break;
                case ']': lists_ -= lists_ > 0 ? 1 : 0; break;
                case ',': key_.clear(); break;
                default: break;
            }
        }
        return std::move(result_);
    }

private:
    char nextAfter(std::size_t at) const {
        const std::size_t next = text_.find_first_not_of(' ', at + 1);
        return next != std::string_view::npos ? text_[next] : '}';
    }

    void addNumber() {
        const bool isAlone = lists_ == 0 || nextAfter(at_) == ']';
        std::string name;
        if (isAlone && !key_.empty() && groups_.size() <= limits::nesting) {
            for (const std::string& group : groups_) name += group.empty() ? "" : group + "/";
            name += key_;
        }
        result_.keys.push_back(name.size() <= limits::nestedKeyBytes ? name : "");
        key_.clear();
    }

    void readText() {
        const std::size_t close = std::min(text_.find(text_[at_], at_ + 1), text_.size());
        const std::string_view inner = text_.substr(at_ + 1, close - at_ - 1);
        const auto numbers = static_cast<std::size_t>(std::ranges::count(inner, numberMark));
        at_ = close;
        if (nextAfter(close) == ':') {
            key_ = numbers == 0 ? inner : "";
        } else if (numbers == 1 && (inner.size() == 1 || inner.starts_with("tensor("))) {
            return addNumber();
        } else if (numbers == 2 && inner.size() == 3 && inner[1] == '/') {
            // `"global_step/max_steps": "5/500"`
            result_.withTotals.push_back(result_.keys.size());
            key_.erase(std::min(key_.find('/'), key_.size()));
            addNumber();
            return addNumber();
        } else if (key_ == "_type") {
            result_.mode = splitModeMarker(inner).mode;  // `val_epoch`
        } else if (isModeHeading(key_)) {
            result_.mode = modeOfWord(inner).value_or(result_.mode);
        }
        result_.keys.resize(result_.keys.size() + numbers);
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::vector<std::string> groups_;
    std::string key_;
    int lists_ = 0;
    DictKeys result_;
};

}  // namespace

DictKeys dictKeysOf(std::span<const std::string> gaps) {
    std::string text;
    for (const std::string& gap : gaps) text.append(gap).push_back(numberMark);
    text.pop_back();
    return DictScanner(text).scan();
}

}  // namespace trialview

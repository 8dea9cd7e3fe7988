#include <compare>

#include "model/util/text.h"

namespace trialview {
namespace {

std::string_view digitsAt(std::string_view text, std::size_t at) {
    std::size_t end = at;
    while (end < text.size() && isDigit(text[end])) ++end;
    return end > at ? text.substr(at, end - at) : std::string_view();
}

char characterAt(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\0'; }

/// A number inside a name: `12`, `0.003`, `3e-4`, or the `-1` of `key=-1`. It is compared by its digits, and so
/// exactly.
class NumberInName {
public:
    static bool beginsAt(std::string_view name, std::size_t at) {
        return isDigit(name[at]) ||
               (name[at] == '-' && at > 0 && name[at - 1] == '=' && isDigit(characterAt(name, at + 1)));
    }

    NumberInName(std::string_view name, std::size_t at) : negative_(name[at] == '-') {
        const std::size_t begin = negative_ ? at + 1 : at;
        whole_ = digitsAt(name, begin);
        end_ = begin + whole_.size();
        if (characterAt(name, end_) == '.') fraction_ = digitsAt(name, end_ + 1);
        if (!fraction_.empty() && !isDecimal(name.substr(0, begin), name.substr(end_ + 1 + fraction_.size())))
            fraction_ = {};
        if (!fraction_.empty()) end_ += 1 + fraction_.size();
        if (lowered(characterAt(name, end_)) == 'e') takeExponent(name);
        while (first_ < digitCount() && digit(first_) == '0') ++first_;
    }

    std::size_t end() const { return end_; }

    std::strong_ordering compareTo(const NumberInName& other) const {
        if (sign() != other.sign() || sign() == 0) return sign() <=> other.sign();
        return negative_ ? other.compareSizeTo(*this) : compareSizeTo(other);
    }

private:
    /// A dot also stands between the counts of a version, a date or a layer: `v1.10`, `2024.1.10`, `layer3.10.conv`.
    bool isDecimal(std::string_view before, std::string_view after) const {
        const bool followsDot = before.ends_with('.');
        const bool meetsDot = after.starts_with('.');
        if (followsDot && before.size() > 1 && isDigit(before[before.size() - 2])) return false;
        if (meetsDot && isDigit(characterAt(after, 1))) return false;
        if (fraction_.size() > 1 && fraction_.front() == '0') return true;
        const bool isVersion = !before.empty() && lowered(before.back()) == 'v' &&
                               (before.size() == 1 || !isLetter(before[before.size() - 2]));
        return !followsDot && !isVersion && (!meetsDot || whole_ == "0");
    }

    /// Not in the middle of a hash such as `3e51f`.
    void takeExponent(std::string_view name) {
        const char mark = characterAt(name, end_ + 1);
        const bool isSigned = mark == '-' || mark == '+';
        const std::size_t at = end_ + (isSigned ? 2 : 1);
        const std::string_view digits = digitsAt(name, at);
        if (digits.empty() || digits.size() > 2 || (!isSigned && isLetter(characterAt(name, at + digits.size()))))
            return;
        exponent_ = parseInteger(digits).value_or(0) * (mark == '-' ? -1 : 1);
        end_ = at + digits.size();
    }

    std::size_t digitCount() const { return whole_.size() + fraction_.size(); }
    char digit(std::size_t i) const {
        if (i >= digitCount()) return '0';
        return i < whole_.size() ? whole_[i] : fraction_[i - whole_.size()];
    }
    int sign() const {
        if (first_ == digitCount()) return 0;
        return negative_ ? -1 : 1;
    }
    std::int64_t magnitude() const {
        return static_cast<std::int64_t>(whole_.size()) - static_cast<std::int64_t>(first_) + exponent_;
    }

    std::strong_ordering compareSizeTo(const NumberInName& other) const {
        if (magnitude() != other.magnitude()) return magnitude() <=> other.magnitude();
        for (std::size_t i = 0; first_ + i < digitCount() || other.first_ + i < other.digitCount(); ++i) {
            const char own = digit(first_ + i);
            if (const char theirs = other.digit(other.first_ + i); own != theirs) return own <=> theirs;
        }
        return std::strong_ordering::equal;
    }

    bool negative_;
    std::string_view whole_, fraction_;
    std::int64_t exponent_ = 0;
    std::size_t first_ = 0;  ///< The first digit that is not 0.
    std::size_t end_ = 0;
};

bool mayBeInNumber(char c) { return isDigit(c) || c == '.' || c == '-' || c == '+' || lowered(c) == 'e'; }

}  // namespace

bool naturalLess(std::string_view a, std::string_view b) {
    auto left = static_cast<std::size_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
    while (left > 0 && mayBeInNumber(a[left - 1])) --left;
    std::size_t right = left;
    // A folder's contents stay next to it: the separator sorts first.
    const auto rank = [](char c) { return c == '/' ? -1 : static_cast<unsigned char>(lowered(c)); };
    while (left < a.size() && right < b.size()) {
        const char x = NumberInName::beginsAt(a, left) ? '0' : a[left];
        const char y = NumberInName::beginsAt(b, right) ? '0' : b[right];
        if (rank(x) != rank(y)) return rank(x) < rank(y);
        if (x != '0') {
            ++left;
            ++right;
            continue;
        }
        // Most are plain counts, as in `run_12`.
        const std::string_view own = digitsAt(a, left), theirs = digitsAt(b, right);
        if (own != theirs && !mayBeInNumber(characterAt(a, left + own.size())) &&
            !mayBeInNumber(characterAt(b, right + theirs.size()))) {
            if (own.size() == theirs.size()) return own < theirs;
            if (a[left] != '0' && b[right] != '0') return own.size() < theirs.size();
        }
        const NumberInName first(a, left);
        const NumberInName second(b, right);
        if (const std::strong_ordering order = first.compareTo(second); std::is_neq(order)) return std::is_lt(order);
        left = first.end();
        right = second.end();
    }
    return (left == a.size()) != (right == b.size()) ? left == a.size() : a < b;
}

}  // namespace trialview

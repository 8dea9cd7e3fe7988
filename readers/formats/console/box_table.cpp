#include "readers/formats/console/box_table.h"

#include <utility>

#include "model/naming/roles.h"
#include "model/util/text.h"
#include "readers/kit/text_encoding.h"

namespace trialview {

bool BoxTable::endsBefore(std::string_view message) const {
    return !rows_.empty() && rowsSinceRule_ == 0 && message.starts_with('|') &&
           trimmed(split(message, '|')[1]) == rows_.front().first;
}

bool BoxTable::takeRow(std::string_view message) {
    constexpr std::size_t mostRows = 10'000;
    if (message.starts_with("+-") && message.find_first_not_of("+-") == std::string_view::npos)
        return std::exchange(rowsSinceRule_, 0) == 1 && isOpen();
    if (!message.starts_with('|') || !message.ends_with('|') || std::ranges::count(message, '|') != 3) return false;
    const std::vector<std::string_view> cells = split(message, '|');
    const std::string_view key = trimmed(cells[1]);
    const auto value = parseDouble(trimmed(cells[2]));
    // `| epoch 6 | loss: 3 |` is a line of fields.
    const bool isDate = isOpen() && !std::ranges::any_of(cells[2], isLetter);
    if (key.empty() || (!value && !isDate && contains(trimmed(cells[2]), " "))) return false;
    ++rowsSinceRule_;
    const bool isIndented = cells[1].starts_with("  ");
    if (key.ends_with('/') && !value) {
        group_ = key;
    } else if (value && rows_.size() < mostRows) {
        rows_.emplace_back(decodedText((isIndented ? group_ : "") + std::string(key)), *value);
    }
    return true;
}

bool BoxTable::close(LineFields& fields, bool hasPlainBoxes) {
    closed_ = std::exchange(rows_, {});
    group_.clear();
    rowsSinceRule_ = 0;
    fields.clear();
    const bool namesStep =
        std::ranges::any_of(closed_, [](const auto& row) { return counterNamed(row.first) != Counter::None; });
    for (const auto& [key, value] : closed_) {
        const std::string_view word = std::string_view(key).substr(key.rfind('/') + 1);
        const bool standsIn =
            !namesStep && !fields.step && isOneOf(word, {"steps", "timesteps", "TimestepsSoFar", "itr", "iterations"});
        fields.add(standsIn ? Counter::Step : counterNamed(key), {key, value});
    }
    if (!fields.hasCounter()) return false;
    // A box of settings comes once.
    const double count = fields.step ? static_cast<double>(*fields.step) : fields.epoch;
    const bool rises = std::exchange(lastCount_, count).value_or(count) < count;
    const bool measures = std::ranges::any_of(fields.values, [](const LogField& field) {
        return namesMeasure(field.key) || mentionsAny(field.key, {"fps", "return", "epret"});
    });
    const bool isRecord = rises || measures || (hasPlainBoxes && !fields.values.empty() && fields.step);
    refusedRecord_ = refusedRecord_ || (rises && refusedKey_ == closed_.front().first);
    refusedKey_ = isRecord ? "" : closed_.front().first;
    return isRecord;
}

}  // namespace trialview

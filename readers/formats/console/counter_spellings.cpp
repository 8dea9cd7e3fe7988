#include "readers/formats/console/counter_spellings.h"

#include "model/util/text.h"
#include "readers/formats/console/log_words.h"

namespace trialview {

std::optional<std::string> counterSpelledOtherwise(LineParts& line, std::size_t i, std::string_view key,
                                                   PlaceOnLine place) {
    constexpr std::string_view epoch = "epoch";
    const std::size_t next = line.totalAfter(i).value_or(i) + 1;
    const auto isLetterOfBatch = [&](std::size_t gap) { return isOneOf(line.gaps[gap], {" b", " s", " i"}); };
    // `E3 B20` and `e: 3, i: 20`
    if (place.followsEpoch && (isLetterOfBatch(i) || isOneOf(key, {"i", "j"}))) return "batch";
    const bool isGlued = key == "E" && line.gaps[i].ends_with('E') && isLetterOfBatch(i + 1);
    const bool isOuterLoop = place.isFirstField && isOneOf(key, {"e", "t"}) && next < line.numbers.size() &&
                             line.isPrintedWhole(i) && isOneOf(line.texts[next].key, {"i", "j"});
    // With a mark, it is a setting.
    const bool isStart = equalsIgnoringCase(key, "start epoch") && !line.texts[i].hasMark();
    // `第 3 轮` is the third round.
    const bool isRound = key.ends_with("第") && trimmed(line.gaps[next]).starts_with("轮");
    if (isGlued || isOuterLoop || isStart || isRound) return std::string(epoch);
    if (!key.empty()) return std::nullopt;

    // `76-epoch`
    if (place.isFirstField && line.gaps[i + 1].starts_with("-epoch") && line.isPrintedWhole(i)) {
        line.gaps[i + 1].erase(0, epoch.size() + 1);
        line.texts[i + 1] = keyTextOf(line.gaps[i + 1], true);
        return std::string(epoch);
    }
    // `3th epoch`
    const KeyText& after = line.texts[i + 1];
    if (!after.unitIsAttached || !isOrdinalEnding(after.unit)) return std::nullopt;
    const std::string_view noun = keyAfterNumber(std::string_view(line.gaps[i + 1]).substr(after.unit.size()));
    return counterKeyOf(noun, false) ? std::optional(std::string(noun)) : std::nullopt;
}

}  // namespace trialview

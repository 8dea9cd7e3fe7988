#include "readers/formats/console/printed_unit.h"

#include "model/util/text.h"

namespace trialview {

PrintedUnit printedUnitOf(std::string_view word, double scale) {
    using Kind = PrintedUnit::Kind;
    word = word.substr(0, word.find('/'));  // `ms/step`
    // Only their letter case tells millions from minutes.
    if (word == "K" || word == "k") return {Kind::Count, 1e3 / scale};
    if (word == "M") return {Kind::Count, 1e6 / scale};
    if (word == "G") return {Kind::Count, 1e9 / scale};

    constexpr double second = 1e9, minute = 60 * second, hour = 60 * minute;
    if (word == "ns") return {Kind::Time, 1};
    if (word == "us") return {Kind::Time, 1e3};
    if (isOneOf(word, {"ms", "msec"})) return {Kind::Time, 1e6};
    if (isOneOf(word, {"s", "sec", "secs", "seconds"})) return {Kind::Time, second};
    if (isOneOf(word, {"m", "min", "mins", "minutes"})) return {Kind::Time, minute};
    if (isOneOf(word, {"h", "hr", "hrs", "hour", "hours"})) return {Kind::Time, hour};
    if (isOneOf(word, {"d", "day", "days"})) return {Kind::Time, 24 * hour};

    // What these logs measure is memory, whose `GB` is 1,024 `MB`.
    constexpr double kibi = 1024;
    if (isOneOf(word, {"kb", "kib"})) return {Kind::Bytes, 1};
    if (isOneOf(word, {"mb", "mib"})) return {Kind::Bytes, kibi};
    if (isOneOf(word, {"gb", "gib"})) return {Kind::Bytes, kibi * kibi};
    if (isOneOf(word, {"tb", "tib"})) return {Kind::Bytes, kibi * kibi * kibi};
    return {};
}

}  // namespace trialview

#pragma once

#include <string>
#include <string_view>

#include "model/naming/counters.h"
#include "readers/formats/console/shape_meaning.h"

namespace trialview {

// The words that people print around their numbers.

/// Also `Evaluating` and the like, which announce a mode but mark no name.
std::optional<Mode> modeAnnouncedBy(std::string_view word);
/// `Tr` and `Va`, which mean a mode only before the name of a loss or score.
std::optional<Mode> modeShortenedTo(std::string_view word);

/// What a word outside any key says of the numbers near it.
enum class Remark : std::uint8_t {
    None,
    Quotes,  ///< They were measured earlier: `best`, `improved`, `resuming`.
    Saves,
    Ends,
};
Remark remarkIn(std::string_view word);

/// `Max accuracy`, `min_val_loss`
bool namesExtreme(std::string_view key);
/// A plain `score` may be of one sample or game.
bool namesMeanScore(std::string_view key);
bool isOrdinalEnding(std::string_view unit);
bool isLogLevel(std::string_view word);
/// A word that may follow a number after a space, and is no part of the next key: `ms`, `images/s`.
bool isUnit(std::string_view word);
/// After a number and before another, as in `1m 23s`.
bool isLargeTimeUnit(std::string_view word);
/// `time cost: 3.5` and `cost 3.5 s` are no losses.
bool isCostInTime(std::string_view key, std::string_view unit);
/// `200 batches`.
bool isCountedThing(std::string_view word);
/// Also what a result may be taken over: `10 episodes`.
bool isCountedNoun(std::string_view word);
/// A rate or a time, which stands beside the results of an evaluation and is none of them.
bool isOfAnyMode(std::string_view key);
/// The number after it counts no steps: `fold [1/5]`.
bool namesPartOfJob(std::string_view word);
/// One of several things that are measured at each step: `class`, `client`.
bool namesPartOfResult(std::string_view word);
/// A key does not end in `to`, `at` or `in`: that is a sentence.
bool isFunctionWord(std::string_view word);
bool isNumberWrapper(std::string_view word);
bool isSettingName(std::string_view key);
/// A setting that no schedule changes, and so one that a job prints when it begins.
bool isFixedSettingName(std::string_view key);
/// A loss, or something else that training drives.
bool isOptimised(std::string_view key);
/// Whether words before any number introduce a job's settings.
bool announcesSettings(std::string_view words);
bool isDockerInstruction(std::string_view word);

/// What the `K` of `12K` multiplies by. An `M` is more often megabytes, unless things are being counted.
double scaleOfSuffix(std::string_view suffix, std::string_view key, bool isRate);

/// A key that ends in the word for a counter.
struct CounterKey {
    bool isEpoch = false;
    ShapeMeaning::Rank rank = ShapeMeaning::Rank::Loose;
    std::string_view word;
    std::string_view before;  ///< The key's other words.
};
/// Short words such as `s` and `ep` count only where they open the line.
std::optional<CounterKey> counterKeyOf(std::string_view key, bool opensLine);

}  // namespace trialview

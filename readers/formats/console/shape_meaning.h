#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "model/naming/mode.h"
#include "readers/formats/console/line_numbers.h"
#include "readers/formats/console/printed_unit.h"

namespace trialview {

/// What the numbers of a line are, as far as its words tell. It holds for every line of that shape.
struct ShapeMeaning {
    /// How surely a number counts steps. Those before `Iteration` must show it by rising.
    enum class Rank : std::uint8_t { Bare, Loose, Episode, Iteration, Step, Job, Timesteps };

    struct Count {
        std::size_t number = 0;  ///< Its position among the line's numbers.
        std::optional<std::size_t> total;
        std::string word;
        Rank rank = Rank::Bare;
        double scale = 1;  ///< For `12K`.

        bool isNamedStep() const { return rank >= Rank::Iteration; }
        bool operator==(const Count&) const = default;
    };
    struct Value {
        std::size_t number = 0;
        std::string name;
        std::string stem;  ///< The name without a mode word from its middle.
        Mode mode = Mode::Global;
        double scale = 1;
        PrintedUnit unit;
        bool isSpaced = false;   ///< Only spaces set it apart from its key.
        bool isMarked = false;   ///< It has a mode, from the line or in its name.
        bool isMeasure = false;  ///< A loss or a score.
        bool isLoss = false;     ///< Or another measure that training optimises.
        bool isSetting = false;

        bool operator==(const Value&) const = default;
    };
    enum class Special : std::uint8_t { None, EstimatorRate, EstimatorEvaluation, TrainerDict };

    std::vector<Value> values;
    std::vector<Count> counts;  ///< The likeliest first.
    std::optional<std::size_t> epoch;
    std::optional<std::size_t> label;  ///< The `3` of `3: step 10`, which may be a rank.

    Mode announced = Mode::Global;  ///< A mode word that stands by itself.
    bool evaluates = false;         ///< All its values are of evaluation or test.
    bool hasMeasure = false;
    bool closesEvaluation = false;
    bool isSure = false;             ///< One such line is a record, without another like it.
    bool opensEpoch = false;         ///< Its epoch is that of the lines under it.
    bool mentionsEpoch = false;      ///< `at epoch 3`, which may be an earlier one.
    bool endsEpoch = false;          ///< It says that its epoch is over, and has no result.
    bool endsStep = false;           ///< The same of a step.
    bool introducesQuote = false;    ///< `Best iteration:`
    bool speaksOfBest = false;       ///< `Best epoch: 7`, which the lines under it may go on to quote.
    bool showsTraining = false;      ///< It has a learning rate, or a value that is marked as training's.
    bool isLoggersSentence = false;  ///< It has a logger's prefix, and is no dict.
    bool hasStrayNumber = false;     ///< It has no values, but a number with a fraction.
    bool isTensorFlows = false, isIndented = false;
    bool mayBeSettings = false;  ///< It has a counter, among several switches or settings.
    bool beginsJob = false;      ///< It is one of the settings that a job prints first.
    std::string title;           ///< Its last words before the values, other than keys and modes.
    Special special = Special::None;

    /// The `3` of `Class 3: acc 0.5`. If it changes within a step, each has series of its own.
    std::optional<Count> part;
    /// The `100` of `Batch = 100`, alone on its line. If it rises, it is a heading.
    std::optional<Count> loneCount;
    /// The `50` of `count: 50, loss: 2.5`. If it rises evenly, its key is a counter's.
    std::vector<Count> keyedCounts;

    bool operator==(const ShapeMeaning&) const = default;
    bool hasCounter() const { return epoch || !counts.empty(); }
    bool saysAnything() const {
        return !values.empty() || hasCounter() || announced != Mode::Global || isTensorFlows || loneCount ||
               beginsJob || introducesQuote || speaksOfBest;
    }
};

ShapeMeaning meaningOf(std::string_view line, std::span<const LineNumber> numbers,
                       const std::set<std::string>& risingKeys);

}  // namespace trialview

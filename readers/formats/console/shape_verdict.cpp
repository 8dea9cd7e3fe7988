#include "readers/formats/console/shape_verdict.h"

#include "model/util/text.h"
#include "readers/formats/console/line_parts.h"
#include "readers/formats/console/log_words.h"

namespace trialview {
namespace {

using Count = ShapeMeaning::Count;
using Rank = ShapeMeaning::Rank;
using Special = ShapeMeaning::Special;
using Value = ShapeMeaning::Value;

/// Fields such as `amp=True`.
std::ptrdiff_t switchesIn(std::string_view message) {
    return std::ranges::count_if(looseWordsOf(message), [](std::string_view word) {
        return isOneOf(word, {"true", "false", "none", "null"});
    });
}

/// A job's settings can have an `epoch` or `step` among them too.
bool isSettings(const ShapeMeaning& meaning, std::string_view message) {
    if (contains(message, "Namespace(") || contains(message, "Arguments(") || contains(message, "Config(")) return true;
    if (message.starts_with('(') && message.ends_with(')') && message.substr(message.find(')')).starts_with("): "))
        return true;  // A layer.
    const bool announced = announcesSettings(message.substr(0, message.find_first_of("=:{0123456789")));
    const bool hasSetting = std::ranges::any_of(meaning.values, &Value::isSetting);
    return (announced && hasSetting) ||
           ((announced || hasSetting) && std::ranges::none_of(meaning.values, &Value::isMeasure));
}

/// `FOCAL_LOSS_GAMMA: 2.0`, as a resumed job prints its configuration again.
bool isConstant(const ShapeMeaning& meaning, std::string_view message) {
    if (meaning.hasCounter() || meaning.values.size() != 1) return false;
    const Value& value = meaning.values.front();
    const auto isSmall = [](char c) { return c >= 'a' && c <= 'z'; };
    return !value.isMarked && contains(value.name, "_") && std::ranges::none_of(message, isSmall);
}

/// `min_iou=0.5,` and `step=[8, 11])`, in a configuration that is printed as Python.
bool isArgument(std::string_view message) {
    const std::string_view name = message.substr(0, message.find('='));
    return (message.ends_with(',') || message.ends_with(')')) && std::ranges::count(message, '=') == 1 &&
           !contains(name, " ") && message.find_first_of("(:") == std::string_view::npos;
}

/// `Extract: [10/203] Time 0.1 Data 0.01` is of some other loop than training's.
bool showsOnlyProgress(const ShapeMeaning& meaning) {
    const auto isTime = [](const Value& value) {
        return isOneOf(value.name, {"time", "data", "data_time", "batch_time", "max mem"});
    };
    return !meaning.epoch && meaning.announced == Mode::Global && meaning.counts.size() == 1 &&
           meaning.counts.front().word.empty() && meaning.counts.front().total && !meaning.values.empty() &&
           std::ranges::all_of(meaning.values, isTime);
}

/// Docker's `Step 5/7 : ENV WORKERS=4`.
bool isBuildStep(std::string_view message) {
    const std::size_t colon = message.find(" : ");
    const std::string_view rest = colon != std::string_view::npos ? message.substr(colon + 3) : "";
    return message.starts_with("Step ") && isDockerInstruction(rest.substr(0, rest.find(' ')));
}

void noteEstimatorLine(ShapeMeaning& meaning, std::string_view message) {
    if (message.starts_with("Saving dict for global step")) {
        meaning.special = Special::EstimatorEvaluation;
        meaning.isTensorFlows = true;
        for (Value& value : meaning.values) value.mode = Mode::Eval;
    } else if (message.starts_with("global_step/sec:") || message.starts_with("examples/sec:")) {
        meaning.special = Special::EstimatorRate;
        meaning.isTensorFlows = meaning.isTensorFlows || message.starts_with('g');
    }
}

void orderCounts(ShapeMeaning& meaning, const LineRemarks& remarks, bool hasNamed) {
    // Beside a named counter, a bare number at the start is a rank or a line's number.
    const bool hasRank = remarks.mayOpenWithRank && (meaning.counts.size() > 1 || remarks.hasEvaluated);
    if (hasNamed)
        std::erase_if(meaning.counts,
                      [&](const Count& count) { return count.rank == Rank::Bare && (!count.total || hasRank); });
    if (!hasNamed) meaning.label.reset();
    // A note that something was saved is no record of where training is.
    if (remarks.saves && !hasNamed) meaning.counts.clear();
    std::ranges::stable_sort(meaning.counts, std::greater(), &Count::rank);
}

void judgeValues(ShapeMeaning& meaning, const LineRemarks& remarks, bool hasNamed) {
    const auto isCount = [&](const Value& value) {
        return std::ranges::find(meaning.counts, value.number, &Count::number) != meaning.counts.end();
    };
    const auto isPlainField = [](const Value& value) { return !value.isSpaced && wordCount(value.name) <= 2; };
    const auto isRate = [](const Value& value) { return mentionsAny(value.name, {"lr", "rate"}); };
    std::vector<Value>& values = meaning.values;
    if (std::ranges::all_of(values, isCount)) values.clear();
    meaning.hasMeasure = std::ranges::any_of(values, &Value::isMeasure);
    meaning.evaluates = remarks.hasEvaluated && !remarks.hasTrained;
    const bool isTrainings =
        std::ranges::any_of(values, &Value::isLoss) || (meaning.announced == Mode::Train && values.size() > 3);
    if (meaning.evaluates || !meaning.counts.empty() || !isTrainings) meaning.keyedCounts.clear();
    meaning.isSure = meaning.special != Special::None ||
                     (hasNamed && (meaning.hasMeasure || std::ranges::any_of(values, isPlainField)));
    meaning.opensEpoch = meaning.epoch && !remarks.ends && !meaning.hasMeasure && std::ranges::all_of(values, isRate);
    meaning.showsTraining = std::ranges::any_of(values, [](const Value& value) {
        return isOneOf(value.name, {"lr", "learning_rate", "learning rate"}) || value.mode == Mode::Train ||
               splitModeMarker(value.name).mode == Mode::Train;
    });
}

/// A line without values is a heading, if it names its counter and is no remark about another time.
void judgeHeading(ShapeMeaning& meaning, const LineRemarks& remarks, std::string_view message,
                  std::size_t messageNumbers) {
    constexpr std::size_t longestAnnouncement = 100;
    const bool isRemark = remarks.quotes || mentionsAny(message, {"from epoch"}) || remarks.saves ||
                          message.size() > 2 * longestAnnouncement;
    meaning.introducesQuote = remarks.quotes && message.ends_with(':');
    meaning.speaksOfBest =
        mentionsAny(message, {"best"}) && !remarks.saves && (meaning.introducesQuote || meaning.epoch);
    constexpr std::size_t longestShortHeading = 12;  // `Ep. 100/500`
    const bool isShortHeading = message.size() < longestShortHeading && std::ranges::any_of(message, isLetter);
    if (isRemark || !(remarks.epochIsNamed || isShortHeading)) meaning.epoch.reset();
    const Count* first = meaning.counts.empty() ? nullptr : &meaning.counts.front();
    if (!isRemark && first != nullptr && first->rank == Rank::Loose && !isEvaluation(meaning.announced) &&
        (meaning.epoch ? !first->word.empty() : messageNumbers == (first->total ? 2U : 1U)))
        meaning.loneCount = meaning.counts.front();
    const bool isOnlyCount = message.size() < longestAnnouncement && std::ranges::none_of(message, isLetter) &&
                             !isDigit(message.empty() ? '0' : message.front());
    if (isOnlyCount && meaning.counts.size() == 1 &&
        (meaning.counts.front().total || message.starts_with("---") || message.starts_with("===")))
        meaning.loneCount = meaning.counts.front();  // `[3/25]`, `---3---`
    std::erase_if(meaning.counts, [&](const Count& count) { return isRemark || count.rank < Rank::Episode; });
    // `Validation done:` still has its results to come.
    const bool isOver = remarks.ends && !message.ends_with(':') && !message.ends_with(';');
    if (isRemark || isOver || message.size() > longestAnnouncement) meaning.announced = Mode::Global;
}

}  // namespace

ShapeMeaning judged(ShapeMeaning meaning, const LineRemarks& remarks, std::string_view message,
                    std::size_t messageNumbers) {
    const bool measures = std::ranges::any_of(meaning.values, &Value::isMeasure);
    if ((remarks.isFromRuntime && !measures && !meaning.hasCounter()) || contains(message, "] NCCL ") ||
        contains(message, "slurmstepd"))
        return {};
    // W&B's closing summary repeats the last values.
    if (message.starts_with("wandb: ") || showsOnlyProgress(meaning)) return {};
    const bool plansEpochs = remarks.epochIsPlural && meaning.counts.empty() && !measures;  // `Epochs=60 LR=0.1`
    if (isSettings(meaning, message) || plansEpochs ||
        (meaning.isIndented && (isConstant(meaning, message) || isArgument(message))) || isBuildStep(message))
        return {.isTensorFlows = meaning.isTensorFlows,
                .beginsJob = plansEpochs || (!meaning.hasCounter() &&
                                             std::ranges::any_of(meaning.values, isFixedSettingName, &Value::name))};
    noteEstimatorLine(meaning, message);
    const bool hasNamed = remarks.epochIsNamed || std::ranges::any_of(meaning.counts, &Count::isNamedStep);
    orderCounts(meaning, remarks, hasNamed);
    judgeValues(meaning, remarks, hasNamed);
    if (meaning.values.empty()) judgeHeading(meaning, remarks, message, messageNumbers);
    meaning.mayBeSettings = meaning.hasCounter() && !meaning.values.empty() &&
                            switchesIn(message) + std::ranges::count_if(meaning.values, &Value::isSetting) >= 2;
    meaning.endsEpoch = meaning.epoch && meaning.counts.empty() && remarks.ends && !meaning.hasMeasure;
    meaning.endsStep = !meaning.epoch && hasNamed && remarks.ends && !meaning.hasMeasure;
    // `Updates 10, frames 800, FPS 950` has no field while all its numbers are whole.
    if (!meaning.values.empty() && !meaning.hasMeasure && !meaning.epoch && !meaning.counts.empty() &&
        meaning.counts.front().rank == Rank::Loose && meaning.counts.front().number == meaning.values.front().number &&
        std::ranges::all_of(meaning.values, &Value::isSpaced))
        meaning.loneCount = meaning.counts.front();
    return meaning;
}

}  // namespace trialview

#include "readers/formats/console/shape_meaning.h"

#include <fmt/format.h>

#include <utility>

#include "model/naming/foreign_words.h"
#include "model/naming/roles.h"
#include "model/util/text.h"
#include "readers/formats/console/counter_spellings.h"
#include "readers/formats/console/dict_keys.h"
#include "readers/formats/console/line_modes.h"
#include "readers/formats/console/line_parts.h"
#include "readers/formats/console/line_title.h"
#include "readers/formats/console/log_words.h"
#include "readers/formats/console/shape_verdict.h"
#include "readers/kit/text_encoding.h"
#include "readers/storage/limits.h"

namespace trialview {
namespace {

using Rank = ShapeMeaning::Rank;
using Special = ShapeMeaning::Special;

bool isTrainersKey(const std::string& key) {
    return key == "loss" || key == "train_runtime" || key.starts_with("eval_") || key.starts_with("test_runtime");
}

/// `Mean reward over the` gives `Mean reward`.
std::string withoutFunctionWords(std::string_view words) {
    while (contains(words, " ") && isFunctionWord(words.substr(words.rfind(' ') + 1)))
        words = words.substr(0, words.rfind(' '));
    return std::string(words);
}

/// Goes through a line's numbers from left to right, and says what each one is.
class Interpreter {
public:
    Interpreter(std::string_view line, std::span<const LineNumber> numbers, const std::set<std::string>& risingKeys,
                LineModes modes)
        : line_(line, numbers), risingKeys_(risingKeys), modes_(modes) {}

    ShapeMeaning interpret() {
        readPrefix(line_.prefix);
        readModesAfterValues();
        // The ImageNet example and its many copies close an evaluation with ` * Acc@1 70.1`.
        if (line_.message.starts_with("* ") && mentionsAny(line_.gaps[line_.first], {"@1"}))
            meaning_.closesEvaluation = true;
        meaning_.isIndented = line_.gaps.front().starts_with("  ") || line_.gaps.front().starts_with('\t');
        remarks_.isFromRuntime = contains(line_.prefix, ".cc:") || contains(line_.message, ".cc:");
        for (std::size_t i = line_.first; i < line_.numbers.size();)
            i = opensDict(line_.gaps[i]) ? readDict(i) : readNumber(i);
        noteWords(line_.gaps.back());
        // `[Rank 0] Testing`
        if (isEvaluation(meaning_.announced) && meaning_.values.size() == 1 && hasOnlyLabels() &&
            meaning_.values.front().number == line_.first && line_.gaps[line_.first + 1].find_first_of("])") == 0)
            meaning_.values.clear();
        if (meaning_.values.empty()) addKeysAfterNumbers();
        for (std::size_t i = line_.first; meaning_.values.empty() && i < line_.numbers.size(); ++i) {
            meaning_.hasStrayNumber = meaning_.hasStrayNumber || (line_.isFraction(i) && meaning_.epoch != i);
        }
        meaning_.title = title_.text();
        return judged(std::move(meaning_), remarks_, line_.message, line_.numbers.size() - line_.first);
    }

private:
    /// fairseq's logger is named for the subset. Any other logger's name is as likely its script's.
    void readPrefix(std::string_view prefix) {
        meaning_.isLoggersSentence = !prefix.empty() && !line_.message.starts_with('{');
        meaning_.isTensorFlows = prefix.ends_with(":tensorflow:");
        if (prefix.ends_with("| valid | ")) modes_.announce(Mode::Eval);
    }

    /// One mode at the line's end is that of all its values. Of several, each is of the value before it.
    void readModesAfterValues() {
        const auto marks =
            std::ranges::count_if(std::span(line_.gaps).subspan(std::min(line_.first + 1, line_.gaps.size())),
                                  [](const std::string& gap) { return modeAfterValue(gap).has_value(); });
        const std::optional<Mode> last = marks > 0 ? modeAfterValue(line_.gaps.back()) : std::nullopt;
        hasModesAfterValues_ = last && marks > 1;
        if (const auto mode = last && marks == 1 ? last : modeOfField(line_.message)) modes_.announce(*mode);
    }

    static bool opensDict(std::string_view gap) { return contains(gap, "{'") || contains(gap, "{\""); }

    std::size_t readDict(std::size_t i) {
        std::vector<std::string> gaps(line_.gaps.begin() + static_cast<std::ptrdiff_t>(i), line_.gaps.end());
        const std::size_t brace = gaps.front().find('{');
        noteWords(std::string_view(gaps.front()).substr(0, brace));
        const bool standsAlone = !meaning_.epoch && meaning_.values.empty() && meaning_.announced == Mode::Global &&
                                 std::ranges::none_of(meaning_.counts, &ShapeMeaning::Count::isNamedStep);
        gaps.front().erase(0, brace);
        const DictKeys dict = dictKeysOf(gaps);
        if (dict.mode != Mode::Global) modes_.announce(dict.mode);
        for (std::size_t k = 0; k < dict.keys.size(); ++k) {
            const std::string& key = dict.keys[k];
            if (key.empty() || line_.isClock(i + k)) continue;
            const auto counter = counterKeyOf(key, false);
            const auto total = std::ranges::count(dict.withTotals, k) > 0 ? std::optional(i + k + 1) : std::nullopt;
            const bool counts = counter && counter->before.empty() && addCounter(*counter, i + k, total);
            if (!counts && !total) addValue(key, i + k, false);
        }
        const bool hasStep = std::ranges::any_of(meaning_.counts, [&](const auto& count) { return count.number >= i; });
        const bool isTrainers = gaps.front().starts_with("{'") && std::ranges::any_of(dict.keys, isTrainersKey);
        if (standsAlone && meaning_.epoch && !hasStep && isTrainers) meaning_.special = Special::TrainerDict;
        line_.gaps.back().clear();
        return line_.numbers.size();
    }

    void announce(Mode mode) {
        meaning_.announced = mode;
        modes_.announce(mode);
    }

    void noteWords(std::string_view text) {
        if (const Mode mode = splitChineseMode(text).mode; mode != Mode::Global) announce(mode);
        remarks_.quotes = remarks_.quotes || speaksOfBestInChinese(text);
        for (const std::string_view word : looseWordsOf(text)) {
            if (isLogLevel(word) && !hasFields()) announce(Mode::Global);  // A logger's name.
            if (const auto mode = modeAnnouncedBy(word)) announce(*mode);
            if (meaning_.values.empty()) title_.note(word);
            // `[NEW BEST] Epoch 3` only tags a record.
            const std::string_view after = text.substr(static_cast<std::size_t>(word.data() - text.data()));
            const Remark remark = after.find(']') < after.find('[') ? Remark::None : remarkIn(word);
            remarks_.quotes = remarks_.quotes || remark == Remark::Quotes;
            // `[3] loss: 0.5, saved` is a record with a tag.
            const bool isTag =
                meaning_.hasCounter() && std::ranges::any_of(meaning_.values, &ShapeMeaning::Value::isMeasure);
            remarks_.saves = remarks_.saves || (remark == Remark::Saves && !isTag);
            remarks_.ends = remarks_.ends || remark == Remark::Ends;
        }
    }

    bool hasFields() const { return meaning_.hasCounter() || !meaning_.values.empty(); }
    /// Returns the next number to look at.
    std::size_t readNumber(std::size_t i) {
        const KeyText& text = line_.texts[i];
        const auto total = line_.totalAfter(i);
        const std::size_t next = total.value_or(i) + 1;
        noteWords(text.between);
        const bool isDate = total && next < line_.numbers.size() && line_.isClock(next) &&
                            isOnly(line_.gaps[next], " ") && !hasFields() && text.key.empty();
        // `March 05, 2024 10:00:07`
        if (line_.isClock(i) && i > line_.first && !meaning_.hasCounter() && hasOnlyLabels()) {
            meaning_.values.clear();
            sawNumber_ = false;
        }
        if (line_.isClock(i) || isDate || line_.isInFileName(i)) return next;

        std::string key(withoutChineseVerb(text.key));
        if (const std::string subject = line_.subjectOfMode(i); !subject.empty()) key.insert(0, subject + " ");
        if (const auto mode = hasModesAfterValues_ ? modeAfterValue(line_.gaps[next]) : std::nullopt) {
            modes_.announce(*mode);
            // `loss: 0.5 (train), 0.6 (val)`
            if (!meaning_.values.empty() && (key.empty() || key.starts_with('(')) && !total) {
                addValue(std::string(meaning_.values.back().name), i, meaning_.values.back().isSpaced);
                return next;
            }
        }
        // `Average loss at step 200: 1.5`
        const std::string measured = std::exchange(measuredAtCounter_, {});
        if (!measured.empty() && line_.endsPhrase(i) && !total) {
            addValue(measured, i, false);
            return next;
        }
        if (const auto last = line_.spanEndAt(i); !total && readPhrase(key, last.value_or(i)))
            return last.value_or(i) + 1;
        if (const auto word = counterSpelledOtherwise(line_, i, key, {!hasFields(), afterEpoch_ == i})) key = *word;
        // `Epoch(val)`
        if (const std::size_t open = key.rfind('('); key.ends_with(')') && open != std::string::npos) {
            const std::string_view base = trimmed(std::string_view(key).substr(0, open));
            if (counterKeyOf(base, false)) {
                noteWords(std::string_view(key).substr(open));
                key.erase(base.size());
            }
        }
        const auto counter = counterKeyOf(key, !meaning_.hasCounter() && hasOnlyLabels());
        // MXNet's `Batch [20-40]` is printed at its end.
        const bool isSpan = counter && text.bracket == '[' && line_.spanEndAt(i);
        if (isSpan && addCounter(*counter, i + 1, {})) return i + 2;
        if (counter && addCounter(*counter, i, total)) return next;
        // `reducing learning rate of group 0`
        if (remarkIn(std::string_view(key).substr(0, key.find(' '))) == Remark::Quotes && contains(key, " rate"))
            remarks_.quotes = true;
        if ((mentionsAny(key, {"best", "no improvement"}) || speaksOfBestInChinese(key)) && !meaning_.hasCounter() &&
            meaning_.values.empty())
            remarks_.quotes = true;
        const bool isModeOnly = !key.empty() && modeAnnouncedBy(key) && line_.isPrintedWhole(i) &&
                                meaning_.values.empty() && !trimmed(line_.gaps[i]).ends_with('=');
        // `[resnet18] [2/25][50/100]`
        const bool followsTag = !hasFields() && !namesMeasure(key) && line_.isPrintedWhole(i) &&
                                trimmed(line_.gaps[i]).ends_with(total ? "] [" : "]") && i + 1 < line_.numbers.size();
        if (key.empty() || isModeOnly || followsTag) {
            noteWords(key);
            addKeylessCount(i, total);
            return next;
        }
        if (const std::string word = key.substr(key.rfind(' ') + 1);
            namesPartOfResult(word) && !meaning_.part && line_.isPrintedWhole(i)) {
            meaning_.part = ShapeMeaning::Count{i, total, word};
            // `Accuracy of class 3: 0.5`
            if (namesMeasure(key) && line_.endsPhrase(next)) {
                measuredAtCounter_ =
                    withoutFunctionWords(trimmed(std::string_view(key).substr(0, key.size() - word.size())));
                return next;
            }
        }
        if (!hasFields() && line_.countsBeforeValue(i)) {
            meaning_.counts.push_back({i, {}, "", Rank::Loose});
            addValue(key, i + 1, false);
            return i + 2;
        }
        if (mayCount(key, i)) {
            if (risingKeys_.contains(key) && addCounter({.rank = Rank::Loose, .word = key}, i, total)) return next;
            meaning_.keyedCounts.push_back({i, total, key, Rank::Loose});
        }
        return addKeyed(key, i, total);
    }

    /// A number before its noun: `3epoch`, `Loss after 5 epochs: 0.4`, `Mean reward over 10 episodes: 8.5`.
    bool readPhrase(std::string_view key, std::size_t i) {
        const std::string_view noun = line_.nounAfter(i);
        if (noun.empty()) return false;
        const std::size_t space = key.rfind(' ');
        const std::string_view lastWord = key.substr(space + 1);
        const std::string subject(space == std::string_view::npos ? "" : key.substr(0, space));
        const bool isAttached = line_.gaps[i + 1].starts_with(noun);
        if (isAttached || equalsIgnoringCase(lastWord, "after")) {
            auto counter = counterKeyOf(noun, true);
            if (!counter || (isAttached && !isOneOf(noun, {"epoch", "batch", "step", "iter"}))) return false;
            // The plural gives a length elsewhere, but not here.
            if (counter->isEpoch ||
                (!isAttached && counter->rank == Rank::Loose && !equalsIgnoringCase(noun, "batches")))
                counter->rank = Rank::Step;
            noteWords(key);
            addCount(*counter, i, {}, 1);
            remarks_.epochIsPlural = false;
        } else if (!isOneOf(lastWord, {"of", "over", "on", "for", "last"}) || !isCountedNoun(noun)) {
            return false;
        }
        measuredAtCounter_ = withoutFunctionWords(subject);
        return true;
    }

    bool mayCount(std::string_view key, std::size_t i) const {
        return meaning_.counts.empty() && meaning_.values.size() <= meaning_.keyedCounts.size() &&
               line_.isPrintedWhole(i) && !namesMeasure(key) && !isSettingName(key) &&
               !mentionsAny(key, {"time", "sec", "mem"}) &&
               std::ranges::none_of(split(key, contains(key, "_") ? '_' : ' '), namesPartOfJob);
    }

    bool addCounter(const CounterKey& counter, std::size_t i, std::optional<std::size_t> total) {
        const KeyText& after = line_.texts[i + 1];
        const double scale = after.unitIsAttached ? scaleOfSuffix(after.unit, "step", false) : 1;
        const bool hasUnit = !after.unit.empty() && after.unitIsAttached && scale == 1 && !isOrdinalEnding(after.unit);
        const bool fits = counter.isEpoch ? std::isfinite(line_.numbers[i].value) : line_.isWhole(i) || scale > 1;
        if (hasUnit || !fits ||
            (counter.rank < Rank::Episode && !counter.isEpoch && !line_.numbers[i].isWhole() && scale == 1))
            return false;
        // `1 epoch = 82 batches` gives a length.
        if (counter.isEpoch && i + 1 == line_.numbers.size() && isCountedThing(trimmed(line_.gaps.back())))
            return false;
        if (mentionsAny(counter.before, {"best"}) && meaning_.hasCounter()) return true;
        noteWords(counter.before);
        if (const std::size_t space = counter.before.rfind(' ');
            space != std::string_view::npos && isFunctionWord(counter.before.substr(space + 1)) &&
            (namesMeasure(counter.before) || line_.isFraction(total.value_or(i) + 1)))
            measuredAtCounter_ = withoutFunctionWords(counter.before);
        // `Loss (epoch 3): 0.5`
        if (const std::string_view front = trimmed(line_.texts[i].between);
            front.ends_with('(') && line_.gaps[total.value_or(i) + 1].starts_with(')')) {
            const std::string key = keyTextOf(front.substr(0, front.size() - 1), false).key;
            if (namesMeasure(key)) measuredAtCounter_ = key;
        }
        addCount(counter, i, total, scale);
        // If it turns out to count nothing, it is a value like any other.
        if (!counter.isEpoch && counter.rank == Rank::Loose && !total)
            addValue(std::string(counter.word), i, !line_.texts[i].hasMark());
        return true;
    }

    void addCount(const CounterKey& counter, std::size_t i, std::optional<std::size_t> total, double scale) {
        if (const Mode mode = splitModeMarker(counter.word).mode; mode != Mode::Global) modes_.announce(mode);
        if (!meaning_.hasCounter())
            std::erase_if(meaning_.values, [&](const ShapeMeaning::Value& value) { return isLabel(value); });
        if (!counter.isEpoch) {
            meaning_.counts.push_back({i, total, lowered(counter.word), counter.rank, scale});
        } else if (!meaning_.epoch) {
            // `Min val loss: 0.4 (epoch 3)`
            if (meaning_.counts.empty() && meaning_.values.size() == 1 && namesExtreme(meaning_.values.front().name)) {
                meaning_.values.clear();
                remarks_.quotes = true;
            }
            // The 20 of `train: 20 @ epoch: 3` is no rank.
            for (ShapeMeaning::Count& count : meaning_.counts) {
                if (count.rank == Rank::Bare && modeAnnouncedBy(line_.texts[count.number].key))
                    count.rank = Rank::Loose;
            }
            meaning_.epoch = i;
            meaning_.mentionsEpoch = isFunctionWord(counter.before.substr(counter.before.rfind(' ') + 1)) ||
                                     mentionsAny(line_.gaps[i], {"best", "@", "since"});
            remarks_.epochIsNamed = counter.rank >= Rank::Iteration;
            remarks_.epochIsPlural = equalsIgnoringCase(counter.word, "epochs") && !total;
            afterEpoch_ = total.value_or(i) + 1;
        }
    }

    /// `Fold 2` and `[Rank 0]` before the counter say where the line is from.
    bool isLabel(const ShapeMeaning::Value& value) const {
        return value.isSpaced && line_.numbers[value.number].isWhole() && !value.isMeasure;
    }

    bool hasOnlyLabels() const {
        return std::ranges::all_of(meaning_.values, [&](const ShapeMeaning::Value& value) { return isLabel(value); });
    }

    /// The second count of `[2, 4000]`, `[2/25] 1300,` and `2 400 loss:`.
    bool countsWithinBareEpoch(std::size_t i) const {
        const std::string &before = line_.gaps[i], &after = line_.gaps[i + 1];
        return (isOnly(before, ",:][ ") && after.starts_with(']')) ||
               (meaning_.counts.back().total && before == "] " && after.find_first_of(",):") == 0) ||
               ((before == " " || before == "-") && after.starts_with(' ') && isOptimised(line_.texts[i + 1].key) &&
                line_.texts[i + 1].hasMark()) ||
               (trimmed(before) == "]" && trimmed(after).starts_with('|'));
    }

    void addKeylessCount(std::size_t i, std::optional<std::size_t> total) {
        const KeyText& text = line_.texts[i];
        const std::string& after = line_.gaps[total.value_or(i) + 1];
        const KeyText& afterParts = line_.texts[total.value_or(i) + 1];
        // `2/80 (2%) [50/928]`
        if (afterParts.unit == "%" && text.bracket == '(') {
            if (afterBare_ == i) afterBare_ = i + 1;
            if (afterEpoch_ == i) afterEpoch_ = i + 1;
        }
        if (!line_.isPrintedWhole(i) || (total && !line_.isPrintedWhole(*total)) ||
            (afterParts.unitIsAttached && !afterParts.unit.empty()))
            return;
        const std::vector<std::string_view> words = looseWordsOf(after);
        const bool isAdjacent = std::ranges::all_of(
            looseWordsOf(line_.gaps[i]), [](auto word) { return modeAnnouncedBy(word) || isLogLevel(word); });
        // `[Rank 0] [2, 400]`
        if (!meaning_.hasCounter() && meaning_.values.size() == 1 && hasOnlyLabels() &&
            line_.gaps[i].find_first_of("])") == 0 && !meaning_.part)
            meaning_.values.clear();
        const bool namesItsThings = after.starts_with(' ') && !words.empty() && isCountedThing(words.front());
        if (!total && after.starts_with(' ') && !words.empty() && isOneOf(words.front(), {"samples", "images"})) return;
        const bool followsEpoch =
            afterEpoch_ == i && isAdjacent &&
            (total || text.bracket == '[' || (isOnly(line_.gaps[i], ", ") && after.starts_with(']')));
        // `Iter: [3][50/391]`, where the outer count is of epochs whatever it is called.
        if (total && line_.gaps[i] == "][" && !meaning_.epoch && meaning_.counts.size() == 1 &&
            meaning_.counts.front().number + 1 == i && meaning_.counts.front().rank > Rank::Bare) {
            std::erase_if(meaning_.values, [&](const auto& value) { return value.number + 1 == i; });
            meaning_.epoch = i - 1;
            meaning_.counts.clear();
        }
        if (namesItsThings || followsEpoch ||
            (total && meaning_.counts.empty() && !meaning_.values.empty() && line_.endsInCount(i)) ||
            (total && text.bracket == '[' && hasFields() && !afterBare_)) {
            meaning_.counts.push_back({i, total, "", Rank::Loose});
        } else if (afterBare_ == i && isAdjacent && (total || countsWithinBareEpoch(i))) {
            // `[2/25][50/1583]`
            meaning_.epoch = meaning_.counts.back().number;
            meaning_.counts.back() = {i, total, "", Rank::Loose};
        } else if (!hasFields() &&
                   (isAdjacent || text.bracket == '[' ||
                    isOnly(text.between.substr(text.between.find_last_of("]:") + 1), " ")) &&
                   (!sawNumber_ || (text.bracket == '[' && after.starts_with("]\t")))) {
            meaning_.counts.push_back({i, total, "", Rank::Bare});
            remarks_.mayOpenWithRank = total && text.bracket == '(';
            afterBare_ = total.value_or(i) + 1;
            if (i == 0 && !total && isOnly(line_.gaps[i], " ") && after.starts_with(": ")) meaning_.label = i;
        }
        sawNumber_ = sawNumber_ || text.bracket != '[';
    }

    std::size_t addKeyed(std::string key, std::size_t i, std::optional<std::size_t> total) {
        const KeyText& text = line_.texts[i];
        bool isSpaced = !text.hasMark() && !text.isWrapped;
        // `the loss is 0.5`
        for (const std::string_view verb : {" is", " was", " of"}) {
            if (!key.ends_with(verb) || (verb == " of" && !namesMeasure(key))) continue;
            key.erase(key.size() - verb.size());
            isSpaced = isSpaced && !namesMeasure(key);
        }
        std::size_t number = i;
        if (const std::vector<std::string> keys = line_.keysOfSlashedValues(key, i); !keys.empty()) {
            for (const std::string& part : keys) addValue(part, number++, isSpaced);
            return number;
        }
        if (total) {
            // `Accuracy: 9511/10000 (95%)` and `2486/10042=0.25`
            number = *total + 1;
            const bool hasShare = number < line_.numbers.size() && isOnly(line_.gaps[number], " (=") &&
                                  (line_.texts[number + 1].unit == "%" || contains(line_.gaps[number], "="));
            if (!hasShare) {
                noteWords(key);
                if ((text.bracket == '[' || !namesMeasure(key)) && !namesPartOfJob(key)) addBracketedCount(i, *total);
                return number;
            }
        }
        // The `accuracy   0.63   512` of scikit-learn's report.
        const bool isInTable = isSpaced && !hasFields() && number + 1 < line_.numbers.size() &&
                               line_.gaps[number + 1].size() > 1 && isOnly(line_.gaps[number + 1], " ") &&
                               line_.gaps[number].ends_with("  ");
        if (!isInTable && line_.isValueOf(key, number, isSpaced)) {
            addValue(key, number, isSpaced);
        } else if (!line_.isRunningMean(key, number)) {
            noteWords(key);
        }
        return text.isWrapped ? line_.afterCall(number) : number + 1;
    }

    /// `Train set [50/500]`
    void addBracketedCount(std::size_t i, std::size_t total) {
        if (line_.texts[i].bracket == '[' && line_.isPrintedWhole(i) && line_.isPrintedWhole(total))
            meaning_.counts.push_back({i, total, "", Rank::Loose});
    }

    void addValue(const std::string& key, std::size_t i, bool isSpaced) {
        const bool isBeingSaved =
            wordCount(key) > 1 && isOneOf(key.substr(0, key.find(' ')), {"saving", "saved"}) && !namesMeasure(key);
        if (remarks_.quotes || (remarks_.saves && isSpaced) || isBeingSaved) return;
        const KeyText& after = line_.texts[i + 1];
        ShapeMeaning::Value value{i, decodedText(key)};
        const std::vector<std::string_view> following = looseWordsOf(line_.gaps[i + 1]);
        const bool isRate = following.size() > 1 && (following[1].ends_with("/s") || following[1].ends_with("/sec"));
        if (after.unitIsAttached) value.scale = scaleOfSuffix(after.unit, key, isRate);
        value.unit = printedUnitOf(after.unit, value.scale);
        value.isSpaced = isSpaced;
        // `Accuracy of the network on the 10000 test images: 55 %`
        const bool endsSentence = i > line_.first && isOnly(line_.texts[i].between, " ") && !isSpaced &&
                                  namesMeasure(line_.texts[i - 1].key) && line_.texts[i - 1].key.ends_with(" the");
        if (endsSentence) value.name = decodedText(line_.texts[i - 1].key + " " + key);
        const bool hasSpread = isOneOf(trimmed(line_.gaps[i + 1]), {"+/-", "±"});
        value.isMeasure = (namesMeasure(key) && !isCostInTime(key, after.unit)) || endsSentence ||
                          namesMeanScore(key) || (hasSpread && !isOfAnyMode(key)) ||
                          (modeOfWord(key) && !line_.numbers[i].isWhole());
        const Mode mode = modes_.mark(value);
        value.isLoss = value.isMeasure && isOptimised(key);
        remarks_.hasEvaluated = remarks_.hasEvaluated || isEvaluation(mode);
        remarks_.hasTrained = remarks_.hasTrained || mode == Mode::Train || (mode == Mode::Global && value.isMeasure);
        const auto isNamesake = [&](const ShapeMeaning::Value& other) {
            return other.name == value.name && other.mode == value.mode;
        };
        const std::string plain = value.name;
        constexpr int mostNamesakes = 100;
        for (int use = 2; std::ranges::any_of(meaning_.values, isNamesake); ++use) {
            if (use > mostNamesakes) return;
            value.name = fmt::format("{} ({})", plain, use);
            value.stem.clear();
        }
        value.isSetting = isSettingName(value.name);
        meaning_.values.push_back(std::move(value));
    }

    /// A few writers put the number first: `0.52 avg loss, 0.001 rate`.
    void addKeysAfterNumbers() {
        const auto keyOf = [&](std::size_t i) {
            const bool isCounted = meaning_.epoch == i || std::ranges::any_of(meaning_.counts, [&](const auto& count) {
                                       return count.number == i || count.total == i;
                                   });
            const bool isFree = !isCounted && !line_.isClock(i) && line_.texts[i].key.empty();
            const std::string_view key = isFree ? keyAfterNumber(line_.gaps[i + 1]) : "";
            return wordCount(key) <= 3 ? key : "";
        };
        bool measures = false;
        for (std::size_t i = line_.first; i < line_.numbers.size(); ++i) measures = measures || namesMeasure(keyOf(i));
        for (std::size_t i = line_.first; measures && meaning_.hasCounter() && i < line_.numbers.size(); ++i) {
            if (!keyOf(i).empty()) addValue(std::string(keyOf(i)), i, true);
        }
    }

    LineParts line_;
    const std::set<std::string>& risingKeys_;
    LineTitle title_;
    ShapeMeaning meaning_;
    LineRemarks remarks_;
    LineModes modes_;
    std::optional<std::size_t> afterEpoch_, afterBare_;
    std::string measuredAtCounter_;
    bool sawNumber_ = false, hasModesAfterValues_ = false;
};

}  // namespace

ShapeMeaning meaningOf(std::string_view line, std::span<const LineNumber> numbers,
                       const std::set<std::string>& risingKeys) {
    if (numbers.size() > limits::numbersInLine) return {};
    ShapeMeaning meaning = Interpreter(line, numbers, risingKeys, LineModes(false)).interpret();
    // `Train-acc: 0.9, loss: 0.1 | Val-acc: 0.8, loss: 0.3`
    const auto isRepeated = [](const ShapeMeaning::Value& value) {
        return value.isMeasure && !value.isMarked && value.name.ends_with(" (2)");
    };
    if (std::ranges::none_of(meaning.values, isRepeated)) return meaning;
    return Interpreter(line, numbers, risingKeys, LineModes(true)).interpret();
}

}  // namespace trialview

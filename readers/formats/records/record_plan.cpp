#include "readers/formats/records/record_plan.h"

#include "model/naming/foreign_words.h"
#include "model/naming/name_rules.h"
#include "model/naming/roles.h"

namespace trialview {
namespace {

bool isRowNumberHeading(std::string_view key) { return isOneOf(key, {"", "Unnamed: 0", "index"}); }

/// What a history has beside its measures.
bool namesCompanion(std::string_view name) {
    static constexpr NameRule<bool> table[]{
        {true, Where::Word, "lr time duration elapsed seconds epsilon norm"},
        {true, Where::Anywhere, "learning"},
    };
    return guessFrom(name, table, false) || splitModeMarker(name).mode != Mode::Global;
}

bool namesOutcome(std::string_view name) {
    return SpelledName(name).hasAny(Where::Word, "score scores return returns fitness") || modeOfWord(name);
}

/// A date or a time of day, which a history may well have.
bool isMoment(std::string_view text) { return isDigit(text.front()) && text.find_first_of(":-/") != std::string::npos; }

}  // namespace

LooseCounter looseCounterNamed(std::string_view name) {
    static constexpr std::pair<Counter, std::string_view> table[]{
        {Counter::Epoch, "epochs epoch_num epoch_no epoch_number epoch_id epoch_idx epoch_index num_epoch n_epoch"},
        {Counter::Epoch, "current_epoch"},
        {Counter::Step, "episode episodes episode_num episode_number episode_id round rounds generation"},
        {Counter::Step, "timestep timesteps time_step time_steps total_steps env_steps env_step totalenvinteracts"},
        {Counter::Step, "steps iters iterations itr step_num num_steps update updates frame frames game gen"},
        {Counter::Epoch, "ep"},
        {Counter::Step, "batch batches batch_idx"},
    };
    if (isRowNumberHeading(name)) return {Counter::Epoch, std::size(table)};
    if (isForeignEpoch(name)) return {Counter::Epoch, 1};
    if (isForeignStep(name)) return {Counter::Step, 2};
    std::string word = splitModeMarker(name).metric;
    std::ranges::replace(word, ' ', '_');
    const SpelledName spelled(word);
    for (std::size_t i = 0; i < std::size(table); ++i) {
        if (spelled.hasAny(Where::Whole, table[i].second)) return {table[i].first, i};
    }
    return {};
}

bool namesCurve(std::string_view name) {
    static constexpr NameRule<bool> table[]{
        {false, Where::Word, "mask masks class classes cv"},
        {true, Where::Anywhere, "loss accura perplex reward"},
        {true, Where::Word, "acc accs ppl nll elbo rmse mse mae logloss"},
    };
    const Mode mode = splitModeMarker(name).mode;
    return guessFrom(name, table, (mode == Mode::Train || mode == Mode::Eval) && namesMeasure(name));
}

bool isNameHeading(std::string_view key) {
    return isOneOf(key, {"key", "name", "metric", "metrics", "tag", "variable", "metric_name", "measure"});
}

bool isValueHeading(std::string_view key) { return isOneOf(key, {"value", "values", "metric_value", "scalar"}); }

void RecordSample::add(Fields fields) {
    bool counted = false;
    for (const JsonField& field : fields) {
        const auto [position, isNew] = positions_.try_emplace(std::string(field.key), keys_.size());
        if (isNew) keys_.push_back({std::string(field.key), counterNamed(field.key) != Counter::None});
        Key& key = keys_[position->second];
        const auto number = wrappedNumberOf(field);
        if (!number) {
            key.texts += isMissingCell(field.text) || isMoment(field.text) ? 0 : 1;
            constexpr std::size_t longestName = 48;
            if (!hasMeasure_ && isNameHeading(key.name) && field.text.size() < longestName)
                hasMeasure_ = namesMeasure(field.text) && std::ranges::any_of(fields, isValueHeading, &JsonField::key);
            continue;
        }
        if (key.numbers++ == 0) hasMeasure_ = hasMeasure_ || namesMeasure(key.name);
        counted = counted || key.isCounter;
        key.whole = key.whole && wholeNumber(*number);
        key.rises += *number > key.last ? 1 : 0;
        key.falls += *number < key.last ? 1 : 0;
        key.last = *number;
    }
    ++records_;
    counted_ += counted ? 1 : 0;
}

bool RecordSample::hasText() const {
    return std::ranges::any_of(keys_, [](const Key& key) { return key.texts > key.numbers; });
}

bool RecordSample::isMostlyMeasures(bool strictly) const {
    const auto fits = [](const Key& key) {
        return namesMeasure(key.name) || namesCompanion(key.name) || isRowNumberHeading(key.name);
    };
    const auto fitting = static_cast<std::size_t>(std::ranges::count_if(keys_, fits));
    return !hasText() && (strictly ? fitting == keys_.size() : fitting * 3 > keys_.size() * 2);
}

std::optional<RecordPlan> RecordSample::loosePlan(bool isUnderMode) const {
    // Gym's monitor has a row for each episode: its reward, length and time.
    const auto named = [&](std::string_view name) {
        return std::ranges::find_if(keys_, [&](const Key& key) { return equalsIgnoringCase(key.name, name); });
    };
    const auto reward = named("r"), length = named("l"), time = named("t");
    if (reward != keys_.end() && length != keys_.end() && time != keys_.end() && length->whole && time->falls == 0)
        return RecordPlan{RecordPlan::Axis::RowNumber, reward->name};
    const auto isCurve = [](const Key& key) { return key.numbers > 1 && !key.whole && namesCurve(key.name); };
    const auto curve = std::ranges::find_if(keys_, isCurve);
    const Key* counter = nullptr;
    for (const Key& key : keys_) {
        const bool rises = key.whole && key.rises > key.falls * 2 && key.numbers * 2 > records_;
        const LooseCounter loose = rises ? looseCounterNamed(key.name) : LooseCounter{};
        if (loose.kind != Counter::None && (counter == nullptr || loose.order < looseCounterNamed(counter->name).order))
            counter = &key;
    }
    if (counter != nullptr && !isRowNumberHeading(counter->name)) {
        const auto has = [&](auto test) {
            return std::ranges::any_of(keys_, [&](const Key& key) { return key.numbers > 0 && test(key.name); });
        };
        // No television series has so many in a season.
        constexpr std::size_t manyEpisodes = 50;
        const bool countsTraining =
            mentionsAny(counter->name, {"episode"}) && counter->falls == 0 && counter->rises >= manyEpisodes;
        if (has(namesCurve) || (!hasText() && (hasMeasure_ || has(namesOutcome) || countsTraining)))
            return RecordPlan{RecordPlan::Axis::LooseCounter, counter->name};
    }
    if (curve == keys_.end()) return std::nullopt;
    if (counter != nullptr && isMostlyMeasures(false)) return RecordPlan{RecordPlan::Axis::LooseCounter, counter->name};
    // Rows of scores alone are as often folds or models.
    const bool hasLoss =
        std::ranges::any_of(keys_, [&](const Key& key) { return isCurve(key) && namesLoss(key.name); });
    if (hasLoss && (isUnderMode ? !hasText() : isMostlyMeasures(true)))
        return RecordPlan{RecordPlan::Axis::RowNumber, curve->name};
    return std::nullopt;
}

}  // namespace trialview

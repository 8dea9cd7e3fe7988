#include "model/compare/seed_groups.h"

#include "model/compare/name_params.h"
#include "model/compare/selection.h"

namespace trialview {
namespace {

/// For each run, the number of its class.
class Partition {
public:
    explicit Partition(std::size_t runs) : classes_(runs) {}

    std::size_t size() const { return size_; }
    Partition splitBy(const std::vector<std::string>& values) const {
        Partition finer(classes_.size());
        std::map<std::pair<std::size_t, std::string_view>, std::size_t> known;
        for (std::size_t i = 0; i < values.size(); ++i)
            finer.classes_[i] = known.try_emplace({classes_[i], values[i]}, known.size()).first->second;
        finer.size_ = known.size();
        return finer;
    }

private:
    std::vector<std::size_t> classes_;
    std::size_t size_ = 1;
};

struct Varying {
    std::string key;  ///< Empty for the rest of the name.
    std::vector<std::string> values;
    bool isUnique = false, hasFractions = false, isPath = false, isMoment = true;
};

Varying varyingOf(const std::string& key, const std::vector<const ChosenRun*>& runs) {
    Varying varying{key};
    std::set<std::string> distinct;
    std::size_t count = 0;
    for (const ChosenRun* run : runs) {
        const auto found = run->params.find(key);
        const Param value = found != run->params.end() ? found->second : Param{key.empty() ? run->restOfName : ""};
        varying.values.push_back(valueTextOf(value));
        if (value.text.empty()) continue;
        ++count;
        distinct.insert(varying.values.back());
        varying.hasFractions = varying.hasFractions || (value.number && *value.number != std::floor(*value.number));
        varying.isPath = varying.isPath || contains(value.text, "/");
        const bool isDate =
            value.text.size() >= 10 && value.text.starts_with("20") && allDigits(value.text.substr(0, 4));
        varying.isMoment = varying.isMoment && (isDate || value.number > 1e9);
    }
    // Names that a tracker made up can be the same by chance.
    varying.isUnique = count > 1 && (key.empty() ? distinct.size() * 4 > count * 3 : distinct.size() == count);
    return varying;
}

bool hasWord(std::string_view key, Words words) {
    return std::ranges::any_of(wordsOf(key), [&](const std::string& word) { return isOneOf(word, words); });
}

bool namesMachine(std::string_view key) {
    const std::vector<std::string> words = wordsOf(key);
    return !words.empty() && isOneOf(words.back(), {"host", "hostname", "node", "gpu", "device", "port", "pid"});
}

bool namesMoment(std::string_view key) { return hasWord(key, {"time", "timestamp", "date", "datetime", "at"}); }

/// 0 for a key that is none.
int suretyOfSeed(std::string_view key) {
    if (hasWord(key, {"seed", "seeds"}) || key.ends_with("random_state")) return 3;
    if (isOneOf(key, {"s", "sd"})) return 2;
    return isOneOf(key, {"run", "rep", "repeat", "try", "trial", "version"}) ? 1 : 0;
}

/// Beside a `seed`, an `s` or a `version` is something else.
bool isSeedAmong(const std::string& key, const std::vector<std::string>& keys,
                 const std::vector<const ChosenRun*>& runs) {
    const int surety = suretyOfSeed(key);
    return surety > 0 && std::ranges::none_of(keys, [&](const std::string& other) {
               const auto hasBoth = [&](const ChosenRun* run) {
                   return run->params.contains(key) && run->params.contains(other);
               };
               return suretyOfSeed(other) > surety && std::ranges::any_of(runs, hasBoth);
           });
}

}  // namespace

bool isIncidental(std::string_view key) {
    const std::vector<std::string> words = wordsOf(key);
    return namesMachine(key) || namesMoment(key) || hasWord(key, {"out", "output", "log", "save", "job"}) ||
           (!words.empty() && isOneOf(words.back(), {"dir", "logdir", "id", "uuid", "url", "cwd", "command"})) ||
           isOneOf(key, {"name", "run_name", "exp_name", "experiment_name"});
}

SeedGrouping seedGroupingOf(const std::vector<const ChosenRun*>& runs) {
    std::vector<std::string> keys = Selection::paramKeys(runs, true);
    keys.emplace_back();
    SeedGrouping grouping;
    Partition groups(runs.size());
    std::vector<std::string> seeds(runs.size());
    std::vector<Varying> doubtful;
    const auto take = [&](const Varying& varying) {
        groups = groups.splitBy(varying.values);
        grouping.byName = grouping.byName || varying.key.empty();
        if (!varying.key.empty()) grouping.keys.push_back(varying.key);
    };
    for (const std::string& key : keys) {
        Varying varying = varyingOf(key, runs);
        if (!varying.hasFractions && isSeedAmong(key, keys, runs)) {
            for (std::size_t i = 0; i < runs.size(); ++i) seeds[i] += varying.values[i] + "\n";
            grouping.hasSeeds = true;
        } else if (namesMachine(key) || (namesMoment(key) && varying.isMoment) ||
                   (varying.isUnique && isIncidental(key))) {
            continue;
        } else if (key.empty() || varying.isPath || (varying.isUnique && !varying.hasFractions)) {
            doubtful.push_back(std::move(varying));
        } else {
            take(varying);
        }
    }
    for (const Varying& varying : doubtful) {
        // Where each run has an optimiser of its own and all have one seed, it is no id.
        const bool seedsRepeat = groups.splitBy(seeds).size() < runs.size();
        const bool isNeeded = !varying.isUnique || (seedsRepeat && (grouping.hasSeeds || !varying.key.empty()));
        if (isNeeded && groups.splitBy(varying.values).size() > groups.size()) take(varying);
    }
    return grouping;
}

}  // namespace trialview

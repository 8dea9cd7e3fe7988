#include "model/compare/selection.h"

#include <re2/re2.h>

#include "model/compare/endings.h"
#include "model/compare/name_params.h"
#include "model/compare/seed_groups.h"
#include "model/compare/selection_basis.h"
#include "model/runs/rereading.h"

namespace trialview {
namespace {

using In = SelectionProblem::In;

/// The named groups of a match; without any, the first group or else the whole match, under an empty name.
Params capturesOf(const RE2& pattern, const std::string& text) {
    const int count = pattern.NumberOfCapturingGroups() + 1;
    std::vector<re2::StringPiece> groups(static_cast<std::size_t>(count));
    Params params;
    if (!pattern.Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), count)) return params;
    for (const auto& [name, index] : pattern.NamedCapturingGroups()) {
        const re2::StringPiece& group = groups[static_cast<std::size_t>(index)];
        if (group.data() != nullptr) params[name] = paramOfText({group.data(), group.size()});
    }
    if (pattern.NamedCapturingGroups().empty()) params[""] = {std::string(groups[count > 1 ? 1 : 0])};
    return params;
}

std::vector<std::string> keysIn(std::string_view list) {
    std::vector<std::string> keys;
    for (const std::string_view key : split(list, ',')) keys.emplace_back(trimmed(key));
    return keys;
}

std::string describeParams(const ChosenRun& run, const std::vector<std::string>& keys) {
    std::vector<std::string> parts;
    for (const std::string& key : keys) {
        const auto found = run.params.find(key);
        parts.push_back(fmt::format("{}={}", key, found != run.params.end() ? valueTextOf(found->second) : "(none)"));
    }
    return joined(parts, ", ");
}

class Selector {
public:
    Selector(const RunChoices& choices, const SelectionContext& context) : choices_(choices), context_(context) {}

    Selection select(const std::vector<RunPtr>& runs) {
        result_.evaluator = Evaluator(choices_.derived);
        present(runs);
        result_.evaluator.takeDirectionsFrom(
            std::make_shared<const DirectionFinder>(result_.runs, choices_.directions, result_.evaluator.derived()));
        for (const auto& [name, text] : choices_.derived) {
            if (const auto refusal = result_.evaluator.derived().refusalOf(name)) {
                result_.problems.push_back({In::Derived, text, *refusal});
                continue;
            }
            result_.derivedNames.push_back(name);
            compile(In::Derived, text);
        }
        basis_.filter = compile(In::Filter, choices_.filter);
        if (const std::optional<Expression>& filter = basis_.filter) {
            for (ChosenRun& run : runs_) run.matches = result_.evaluator.value(run, *filter).isTrue();
        }
        std::optional<Expression> sortKey = compile(In::Sort, choices_.sortBy);
        group();
        order(std::move(sortKey));
        basis_.directions = result_.evaluator.directions().answers();
        color();
        findBaseline();
        result_.given = runs;
        result_.statusRound = context_.statusRound;
        result_.basis = std::make_shared<const SelectionBasis>(std::move(basis_));
        return std::move(result_);
    }

private:
    void complain(In in, const std::string& text, std::string message) {
        result_.problems.push_back({in, text, {std::move(message)}});
    }

    std::optional<Expression> compile(In in, const std::string& text) {
        if (trimmed(text).empty()) return std::nullopt;
        auto compiled = result_.evaluator.compile(text, result_.runs);
        if (compiled) return std::move(*compiled);
        result_.problems.push_back({in, text, compiled.error()});
        return std::nullopt;
    }

    RunNote noteOf(const Run& run) const {
        const auto found = choices_.notes.find(run.id);
        RunNote note = found != choices_.notes.end() ? found->second : RunNote{};
        // What was said of a folder stays in sight when its files turn out to be several runs.
        const auto ofFolder =
            run.id.text() != run.folder ? choices_.notes.find(RunId(run.folder)) : choices_.notes.end();
        if (ofFolder != choices_.notes.end() && note.note.empty()) note.note = ofFolder->second.note;
        if (ofFolder != choices_.notes.end() && note.tags.empty()) note.tags = ofFolder->second.tags;
        return note;
    }

    /// A resumed job stands for its predecessors, which are then not listed.
    std::vector<RunPtr> joinResumed(std::vector<RunPtr> runs) const {
        for (bool joinedAny = true; std::exchange(joinedAny, false);) {
            for (const auto& [id, note] : choices_.notes) {
                if (note.predecessor.empty()) continue;
                const auto later = std::ranges::find(runs, id, &Run::id);
                const auto earlier = std::ranges::find(runs, note.predecessor, &Run::id);
                if (later == runs.end() || earlier == runs.end() || later == earlier) continue;
                const bool earlierWaits =
                    std::ranges::find(runs, noteOf(**earlier).predecessor, &Run::id) != runs.end();
                if (earlierWaits) continue;
                *later = std::make_shared<const Run>(joinedRuns(**earlier, **later));
                runs.erase(earlier);
                joinedAny = true;
            }
        }
        return runs;
    }

    void present(const std::vector<RunPtr>& runs) {
        const RE2 pattern(choices_.folderPattern, RE2::Quiet);
        const bool usePattern = pattern.ok() && !pattern.NamedCapturingGroups().empty();
        if (!choices_.folderPattern.empty() && !usePattern) {
            complain(In::FolderPattern, choices_.folderPattern,
                     pattern.ok() ? "it needs a named group, such as (?P<lr>[0-9.]+)" : pattern.error());
        }
        const std::vector<RunPtr> whole = joinResumed(runs);
        NameParams inNames(whole);
        result_.guessedKeys = std::move(inNames.guessed);
        for (const auto& [key, group] : pattern.NamedCapturingGroups()) result_.guessedKeys.erase(key);
        for (const RunPtr& run : whole) {
            ChosenRun chosen{run, plainLabelOf(*run), run->params, noteOf(*run), statusIn(*run, context_)};
            chosen.run = withReadings(run, chosen.note.readings);
            chosen.endedInNan = endedInNan(*chosen.run);
            chosen.restOfName = std::move(inNames.rests[runs_.size()]);
            if (usePattern) chosen.params.merge(capturesOf(pattern, chosen.label));
            chosen.params.merge(inNames.params[runs_.size()]);
            if (!choices_.labelBy.empty()) chosen.label = describeParams(chosen, keysIn(choices_.labelBy));
            if (!chosen.note.label.empty()) chosen.label = chosen.note.label;
            auto shared = std::make_shared<ChosenRun>(std::move(chosen));
            basis_.positions.emplace(run->id, runs_.size());
            runs_.emplace_back(*shared);
            result_.runs.add(std::move(shared));
        }
        for (const std::string& keys : {choices_.labelBy, choices_.colorBy}) checkParams(In::Param, keys);
    }

    bool checkParams(In in, const std::string& keys) {
        for (const std::string_view key : split(keys, ',')) {
            const auto has = [&](const ChosenRun& run) { return run.params.contains(trimmed(key)); };
            if (keys.empty() || result_.runs.empty() || std::ranges::any_of(result_.runs, has)) continue;
            result_.problems.push_back({in,
                                        keys,
                                        {fmt::format("no run has a param '{}'", trimmed(key)),
                                         static_cast<std::size_t>(key.data() - keys.data())}});
            return false;
        }
        return true;
    }

    void order(std::optional<Expression> by) {
        const SharedList<ChosenRun>& runs = result_.runs;
        std::optional<SortKey> key;
        if (by) key = sortKeyOf(std::move(*by), choices_.descending, runs, result_.evaluator);
        result_.ranking = Ranking(runs, result_.evaluator, std::move(key), result_.grouped);
        const std::vector<bool> top = result_.ranking.amongTop(runs, choices_.top);
        for (const std::size_t i : result_.ranking.order()) {
            runs_[i].get().matches = top[i];
            if (runs[i].shown()) result_.order.push_back(i);
        }
    }

    void group() {
        const std::string& by = choices_.groupBy;
        if (by.size() > 2 && by.starts_with('/') && by.ends_with('/')) {
            const RE2 pattern(by.substr(1, by.size() - 2), RE2::Quiet);
            if (!pattern.ok()) return complain(In::Group, by, pattern.error());
            for (ChosenRun& run : runs_) {
                std::vector<std::string> parts;
                for (const auto& [name, param] : capturesOf(pattern, run.run->name))
                    parts.push_back(name.empty() ? param.text : name + "=" + param.text);
                run.group = joined(parts, ", ").empty() ? run.label : joined(parts, ", ");
            }
        } else if (!by.empty() && checkParams(In::Group, by)) {
            result_.groupKeys = keysIn(by);
            for (ChosenRun& run : runs_) run.group = describeParams(run, result_.groupKeys);
        } else if (!by.empty() || !choices_.overSeeds || !groupOverSeeds()) {
            return;
        }
        result_.grouped = true;
    }

    bool groupOverSeeds() {
        std::vector<const ChosenRun*> matching;
        for (const ChosenRun& run : runs_) {
            if (run.matches) matching.push_back(&run);
        }
        const SeedGrouping grouping = seedGroupingOf(matching);
        if (!grouping.hasSeeds && grouping.keys.empty() && !grouping.byName && matching.size() > 1) {
            complain(In::Seeds, {}, "neither the runs' params nor their names say which differ only in their seed");
            return false;
        }
        if (!grouping.byName) result_.groupKeys = grouping.keys;
        for (ChosenRun& run : runs_) {
            std::vector<std::string> parts;
            if (grouping.byName && !run.restOfName.empty()) parts.push_back(run.restOfName);
            for (const std::string& key : grouping.keys) {
                if (run.params.contains(key)) parts.push_back(describeParams(run, {key}));
            }
            if (parts.empty()) parts.emplace_back(grouping.byName || !grouping.keys.empty() ? "others" : "all seeds");
            run.group = joined(parts, ", ");
        }
        return true;
    }

    void color() {
        if (result_.grouped || !choices_.colorBy.empty()) return colorByValue();
        for (std::size_t i = 0; i < result_.runs.size(); ++i) {
            const auto known = context_.colors->find(result_.runs[i].id());
            runs_[i].get().color = result_.runs[i].note.color.value_or(
                (known != context_.colors->end() ? known->second : i) % paletteSize);
        }
        // A few runs out of many keep their colours, unless two of them would share one.
        if (result_.order.size() > paletteSize) return;
        std::array<bool, paletteSize> taken{};
        std::vector<ChosenRun*> clashing;
        for (const ChosenRun& run : runs_) {
            if (run.shown() && run.note.color && run.color < paletteSize) taken[run.color] = true;
        }
        for (ChosenRun& run : runs_) {
            if (run.shown() && !run.note.color && std::exchange(taken[run.color], true)) clashing.push_back(&run);
        }
        for (ChosenRun* run : clashing) {
            run->color = static_cast<std::size_t>(std::ranges::find(taken, false) - taken.begin());
            taken[run->color] = true;
        }
    }

    void colorByValue() {
        const auto valueOf = [&](const ChosenRun& run) {
            if (result_.grouped && result_.groupKeys.size() != 1) return Value{std::nullopt, run.group};
            const auto found = run.params.find(result_.grouped ? result_.groupKeys.front() : choices_.colorBy);
            return found != run.params.end() ? Value::of(found->second) : Value{};
        };
        const auto before = [](const Value& a, const Value& b) { return sortsBefore(a, b, false); };
        std::map<Value, std::size_t, decltype(before)> ranks(before);
        for (const ChosenRun& run : result_.runs) ranks[valueOf(run)];
        std::size_t next = 0;
        for (auto& [value, rank] : ranks) rank = next++;
        for (ChosenRun& run : runs_) {
            const std::size_t rank = ranks[valueOf(run)];
            run.color = rank % paletteSize;
            if ((ranks.size() > 2 && valueOf(run).number) || (result_.grouped && ranks.size() > paletteSize))
                run.shade = static_cast<double>(rank) / static_cast<double>(ranks.size() - 1);
            if (!result_.grouped) run.colorLabel = describeParams(run, {choices_.colorBy});
        }
    }

    void findBaseline() {
        if (choices_.baseline.empty() || result_.runs.empty()) return;
        const auto found = std::ranges::find_if(runs_, [&](const ChosenRun& run) {
            return run.id().text() == choices_.baseline || run.run->name == choices_.baseline ||
                   run.label == choices_.baseline;
        });
        if (found == runs_.end()) return complain(In::Baseline, choices_.baseline, "there is no such run");
        result_.baseline = static_cast<std::size_t>(found - runs_.begin());
    }

    const RunChoices& choices_;
    const SelectionContext& context_;
    SelectionBasis basis_{choices_, context_.stallSeconds, context_.colors};
    Selection result_;
    /// Those of the result, while they may still be changed.
    std::vector<std::reference_wrapper<ChosenRun>> runs_;
};

}  // namespace

const ChosenRun* Selection::find(const RunId& id) const {
    if (!basis) return nullptr;
    const auto found = basis->positions.find(id);
    return found != basis->positions.end() ? &runs[found->second] : nullptr;
}

std::vector<const ChosenRun*> Selection::shown() const {
    std::vector<const ChosenRun*> result(order.size());
    std::ranges::transform(order, result.begin(), [&](std::size_t i) { return &runs[i]; });
    return result;
}

std::vector<std::string> Selection::paramKeys(const std::vector<const ChosenRun*>& among, bool onlyDiffering) {
    struct Seen {
        const Param* first = nullptr;
        std::size_t alike = 0;
    };
    std::unordered_map<std::string_view, Seen> seen;
    for (const ChosenRun* run : among) {
        for (const auto& [key, param] : run->params) {
            Seen& entry = seen.try_emplace(key, Seen{&param}).first->second;
            const bool sameNumber =
                param.number && param.number == entry.first->number && std::abs(*param.number) < 0x1p53;
            entry.alike += sameNumber || (param.text == entry.first->text &&
                                          param.number.has_value() == entry.first->number.has_value())
                               ? 1
                               : 0;
        }
    }
    std::vector<std::string> keys;
    for (const auto& [key, entry] : seen) {
        if (!onlyDiffering || entry.alike < among.size()) keys.emplace_back(key);
    }
    std::ranges::sort(keys, naturalLess);
    return keys;
}

double lastActivityOf(const Run& run, const SelectionContext& context) {
    if (context.growing.contains(run.id)) return run.lastWritten;
    Range times;
    for (const ScalarSeries& series : run.scalars) times.add(series.points.back().time);
    return times.empty() ? run.lastWritten : std::min(run.lastWritten, times.high);
}

RunStatus statusIn(const Run& run, const SelectionContext& context) {
    const double last = lastActivityOf(run, context);
    const RunStatus status = statusOf(run, context.now + (run.lastWritten - last), context.stallSeconds);
    // Most formats have no end marker, so a run that fell silent long before anyone looked has probably just ended.
    constexpr double hour = 3600;
    return status == RunStatus::Stalled && context.since - last > hour ? RunStatus::Idle : status;
}

Selection selectRuns(const std::vector<RunPtr>& runs, const RunChoices& choices, const SelectionContext& context,
                     const Selection* previous) {
    std::optional<Selection> updated =
        previous != nullptr ? updatedSelection(*previous, runs, choices, context) : std::nullopt;
    return updated ? std::move(*updated) : Selector(choices, context).select(runs);
}

}  // namespace trialview

#include "app/cli/run_choices.h"
#include "model/explain/explanation.h"
#include "model/explain/run_diff.h"
#include "model/util/parallel.h"

namespace trialview {
namespace {

void writeExplanation(TableWriter& out, const Run& run, const Explanation& explanation, const Incident& incident) {
    const auto beginRow = [&]() -> TableWriter& {
        return out.text(run.name).text(factsOf(incident.gravest().rule).name).integer(incident.first().at.step);
    };
    std::size_t rank = 0;
    for (const Suspect& suspect : explanation.suspects) {
        const SeriesId& id = suspect.subject.id;
        beginRow()
            .count(++rank)
            .text(modeName(id.mode))
            .text(id.name)
            .integer(suspect.onsetStep)
            .text(suspect.detail());
    }
    std::vector<std::string> remarks = explanation.circumstances;
    if (rank == 0)
        remarks.insert(remarks.begin(), explanation.isSearched ? "Nothing stands out."
                                                               : "Not searched: the run has too many incidents.");
    for (const std::string& remark : remarks) beginRow().unknown().unknown().unknown().unknown().text(remark);
}

}  // namespace

void printExplanations(Invocation& invocation) {
    const std::optional<ChosenInput> input = loadAndChoose(invocation);
    if (!input) return;
    const std::vector<const ChosenRun*> runs = input->selection->shown();
    StatisticsCache cache;
    const ExplainInputs inputs{input->workspace.thresholds, input->workspace.choices.directions, &cache,
                               invocation.allRuns()};
    std::vector<std::vector<Explanation>> all(runs.size());
    parallelFor(runs.size(), [&](std::size_t i) { all[i] = explanationsOf(*runs[i]->run, inputs); });
    const bool forReading = invocation.options().format == TableStyle::Aligned;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (!forReading && !all[i].empty() && all[i].front().unread > 0)
            Invocation::warn(
                fmt::format("{}: {}", runs[i]->run->name, Explanation{.unread = all[i].front().unread}.remark()));
        for (const Explanation& explanation : forReading ? all[i] : std::vector<Explanation>()) {
            Invocation::say(trimmed(fmt::format("{}{} {}", runs.size() > 1 ? runs[i]->run->name + ": " : "",
                                                explanation.sentence(), explanation.remark())));
        }
    }
    if (forReading && std::ranges::all_of(all, &std::vector<Explanation>::empty))
        return Invocation::say(fmt::format("No incident in {}.", counted(runs.size(), "run")));
    if (forReading) Invocation::say("");
    invocation.print({"run", "incident", "step", "rank", "mode", "name", "onset", "detail"}, [&](TableWriter& out) {
        for (std::size_t i = 0; i < runs.size(); ++i) {
            for (const Explanation& explanation : all[i]) {
                if (explanation.incident) writeExplanation(out, *runs[i]->run, explanation, *explanation.incident);
            }
        }
    });
}

void printDiff(Invocation& invocation) {
    const std::optional<ChosenInput> input = loadAndChoose(invocation);
    if (!input) return;
    const std::vector<const ChosenRun*> runs = input->selection->shown();
    if (runs.size() != 2)
        return invocation.fail(
            fmt::format("diff needs two runs, and found {}; name two folders, or choose with --run", runs.size()),
            ExitStatus::WrongCall);
    StatisticsCache cache;
    const RunDiff diff = diffOf(*runs[0]->run, runs[0]->params, *runs[1]->run, runs[1]->params, cache);
    if (invocation.options().format == TableStyle::Aligned) {
        Invocation::say(fmt::format("a is {}, and b is {}. {}", runs[0]->label, runs[1]->label, diff.sentence()));
        Invocation::say("");
    }
    invocation.print({"kind", "mode", "name", "step", "a", "b", "detail"}, [&](TableWriter& out) {
        for (const RunDiff::ParamPair& param : diff.params) {
            out.text("param").unknown().text(param.key).unknown();
            for (const auto& value : {param.first, param.second}) value ? out.text(*value) : out.unknown();
            out.unknown();
        }
        const auto write = [&](std::string_view kind, const Parting& parting) {
            out.text(kind)
                .text(modeName(parting.id().mode))
                .text(parting.id().name)
                .integer(std::llround(parting.position));
            out.text(roundedText(parting.first, 4)).text(roundedText(parting.second, 4)).text(parting.detail());
        };
        if (diff.mainParting) write("main", *diff.mainParting);
        for (const Parting& parting : diff.partings) write("series", parting);
    });
}

}  // namespace trialview

#include "app/cli/commands.h"
#include "model/tensors/changes.h"

namespace trialview {
namespace {

void writeChange(TableWriter& out, const TensorChange& change) {
    out.text(change.name).text(stateName(change.state));
    for (const TensorRecord* record : {change.earlier, change.later})
        record != nullptr ? out.integer(record->step) : out.unknown();
    const Difference& difference = change.difference;
    if (change.state <= TensorChange::State::Unchanged) {
        out.number(difference.relative()).number(difference.distance).count(difference.changed).count(difference.count);
    } else {
        out.unknown().unknown().unknown().unknown();
    }
    change.firstBad != nullptr ? out.integer(change.firstBad->step).text(change.firstBadIndex)
                               : out.unknown().unknown();
    out.text(modeName(change.series->id.mode)).text(change.series->id.worker);
}

}  // namespace

void printChanges(Invocation& invocation) {
    if (!invocation.load()) return;
    const Options& options = invocation.options();
    std::vector<RunPtr> runs = invocation.runs();
    std::erase_if(runs, [](const RunPtr& run) { return run->tensors.empty(); });
    if (runs.empty()) return invocation.fail("there is no checkpoint or saved tensor here");
    if (runs.size() > 2)
        return invocation.fail(
            fmt::format("changes needs one run or two, and found {} with tensors; name them, or choose with --run",
                        runs.size()),
            ExitStatus::WrongCall);
    for (const auto& [step, run] :
         {std::pair(options.fromStep, runs.front()), std::pair(options.toStep, runs.back())}) {
        const auto hasIt = [wanted = step](const TensorSeries& series) {
            return recordAt(series, wanted, true) != nullptr;
        };
        if (step && std::ranges::none_of(run->tensors, hasIt))
            return invocation.fail(
                fmt::format("{} saved no tensor at step {}; `trialview tensors` lists them", run->name, *step));
    }
    std::vector<TensorChange> changes = pairTensors(*runs.front(), options.fromStep, *runs.back(), options.toStep);
    if (changes.empty()) return invocation.fail("no tensor was saved at two steps; to compare two files, name both");
    std::erase_if(changes, [&](const TensorChange& change) { return !invocation.wants(change.series->id); });
    StatisticsCache cache;
    measureChanges(changes, cache);
    for (const TensorChange& change : changes) {
        if (!change.problem.empty()) Invocation::warn(change.name + ": " + change.problem);
    }
    if (options.format == TableStyle::Aligned) {
        if (runs.size() == 2) Invocation::say(fmt::format("From {} to {}.", runs.front()->name, runs.back()->name));
        for (const std::string& sentence : describeChanges(changes)) Invocation::say(sentence);
        Invocation::say("");
    }
    invocation.print({"name", "state", "from", "to", "relative", "distance", "changed", "count", "first_nan_step",
                      "first_nan_index", "mode", "worker"},
                     [&](TableWriter& out) {
                         for (const TensorChange& change : changes) writeChange(out, change);
                     });
}

}  // namespace trialview

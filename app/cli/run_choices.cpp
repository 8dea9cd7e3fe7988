#include "app/cli/run_choices.h"

#include "model/compare/run_table.h"

namespace trialview {
namespace {

Split splitNamed(std::string_view name) {
    if (name == "mode") return Split::ByMode;
    return name == "run" ? Split::ByRun : Split::None;
}

Kernel kernelNamed(std::string_view name) {
    if (name == "points") return Kernel::Points;
    return name == "distance" ? Kernel::Distance : Kernel::Centred;
}

void applySmoothing(const Options& options, ChartOptions& charts) {
    constexpr double usualWeight = 0.9;
    if (options.kernel) {
        charts.kernel = kernelNamed(*options.kernel);
        if (charts.smoothing == 0) charts.smoothing = usualWeight;
    } else if (options.smoothing && charts.smoothing == 0) {
        // Scripts rely on it. Only a workspace that smooths has chosen another kernel.
        charts.kernel = Kernel::Points;
    }
    charts.smoothing = options.smoothing.value_or(charts.smoothing);
}

/// With the runs and options of `--figure` in place of its own.
Result<Workspace> workspaceFor(const Options& options) {
    const bool isNew = !options.figure.saveAs.empty() && options.figure.name.empty() && !fs::exists(options.workspace);
    if (options.workspace.empty() || isNew) return Workspace{};
    Result<Workspace> workspace = loadWorkspace(options.workspace);
    if (!workspace || options.figure.name.empty()) return workspace;
    const auto found = workspace->figures.find(options.figure.name);
    if (found == workspace->figures.end()) {
        std::vector<std::string> names;
        for (const auto& [name, figure] : workspace->figures) names.push_back("'" + name + "'");
        return failure("{}: there is no figure '{}'; it has {}", options.workspace, options.figure.name,
                       names.empty() ? "none" : joined(names, ", "));
    }
    workspace->choices = found->second.choicesWith(workspace->choices.notes);
    workspace->chartOptions = found->second.options;
    return workspace;
}

Result<void> applyFlags(const Options& options, Workspace& workspace) {
    if (!options.paths.empty()) workspace.sources = options.paths;
    workspace.patterns.insert(workspace.patterns.end(), options.patterns.begin(), options.patterns.end());
    RunChoices& choices = workspace.choices;
    ChartOptions& charts = workspace.chartOptions;
    const auto take = [](auto& setting, const auto& flag) { setting = flag.value_or(setting); };
    take(choices.filter, options.where);
    take(choices.groupBy, options.groupBy);
    if (options.overSeeds) choices.groupBy.clear();
    choices.overSeeds = options.overSeeds || (choices.overSeeds && !options.groupBy);
    take(choices.folderPattern, options.folderPattern);
    take(choices.colorBy, options.colorBy);
    take(choices.labelBy, options.labelBy);
    take(choices.baseline, options.baseline);
    take(choices.top, options.top);
    take(charts.xAxis, options.xAxis);
    applySmoothing(options, charts);
    if (!options.sort.empty()) choices.sortBy = options.sort;
    if (options.descending || options.ascending) choices.descending = options.descending;
    if (options.split) charts.split = splitNamed(*options.split);
    if (options.spread)
        charts.spread = static_cast<SpreadKind>(std::ranges::find(spreadWords, *options.spread) - spreadWords.begin());
    charts.logX = charts.logX || options.logX;
    charts.logY = charts.logY || options.logY;
    charts.ignoreOutliers = charts.ignoreOutliers || options.ignoreOutliers;
    charts.fullRange = charts.fullRange || options.fullRange;
    charts.logCount = charts.logCount || options.logCount;
    charts.showSuperseded = charts.showSuperseded || options.superseded;
    charts.workersApart = charts.workersApart || options.workersApart;
    for (const auto* metrics : {&options.higher, &options.lower}) {
        for (const std::string& metric : *metrics) forgetDirection(metric, choices.directions);
    }
    for (const std::string& metric : options.higher) choices.directions[metric] = Direction::HigherIsBetter;
    for (const std::string& metric : options.lower) choices.directions[metric] = Direction::LowerIsBetter;

    const auto halves = [](std::string_view text) {
        const std::size_t equals = std::min(text.find('='), text.size());
        return std::pair(std::string(trimmed(text.substr(0, equals))),
                         std::string(trimmed(text.substr(std::min(equals + 1, text.size())))));
    };
    for (const std::string& definition : options.derived) {
        const auto [name, expression] = halves(definition);
        if (name.empty() || expression.empty())
            return failure("--derive: expected NAME=EXPRESSION, not '{}'", definition);
        choices.derived[name] = expression;
    }
    for (const std::string& setting : options.thresholds) {
        const auto [rule, value] = halves(setting);
        std::vector<std::string> names;
        for (const RuleFacts& facts : allRules()) names.emplace_back(facts.name);
        if (std::ranges::find(names, rule) == names.end())
            return failure("--threshold: there is no rule '{}'; there are {}", rule, joined(names, ", "));
        if (value != "off" && !(parseDouble(value) >= 0))
            return failure("--threshold: expected RULE=NUMBER or RULE=off, not '{}'", setting);
        workspace.thresholds[rule] = parseDouble(value);
    }
    return {};
}

}  // namespace

std::optional<ChosenInput> loadAndChoose(Invocation& invocation) {
    const Options& options = invocation.options();
    Result<Workspace> workspace = workspaceFor(options);
    if (!workspace) invocation.fail(workspace.error());
    if (const Result<void> applied = workspace ? applyFlags(options, *workspace) : Result<void>(); !applied)
        invocation.fail(applied.error(), ExitStatus::WrongCall);
    if (workspace && workspace->sources.empty()) invocation.fail("the workspace has no paths");
    if (invocation.status() != ExitStatus::Done ||
        !invocation.load(workspace->sources, workspace->patterns, workspace->checkpoints || options.checkpoints))
        return std::nullopt;

    const SelectionContext context{currentTime(), workspace->stallSeconds,
                                   std::make_shared<const RunColors>(workspace->colors)};
    RunChoices& choices = workspace->choices;
    if (choices.top > 0 && choices.sortBy.empty()) {
        const std::vector<std::string> metrics =
            options.metrics.empty() ? defaultMetricsOf(selectRuns(invocation.runs(), {}, context)) : options.metrics;
        if (!metrics.empty()) choices.sortBy = metrics.front();
    }
    auto selection = std::make_shared<const Selection>(selectRuns(invocation.runs(), choices, context));
    constexpr std::array flags{
        "--where",     "--sort", "--group-by", "--folder-params", "--derive", "--baseline", "--color-by or --label-by",
        "--over-seeds"};
    for (const SelectionProblem& problem : selection->problems) {
        const bool lacksSeeds = problem.in == SelectionProblem::In::Seeds;
        invocation.fail(fmt::format("{}: {}", flags[static_cast<std::size_t>(problem.in)],
                                    lacksSeeds ? problem.error.message : problem.error.pointingInto(problem.text)),
                        lacksSeeds ? ExitStatus::Failed : ExitStatus::WrongCall);
    }
    if (!selection->problems.empty()) return std::nullopt;
    return ChosenInput{std::move(*workspace), std::move(selection)};
}

bool checkMetric(Invocation& invocation, const Selection& selection, std::string_view flag, const std::string& text) {
    const auto compiled = selection.evaluator.compile(text, selection.runs);
    if (compiled) return true;
    std::vector<std::string> names = metricNamesOf(selection);
    constexpr std::size_t mostListed = 12;
    if (names.size() > mostListed) {
        names.resize(mostListed);
        names.emplace_back("and more; `trialview summary` lists them");
    }
    // A well-formed name that is not there is missing data, not a wrong call.
    invocation.fail(
        fmt::format("{}: {}\nThe metrics are: {}", flag, compiled.error().pointingInto(text), joined(names, ", ")),
        parseExpression(text) ? ExitStatus::Failed : ExitStatus::WrongCall);
    return false;
}

}  // namespace trialview

#include "app/cli/options.h"

#include <CLI/CLI.hpp>

#include "model/plot/figure_style.h"

namespace trialview {
namespace {

template <class T>
CLI::Option* addOptional(CLI::App& command, const std::string& flag, std::optional<T>& value, const std::string& help) {
    return command.add_option_function<T>(
        flag, [&value](const T& given) { value = given; }, help);
}

/// One value each time, so that the flag does not swallow the paths after it.
CLI::Option* addRepeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                         const std::string& help) {
    return command.add_option(flag, values, help)->allow_extra_args(false);
}

void addInput(CLI::App& command, Options& options) {
    command
        .add_option("PATH", options.paths, "Folders, files, archives, s3://bucket/prefix, host:path or rclone remotes")
        ->type_name("");
    addRepeated(command, "--pattern", options.patterns, "Read log lines of your own with this regular expression")
        ->type_name("REGEX");
    command.add_flag("--checkpoints", options.checkpoints, "Also fetch checkpoints and archives from remote folders");
}

void addFormat(CLI::App& command, Options& options) {
    const auto set = [&options](const std::string& name) {
        const std::map<std::string_view, TableStyle> formats{{"table", TableStyle::Aligned},
                                                             {"csv", TableStyle::Csv},
                                                             {"json", TableStyle::Json},
                                                             {"latex", TableStyle::Latex},
                                                             {"markdown", TableStyle::Markdown}};
        options.format = formats.at(name);
    };
    command.add_option_function<std::string>("--format", set, "Default: table")
        ->check(CLI::IsMember({"table", "csv", "json", "latex", "markdown"}))
        ->type_name("");
}

void addMode(CLI::App& command, Options& options) {
    const auto set = [&options](const std::string& word) {
        options.mode = modeOfWord(word);
        if (!options.mode)
            throw CLI::ValidationError("--mode", "'" + word + "' is not train, eval, test, predict or global");
    };
    command.add_option_function<std::string>("--mode", set, "train, eval, test, predict or global")->type_name("MODE");
}

void addRunChoices(CLI::App& command, Options& options) {
    command.add_option("--workspace", options.workspace, "Take paths and choices from a saved workspace")
        ->type_name("FILE");
    addOptional(command, "--where", options.where,
                "Only runs for which this holds: 'lr < 1e-3 and best(eval/acc) > 0.9'")
        ->type_name("EXPR");
    command.add_option("--sort", options.sort, "Order by a metric (best first), a param or an expression (rising)")
        ->type_name("EXPR");
    command.add_flag("--descending", options.descending, "Sort from high to low")
        ->excludes(command.add_flag("--ascending", options.ascending, "Sort from low to high"));
    addOptional(command, "--top", options.top, "Only the first N runs, or whole groups, in that order")
        ->check(CLI::PositiveNumber.description(""))
        ->type_name("N");
    addOptional(command, "--group-by", options.groupBy, "Params set off by commas, or /REGEX/ for run names")
        ->type_name("KEYS")
        ->excludes(
            command.add_flag("--over-seeds", options.overSeeds, "Group the runs that differ only in their seed"));
    addOptional(command, "--spread", options.spread, "Of a group: its band, and the \u00b1 of its results")
        ->check(CLI::IsMember({"std", "minmax", "sem", "ci95"}))
        ->type_name("");
    addOptional(command, "--folder-params", options.folderPattern, "Named groups that find params in run names")
        ->type_name("REGEX");
    addRepeated(command, "--derive", options.derived, "Add a metric: 'gap=eval/loss - train/loss'")
        ->type_name("NAME=EXPR");
    addRepeated(command, "--higher-is-better", options.higher, "Correct the guessed direction of a metric")
        ->type_name("METRIC");
    addRepeated(command, "--lower-is-better", options.lower, "Correct the guessed direction of a metric")
        ->type_name("METRIC");
}

void addChartOptions(CLI::App& command, Options& options) {
    addOptional(command, "--x", options.xAxis,
                "global-step, step, steps-since-start, percent-of-run, epoch, time, active-time, index, or a metric")
        ->type_name("AXIS");
    addOptional(command, "--smoothing", options.smoothing,
                "Weight of the past in the moving average; by point, unless --kernel says otherwise")
        ->check(CLI::Range(0.0, 0.9999).description(""))
        ->type_name("0..0.9999");
    addOptional(command, "--kernel", options.kernel,
                "Smooth by point, by distance in x, or by distance from both sides, without lag")
        ->check(CLI::IsMember({"points", "distance", "centred", "centered"}))
        ->type_name("");
    command.add_flag("--log-x", options.logX, "Logarithmic x axis");
    command.add_flag("--log-y", options.logY, "Logarithmic y axis");
    command.add_flag("--log-count", options.logCount, "Logarithmic heights of a histogram's ridge or step");
    command.add_flag("--full-range", options.fullRange, "Do not leave blow-ups out of the range");
    command.add_flag("--ignore-outliers", options.ignoreOutliers, "Fit the range to the bulk, and mark what is off it");
    command.add_flag("--superseded", options.superseded, "Also draw the points that a resume superseded");
    command.add_flag("--workers-apart", options.workersApart, "Draw each worker, instead of their mean and range");
    addOptional(command, "--split", options.split, "A chart for each mode or run")
        ->check(CLI::IsMember({"none", "mode", "run"}))
        ->type_name("");
    addOptional(command, "--baseline", options.baseline, "Draw the difference from this run")->type_name("RUN");
    addOptional(command, "--color-by", options.colorBy, "Colour runs by a param")->type_name("PARAM");
    addOptional(command, "--label-by", options.labelBy, "Label runs by a param")->type_name("PARAM");
}

void addFigure(CLI::App& parent, FigureFlags& figure) {
    CLI::App& command = *parent.add_option_group("Figure");
    addOptional(command, "--preset", figure.preset, "A size with its font")
        ->check(CLI::IsMember({"one-column", "two-column", "slide"}))
        ->type_name("");
    addOptional(command, "--size", figure.size, "Such as 3.25x2in; also in cm, mm or pt")->type_name("SIZE");
    addOptional(command, "--font-size", figure.fontSize, "In points")
        ->check(CLI::Range(smallestFont, largestFont).description(""))
        ->type_name("N");
    addOptional(command, "--font", figure.font, "A font's family, such as serif")->type_name("NAME");
    for (const auto& [flag, count] : {std::pair("--rows", &figure.rows), {"--columns", &figure.columns}})
        addOptional(command, flag, *count, "Of charts")->check(CLI::Range(1, 100).description(""))->type_name("N");
    addOptional(command, "--legend", figure.legend, "Its place")
        ->check(CLI::IsMember({"bottom", "top", "right", "inside", "none"}))
        ->type_name("");
    const auto addSwitch = [&](const std::string& name, std::optional<bool>& value, const std::string& help) {
        command.add_flag_function(
            "--" + name + ",!--no-" + name, [&value](std::int64_t count) { value = count > 0; }, help);
    };
    addSwitch("share-x", figure.shareX, "One range of x for all charts");
    addSwitch("share-y", figure.shareY, "One range of y for all charts");
    addSwitch("letters", figure.letters, "Mark the charts (a), (b) and so on");
    addSwitch("notes", figure.notes, "Say what the bands are, and what is not drawn; default: on");
    addSwitch("counts", figure.counts, "Say how many runs a group has, as n=; default: on");
    addSwitch("whole-labels", figure.wholeLabels, "List each group, not one param by colour and one by dashes");
    addRepeated(command, "--title", figure.titles, "Once for each chart")->type_name("TEXT");
    addRepeated(command, "--x-label", figure.xLabels, "Once for all charts, or once for each")->type_name("TEXT");
    addRepeated(command, "--y-label", figure.yLabels, "As --x-label")->type_name("TEXT");
    addRepeated(command, "--label", figure.labels, "Rename an entry of the legend")->type_name("LABEL=TEXT");
    addRepeated(command, "--color", figure.colors, "An entry's colour: #0072b2 or a name")->type_name("LABEL=COLOR");
    addRepeated(command, "--dash", figure.dashes, "solid, dashed, dotted, dashdot or long")->type_name("LABEL=DASH");
    command.add_option("--figure", figure.name, "Draw this figure of the workspace again")->type_name("NAME");
    command.add_option("--save-figure", figure.saveAs, "Keep the figure in the workspace, which is made if need be")
        ->type_name("NAME");
}

void addExport(CLI::App& command, Options& options) {
    command.add_option("-o,--output", options.output, "A chart (.png, .svg, .pdf) or its data (.csv, .h5)")
        ->required()
        ->type_name("FILE");
    addRepeated(command, "--metric", options.metrics, "A metric, MODE/METRIC or an expression; several make a grid")
        ->type_name("METRIC")
        ->excludes(command.add_option("--histogram", options.histogram, "A histogram or saved tensor, over steps")
                       ->type_name("NAME"));
    command.add_option("--view", options.view, "Of a histogram; default: ridge")
        ->check(CLI::IsMember({"ridge", "heat", "bands", "step"}))
        ->type_name("");
    command.add_option("--layout", options.layout, "Of CSV; default: long")
        ->check(CLI::IsMember({"long", "wide"}))
        ->type_name("");
    command.add_flag("--overlay", options.overlay, "Draw all the metrics on one chart");
    addChartOptions(command, options);
    addOptional(command, "--width", options.width, "In pixels of the PNG, or at 96 per inch for SVG and PDF")
        ->check(CLI::Range(200, 16000).description(""))
        ->type_name("N");
    addOptional(command, "--height", options.height, "As --width")
        ->check(CLI::Range(150, 16000).description(""))
        ->type_name("N");
    addOptional(command, "--dpi", options.dpi, "Of the PNG; default: 192, or 96 for a small one")
        ->check(CLI::Range(36, 1200).description(""))
        ->type_name("N");
    command.add_flag("--dark", options.dark, "Use the dark theme");
}

}  // namespace

tl::expected<Options, ExitStatus> parseCommandLine(int argc, char** argv) {
    Options options;
    CLI::App program("Shows what happened in machine-learning training runs. Without a command, it opens the window.",
                     "trialview");
    program.set_version_flag("--version", "trialview " TRIALVIEW_VERSION);
    program.require_subcommand(0, 1);
    addInput(program, options);
    program.add_flag("--demo", options.demo, "Open the sample runs");
    program.add_option("--workspace", options.workspace, "Open a saved workspace")->type_name("FILE");

    const auto addCommand = [&](const std::string& name, const std::string& help) -> CLI::App& {
        CLI::App& command = *program.add_subcommand(name, help);
        command.parse_complete_callback([&options, name] { options.command = name; });
        addInput(command, options);
        addFormat(command, options);
        if (name != "value")
            addOptional(command, "--run", options.run, "Only runs whose name has this in it")->type_name("REGEX");
        return command;
    };
    const auto addListing = [&](const std::string& name, const std::string& help) -> CLI::App& {
        CLI::App& command = addCommand(name, help);
        addOptional(command, "--name", options.name, "Only series whose name has this in it")->type_name("REGEX");
        addMode(command, options);
        return command;
    };
    addCommand("runs", "List the runs");
    addListing("summary", "Sum up each scalar series");
    addListing("scalars", "Print every point");
    addListing("tensors", "Print the statistics of every saved tensor");
    addListing("histograms", "List the recorded histograms");
    addCommand("collections", "List the members of each collection");
    addCommand("params", "Print the hyperparameters");
    addCommand("epochs", "Print the metrics of each epoch");
    addCommand("files", "List the files that were looked at, and what each gave");

    CLI::App& check = addCommand("check", "Look for signs that training went wrong; exits 3 if there are any");
    check.add_flag("--notes", options.notes, "Also print mere notes, which do not change the exit status");
    CLI::App& explain = addCommand("explain", "Say where each run went wrong, and what moved first");
    for (CLI::App* command : {&check, &explain}) {
        addRepeated(*command, "--threshold", options.thresholds,
                    "Change a rule's threshold, or turn it off with RULE=off")
            ->type_name("RULE=VALUE");
        command->add_option("--workspace", options.workspace, "Take paths and thresholds from a saved workspace")
            ->type_name("FILE");
    }
    addCommand("diff", "Say how two runs differ: their params, and where their curves part");

    CLI::App& changes = addListing("changes", "Say which saved tensors changed most between two checkpoints or runs");
    addOptional(changes, "--from", options.fromStep, "Default: the first step, or of two runs the first one's last")
        ->type_name("STEP");
    addOptional(changes, "--to", options.toStep, "Default: the last step")->type_name("STEP");

    CLI::App& compare = addCommand("compare", "Print the table of runs, their params and results");
    addRunChoices(compare, options);
    addRepeated(compare, "--metric", options.metrics, "A metric to show; the first gives the best step")
        ->type_name("METRIC");
    compare.add_flag("--all-params", options.allParams, "Also show params that all runs share");
    addOptional(compare, "--columns", options.columns, "Only these, perhaps renamed: 'lr,width,best(val/acc)=Accuracy'")
        ->type_name("LIST");
    addOptional(compare, "--pivot", options.pivot, "The first result by two params: lr,width")
        ->type_name("ROWS,COLUMNS");
    addOptional(compare, "--decimals", options.decimals, "Of results in LaTeX, Markdown and a pivot's table")
        ->check(CLI::Range(0, 9).description(""))
        ->type_name("0..9");

    CLI::App& value = addCommand("value", "Write one tensor as a .npy file");
    addOptional(value, "--name", options.name, "The tensor")->required()->type_name("NAME");
    value.add_option("--step", options.step, "The step within its mode")->required()->type_name("N");
    addMode(value, options);
    addOptional(value, "--worker", options.worker, "Needed if several workers saved it")->type_name("WORKER");
    addOptional(value, "--run", options.run, "Needed if several runs have it")->type_name("RUN");
    value.add_option("-o,--output", options.output, "The .npy file")->required()->type_name("FILE");

    CLI::App& exporting = addCommand("export", "Write a chart or its data");
    addExport(exporting, options);
    addFigure(exporting, options.figure);
    addMode(exporting, options);
    addRunChoices(exporting, options);

    CLI::App& report = addCommand("report", "Write one HTML file with the charts, results, incidents and notes");
    report.add_option("-o,--output", options.output, "The .html file")->required()->type_name("FILE");
    report.add_option("--title", options.title, "Default: the folder's name")->type_name("TEXT");
    addRepeated(report, "--metric", options.metrics, "A metric for the table of runs")->type_name("METRIC");
    addChartOptions(report, options);
    addRunChoices(report, options);

    // PyTorch calls its folder `runs`. A command alone could only be a wrong call.
    if (std::error_code ignored; argc == 2 && argv[1][0] != '-' && std::filesystem::is_directory(argv[1], ignored)) {
        options.paths = {argv[1]};
        return options;
    }
    try {
        program.parse(argc, argv);
        if (!options.command.empty() && options.paths.empty() && options.workspace.empty())
            throw CLI::RequiredError("PATH");
    } catch (const CLI::ParseError& error) {
        return tl::make_unexpected(program.exit(error) == 0 ? ExitStatus::Done : ExitStatus::WrongCall);
    }
    return options;
}

}  // namespace trialview

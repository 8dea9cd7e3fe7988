#pragma once

#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

#include "app/export/table_writer.h"
#include "model/naming/mode.h"

namespace trialview {

enum class ExitStatus : std::uint8_t { Done = 0, Failed = 1, WrongCall = 2, Findings = 3 };

/// What `export` was told about a figure's style. The rest comes from a preset or a saved figure.
struct FigureFlags {
    std::string name, saveAs;
    std::optional<std::string> preset, size, font, legend;
    std::optional<double> fontSize;
    std::optional<std::size_t> rows, columns;
    std::optional<bool> shareX, shareY, letters, notes, counts, wholeLabels;
    std::vector<std::string> titles, xLabels, yLabels, labels, colors, dashes;
};

/// What the command line said.
struct Options {
    std::string command;  ///< Empty for the window.
    std::vector<std::string> paths;
    TableStyle format = TableStyle::Aligned;
    std::vector<std::string> patterns;
    bool checkpoints = false;
    bool demo = false;
    std::string workspace;

    std::optional<std::string> run, name, worker;
    std::optional<Mode> mode;
    std::int64_t step = 0;
    std::optional<std::int64_t> fromStep, toStep;
    std::string output, title;

    std::optional<std::string> where, groupBy, folderPattern, colorBy, labelBy, baseline, spread;
    std::string sort;
    bool descending = false, ascending = false, allParams = false, overSeeds = false, notes = false;
    std::optional<std::size_t> top;
    std::vector<std::string> metrics, derived, higher, lower, thresholds;

    std::optional<std::string> columns, pivot;
    std::optional<int> decimals;

    std::string histogram, view = "ridge", layout = "long";
    std::optional<std::string> xAxis, split, kernel;
    std::optional<double> smoothing;
    bool logX = false, logY = false, ignoreOutliers = false, superseded = false, workersApart = false, dark = false,
         overlay = false;
    bool fullRange = false, logCount = false;
    std::optional<int> width, height, dpi;
    FigureFlags figure;
};

/// On a wrong call, and for `--help` and `--version`, it prints what is due and gives the exit status.
tl::expected<Options, ExitStatus> parseCommandLine(int argc, char** argv);

}  // namespace trialview

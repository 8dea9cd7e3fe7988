#pragma once

#include <filesystem>
#include <set>

#include "model/compare/catalog.h"
#include "model/compare/table_choices.h"
#include "model/dashboard/dashboard.h"
#include "model/health/findings.h"
#include "model/plot/chart_data.h"
#include "model/plot/saved_figure.h"

namespace trialview {

/// Everything that the user has opened and chosen. docs/window.md describes its file.
struct Workspace {
    static constexpr int version = 4;

    std::vector<std::string> sources;
    std::vector<std::string> patterns;
    bool checkpoints = false;

    RunChoices choices;
    RunColors colors;
    Thresholds thresholds;
    double stallSeconds = 300;

    ChartOptions chartOptions;
    std::map<std::string, Dashboard> dashboards;  ///< By name. One that is as it came may be absent.
    std::string dashboardName = "Main";
    std::map<std::string, Zoom> zooms;  ///< By the chart's key.
    std::string search;
    NameSelection selectedNames;

    std::vector<std::string> tableMetrics;
    bool onlyDiffering = true;
    /// Small settings of the views and the window's layout, by key.
    std::map<std::string, std::string> view;
    TableChoices table;
    std::map<std::string, SavedFigure> figures;  ///< By name.

    const Dashboard& dashboard() const;
    Dashboard& editedDashboard() { return dashboards[dashboardName]; }

    bool operator==(const Workspace&) const = default;
};

inline constexpr std::string_view workspaceEnding = ".trialview";

/// For paths that were never opened: only the window's layout, the patterns and the rules.
Workspace freshWorkspace(const Workspace& previous);

/// Changes every path in it: the sources, and the ids of runs.
void mapPaths(Workspace& workspace, const std::function<std::string(const std::string&)>& convert);

/// Paths below the file's folder are stored relative to it, so that a project can move.
Result<void> saveWorkspace(const Workspace& workspace, const std::filesystem::path& file);
Result<Workspace> loadWorkspace(const std::filesystem::path& file);

/// A local path as workspaces and run folders spell it; a remote location stays as it is. It asks the disk.
std::string absoluteSource(const std::string& source);

}  // namespace trialview

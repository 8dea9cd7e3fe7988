#include "app/session/workspace.h"

#include "app/session/workspace_json.h"
#include "readers/storage/remote_storage.h"

namespace trialview {
namespace {

std::string folderOf(const fs::path& file) { return fs::path(absoluteSource("./" / file)).parent_path(); }

}  // namespace

const Dashboard& Workspace::dashboard() const {
    static const Dashboard untouched;
    const auto found = dashboards.find(dashboardName);
    return found != dashboards.end() ? found->second : untouched;
}

void mapPaths(Workspace& workspace, const std::function<std::string(const std::string&)>& convert) {
    const auto mapped = [&](const std::string& path) { return path.empty() ? path : convert(path); };
    const auto mapKeys = [&](auto& map) {
        for (auto& [id, value] : std::exchange(map, {})) map[RunId(mapped(id.text()))] = std::move(value);
    };
    std::ranges::transform(workspace.sources, workspace.sources.begin(), mapped);
    mapKeys(workspace.choices.notes);
    mapKeys(workspace.colors);
    for (auto& [id, note] : workspace.choices.notes) note.predecessor = RunId(mapped(note.predecessor.text()));
    workspace.choices.baseline = mapped(workspace.choices.baseline);
    for (auto& [name, figure] : workspace.figures) {
        mapKeys(figure.choices.notes);
        figure.choices.baseline = mapped(figure.choices.baseline);
    }
}

Workspace freshWorkspace(const Workspace& previous) {
    Workspace fresh{.patterns = previous.patterns,
                    .thresholds = previous.thresholds,
                    .stallSeconds = previous.stallSeconds,
                    .view = previous.view};
    fresh.view.erase("page");
    fresh.choices.directions = previous.choices.directions;

    return fresh;
}

std::string absoluteSource(const std::string& source) {
    std::error_code ignored;
    std::string path = isRemoteLocation(source) ? source : fs::absolute(source, ignored).lexically_normal().string();
    while (path.size() > 1 && path.ends_with('/')) path.pop_back();
    return path;
}

Result<void> saveWorkspace(const Workspace& workspace, const fs::path& file) {
    const std::string folder = folderOf(file);
    Workspace stored = workspace;
    mapPaths(stored, [&](const std::string& path) {
        return path == folder || path.starts_with(folder + "/") ? "." + path.substr(folder.size()) : path;
    });
    return writeWorkspaceFile(stored, file);
}

Result<Workspace> loadWorkspace(const fs::path& file) {
    Result<Workspace> workspace = readWorkspaceFile(file);
    if (!workspace) return workspace;
    const std::string folder = folderOf(file);
    mapPaths(*workspace, [&](const std::string& path) {
        return path.starts_with('.') ? absoluteSource(folder + "/" + path) : path;
    });
    return workspace;
}

}  // namespace trialview

#include "app/session/source_links.h"

#include "readers/storage/remote_storage.h"

namespace trialview {
namespace {

bool liesWithin(const std::string& path, const std::string& folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || folder.ends_with('/') ||
                                        folder.ends_with(':') || contains("/#", path.substr(folder.size(), 1)));
}

Workspace withPrefixes(Workspace workspace, const std::vector<std::pair<std::string, std::string>>& prefixes) {
    mapPaths(workspace, [&](const std::string& path) {
        const auto found =
            std::ranges::find_if(prefixes, [&](const auto& prefix) { return liesWithin(path, prefix.first); });
        return found != prefixes.end() ? found->second + path.substr(found->first.size()) : path;
    });
    return workspace;
}

}  // namespace

std::string realSource(const std::string& source) {
    std::error_code error;
    const std::string real = isRemoteLocation(source) ? source : fs::weakly_canonical(source, error).string();
    return error ? source : real;
}

SourceLinks::SourceLinks(const std::vector<std::string>& sources) : sources_(sources) {
    for (const std::string& source : sources) toReal_.emplace_back(source, realSource(source));
    // The run of a file that is opened by name goes by the file's folder.
    for (const std::string& source : sources) {
        std::error_code ignored;
        const std::size_t slash = source.rfind('/');
        if (slash == 0 || slash == std::string::npos || fs::is_directory(source, ignored)) continue;
        toReal_.emplace_back(source.substr(0, slash), realSource(source.substr(0, slash)));
    }
    for (const auto& [opened, real] : toReal_) toOpened_.emplace_back(real, opened);
}

std::string SourceLinks::identity() const {
    std::set<std::string> real;
    for (std::size_t i = 0; i < sources_.size(); ++i) real.insert(toReal_[i].second);
    return joined({real.begin(), real.end()}, "\n");
}

bool SourceLinks::holds(const RunId& id) const {
    return std::ranges::any_of(toOpened_, [&](const auto& prefix) { return liesWithin(id.text(), prefix.first); });
}

Workspace SourceLinks::real(Workspace workspace) const { return withPrefixes(std::move(workspace), toReal_); }

Workspace SourceLinks::asOpened(Workspace workspace) const {
    workspace = withPrefixes(std::move(workspace), toOpened_);
    workspace.sources = sources_;
    return workspace;
}

}  // namespace trialview

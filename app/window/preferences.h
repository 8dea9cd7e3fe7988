#pragma once

#include <QSettings>

#include "app/session/workspace.h"

namespace trialview {

/// What outlasts a workspace: the theme, recent paths, and the last session.
class Preferences {
public:
    static constexpr int version = 1;

    Preferences();

    bool dark() const { return settings_.value("dark").toBool(); }
    void setDark(bool dark) { settings_.setValue("dark", dark); }

    /// The latest first.
    std::vector<std::string> recent() const;
    void addRecent(const std::string& source);

    /// Empty if there was none. One that cannot be read is kept aside, not overwritten.
    Result<Workspace> lastWorkspace() const;
    Result<void> saveLastWorkspace(const Workspace& workspace) const;

private:
    std::filesystem::path folder_;
    QSettings settings_;
};

/// `workspace` with the sample runs, which lie beside a built program or under an installed one's `share`.
Result<Workspace> withDemo(Workspace workspace);

}  // namespace trialview

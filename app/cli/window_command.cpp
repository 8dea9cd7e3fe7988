#include <QApplication>
#include <QLoggingCategory>

#include "app/cli/commands.h"
#include "app/util/ending_signals.h"
#include "app/window/main_window.h"
#include "readers/formats/console/log_patterns.h"
#include "readers/storage/remote_storage.h"

namespace trialview {
namespace {

Result<OpenedPlace> placeFor(const Options& options) {
    std::vector<std::string> paths = options.paths;
    std::string file = options.workspace;
    if (file.empty() && paths.size() == 1 && paths.front().ends_with(workspaceEnding))
        file = std::exchange(paths, {}).front();
    std::ranges::transform(paths, paths.begin(), absoluteSource);
    if (options.demo) {
        const Result<std::string> demo = demoFolder();
        if (!demo) return tl::make_unexpected(demo.error());
        paths.push_back(*demo);
    }

    const PlaceStore store(configFolder());
    const OpenedPlace last = store.openLast();
    if (file.empty() && paths.empty()) return last;
    Result<OpenedPlace> place =
        file.empty() ? store.openSources(paths, freshWorkspace(last.workspace)) : store.openFile(file);
    if (!place) return place;
    // A workspace that is laid over other paths belongs to those from then on.
    if (!file.empty() && !paths.empty()) {
        place->workspace.sources.clear();
        place = store.addSources(paths, {place->workspace});
    }
    place->problems.insert(place->problems.end(), last.problems.begin(), last.problems.end());
    return place;
}

}  // namespace

void startApplication() {
    static int argc = 1;
    static std::string name = "trialview";
    static std::array<char*, 2> argv{name.data(), nullptr};
    // It lives until the process ends.
    new QApplication(argc, argv.data());
    QApplication::setDesktopFileName("trialview");
}

void startWithoutDisplay() {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* variable : {"QT_QPA_PLATFORMTHEME", "QT_SCALE_FACTOR"}) qunsetenv(variable);
    // Standard error is for problems with the input, not for Qt's remarks about a desktop that is not needed.
    QLoggingCategory::setFilterRules("*.warning=false");
    startApplication();
}

void openWindow(Invocation& invocation) {
    const Options& options = invocation.options();
    for (const std::string& path : options.paths) {
        if (isRemoteLocation(path) || stampOf(path)) continue;
        const std::string cause = systemError();
        const bool mayBeMistyped = &path == &options.paths.front() && std::ranges::all_of(path, isLetter);
        invocation.fail(fmt::format("{}: {}{}", printable(path), cause,
                                    mayBeMistyped ? ", and no such command; `trialview --help` lists them" : ""));
    }
    if (const auto patterns = LogPatterns::compile(options.patterns); !patterns)
        invocation.fail(patterns.error(), ExitStatus::WrongCall);
    if (invocation.status() != ExitStatus::Done) return;
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
        return invocation.fail(
            "there is no display for the window. Commands such as `trialview summary FOLDER` need none; or run "
            "`trialview HOST:FOLDER` on a machine that has one");
    }

    const StoredSettings settings = readSettings();
    Result<OpenedPlace> place = placeFor(options);
    if (!place) return invocation.fail(place.error());
    if (!options.patterns.empty()) place->workspace.patterns = options.patterns;
    place->isAsStored = place->isAsStored && options.patterns.empty() && !options.checkpoints;
    place->workspace.checkpoints = place->workspace.checkpoints || options.checkpoints;

    startApplication();
    const EndingSignals endingSignals;
    MainWindow window(settings);
    window.keeper().take(std::move(*place));
    window.show();
    QApplication::exec();
    window.keeper().keepNow();
}

}  // namespace trialview

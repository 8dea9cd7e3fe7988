#include "app/session/history.h"

#include <QObject>

namespace trialview {
namespace {

struct ChangeKind {
    QString name;
    bool isGradual = false;  ///< It comes in many small steps, from typing or dragging.
};

ChangeKind kindOfChange(const Workspace& a, const Workspace& b) {
    if (a.sources != b.sources) return {QObject::tr("Close")};
    if (a.dashboards != b.dashboards) return {QObject::tr("Dashboard Change")};
    if (a.dashboardName != b.dashboardName) return {QObject::tr("Choice of Dashboard")};
    if (a.figures != b.figures) return {QObject::tr("Change to Figures")};
    if (a.choices.notes != b.choices.notes) return {QObject::tr("Change to Runs")};
    if (a.choices.derived != b.choices.derived) return {QObject::tr("Derived Metrics")};
    if (a.choices.filter != b.choices.filter) return {QObject::tr("Filter"), true};
    if (a.choices != b.choices) return {QObject::tr("Choice of Runs")};
    if (a.selectedNames != b.selectedNames) return {QObject::tr("Choice of Names")};
    if (a.search != b.search) return {QObject::tr("Search"), true};
    if (a.chartOptions.smoothing != b.chartOptions.smoothing) return {QObject::tr("Smoothing"), true};
    if (a.chartOptions != b.chartOptions) return {QObject::tr("Chart Options")};
    return a.zooms != b.zooms ? ChangeKind{QObject::tr("Zoom"), true} : ChangeKind{QObject::tr("Settings")};
}

Workspace contentOf(Workspace workspace) {
    workspace.view.clear();
    workspace.colors.clear();
    return workspace;
}

}  // namespace

void History::record(const Workspace& before, const Workspace& now) {
    constexpr std::size_t mostSteps = 500;
    constexpr qint64 pause = 1000;
    Workspace state = contentOf(before);
    if (state == contentOf(now)) return;
    const ChangeKind kind = kindOfChange(before, now);
    const bool goesOn =
        kind.isGradual && kind.name == undoName() && sinceLast_.isValid() && sinceLast_.elapsed() < pause;
    sinceLast_.start();
    future_.clear();
    if (!goesOn) past_.push_back({kind.name, std::move(state)});
    if (past_.size() > mostSteps) past_.pop_front();
}

Workspace History::step(const Workspace& now, std::deque<Entry>& from, std::deque<Entry>& to) {
    Entry entry = std::move(from.back());
    from.pop_back();
    to.push_back({entry.name, contentOf(now)});
    sinceLast_.invalidate();
    entry.state.view = now.view;
    entry.state.colors = now.colors;
    return std::move(entry.state);
}

}  // namespace trialview

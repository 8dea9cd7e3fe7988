#include "app/window/figures_menu.h"

#include "app/charts/line_plot.h"
#include "app/export/export_dialog.h"
#include "app/util/qt_text.h"
#include "app/views/common/form_dialog.h"

namespace trialview {

FiguresMenu::FiguresMenu(QWidget* window, Session& session) : QMenu(tr("Fi&gures"), window), session_(session) {
    setObjectName("figures");
    connect(this, &QMenu::aboutToShow, this, &FiguresMenu::fill);
}

void FiguresMenu::fill() {
    clear();
    const std::map<std::string, SavedFigure>& figures = session_.workspace().figures;
    if (figures.empty()) return addAction(tr("None yet: keep one in the Export dialog"))->setEnabled(false);
    for (const auto& entry : figures)
        addAction(menuText(entry.first), this, [this, name = entry.first] { open(name); });
    addSeparator();
    QMenu* removing = addMenu(tr("&Remove"));
    for (const auto& entry : figures) {
        removing->addAction(menuText(entry.first), this, [this, name = entry.first] {
            session_.change([&](Workspace& workspace) { workspace.figures.erase(name); });
        });
    }
}

void FiguresMenu::open(const std::string& name) {
    const auto requestOf =
        [name, figure = session_.workspace().figures.at(name), notes = session_.workspace().choices.notes,
         runs = session_.selection()->given, context = session_.context(),
         statistics = session_.statistics()](const std::stop_token& /*stop*/) -> Result<ExportRequest> {
        const auto selection = std::make_shared<const Selection>(selectRuns(runs, figure.choicesWith(notes), context));
        if (!selection->problems.empty()) return failure("{}", selection->problems.front().error.message);
        const auto inputs = std::make_shared<const ChartInputs>(ChartInputs{selection, statistics, figure.options});
        const std::vector<ChartSpec> panels = figure.panelsFor(*selection);
        if (panels.empty()) return failure("none of its runs is there");
        ExportRequest request{
            {}, [](const std::string& /*key*/, const Plot& /*plot*/) { return Zoom{}; }, qt(name), 0, figure};
        for (std::size_t i = 0; i < std::min(panels.size(), mostChartsInFigure); ++i)
            request.tiles.push_back(scalarTile(panels[i], inputs));
        request.leftOut = panels.size() - request.tiles.size();
        return request;
    };
    selecting_.run(requestOf, [this](Result<ExportRequest> request) {
        request
            ? openExportDialog(parentWidget(), session_, std::move(*request))
            : showMessage(parentWidget(), tr("Figure"), tr("It cannot be drawn: %1.").arg(oneLine(request.error())));
    });
}

}  // namespace trialview

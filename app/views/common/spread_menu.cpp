#include "app/views/common/spread_menu.h"

#include <QActionGroup>

#include "app/session/session.h"

namespace trialview {

void addSpreadMenu(QMenu& parent, Session& session) {
    QMenu* menu = parent.addMenu(QObject::tr("Spread of &Groups"));
    auto* group = new QActionGroup(menu);
    for (const QString& text : {QObject::tr("Standard Deviation"), QObject::tr("Min to Max"),
                                QObject::tr("Standard Error"), QObject::tr("95% Interval")}) {
        const auto kind = static_cast<SpreadKind>(group->actions().size());
        const auto choose = [&session, kind] { session.change([&](Workspace& w) { w.chartOptions.spread = kind; }); };
        group->addAction(menu->addAction(text, menu, choose))->setCheckable(true);
    }
    QObject::connect(menu, &QMenu::aboutToShow, menu, [group, &session] {
        group->actions().at(static_cast<int>(session.workspace().chartOptions.spread))->setChecked(true);
    });
}

}  // namespace trialview

#include "app/window/load_status.h"

#include <QHBoxLayout>

#include "app/session/trial_source.h"
#include "app/util/qt_text.h"

namespace trialview {

LoadStatus::LoadStatus(Session& session) : session_(session) {
    text_->setObjectName("loadStatus");
    pause_->setObjectName("pause");
    pause_->setAutoRaise(true);
    bar_->setFixedSize(140, 12);
    bar_->setTextVisible(false);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 0, 0);
    row->addWidget(text_);
    row->addWidget(bar_);
    row->addWidget(pause_);
    connect(pause_, &QToolButton::clicked, this, [this] {
        if (offersReconnect()) return session_.reloadNow();
        session_.setPaused(!session_.paused());
    });
    connect(&session, &Session::sourceChanged, this, &LoadStatus::showState);
    showState();
}

bool LoadStatus::offersReconnect() const {
    const SourceState& source = session_.source();
    return source.hasRemote && source.fetchFailed && !source.fetching && !source.prompt && !session_.paused();
}

void LoadStatus::showState() {
    const SourceState& source = session_.source();
    const bool loading = !source.progress.complete || source.fetching;
    const auto [done, total] = source.fetching ? std::pair(source.fetching->doneBytes, source.fetching->totalBytes)
                                               : std::pair(source.progress.doneBytes, source.progress.totalBytes);
    const QString amount = total == 0 ? ""
                                      : tr(" %1 of %2")
                                            .arg(locale().formattedDataSize(static_cast<qint64>(done), 0),
                                                 locale().formattedDataSize(static_cast<qint64>(total), 0));
    const std::size_t points = session_.pointCount();
    const auto [state, action] = [&]() -> std::pair<QString, QString> {
        if (session_.paused())
            return {loading ? tr("Stopped after%1: not everything is shown").arg(amount) : tr("Paused"), tr("Resume")};
        if (source.prompt) return {tr("Logging in"), tr("Cancel")};
        if (offersReconnect()) return {tr("Cannot fetch: new data is not shown"), tr("Reconnect")};
        if (source.fetching) return {tr("Fetching%1").arg(amount), tr("Cancel")};
        if (loading) return {tr("Loading%1").arg(amount), tr("Cancel")};
        return {source.polling ? tr("Watching by polling") : tr("Watching"), tr("Pause")};
    }();
    text_->setText(session_.workspace().sources.empty()
                       ? ""
                       : (points > 0 ? qt(counted(points, "point")) + " \u00b7 " : "") + state);
    bar_->setVisible(loading && !session_.paused());
    bar_->setMaximum(total == 0 ? 0 : 1000);
    bar_->setValue(total == 0 ? 0 : static_cast<int>(static_cast<double>(done) / static_cast<double>(total) * 1000));
    pause_->setVisible(!session_.workspace().sources.empty());
    pause_->setText(action);
}

}  // namespace trialview

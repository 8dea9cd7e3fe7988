#pragma once

#include <QObject>
#include <QTimer>
#include <set>

#include "app/session/latest_job.h"
#include "model/compare/selection.h"
#include "model/health/findings.h"

namespace trialview {

/// Keeps the findings of all runs up to date in the background, and tells of new trouble once.
class HealthMonitor : public QObject {
    Q_OBJECT

public:
    using Findings = std::map<std::string, std::vector<Finding>>;

    explicit HealthMonitor(std::shared_ptr<StatisticsCache> statistics);

    /// What is found in runs that are not `growing` was there before, and raises no alarm.
    void update(std::shared_ptr<const Selection> selection, const Thresholds& thresholds,
                const std::set<std::string>& growing);
    void reset();

    /// By folder.
    const Findings& findings() const { return findings_; }
    bool busy() const { return delay_.isActive(); }

signals:
    void changed();
    void alarm(const QString& title, const QString& text);

private:
    struct Checked {
        RunPtr run;
        std::vector<Finding> evidence;
    };
    /// Scalars are checked apart from tensors, whose reading can take minutes.
    struct Pass {
        LatestJob job;
        std::map<std::string, Checked> byFolder;
    };

    void start(Pass& pass, bool tensors);
    void merge(const Pass& pass, const std::set<std::string>& growing);
    void raise(const ChosenRun& run, const std::string& kind, const std::string& text, bool silently);

    std::shared_ptr<StatisticsCache> statistics_;
    std::shared_ptr<const Selection> selection_;
    Thresholds thresholds_;
    std::set<std::string> growing_;
    Pass scalars_, tensors_;
    Findings findings_;
    std::set<std::pair<std::string, std::string>> told_;
    QTimer delay_;
};

}  // namespace trialview

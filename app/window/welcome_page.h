#pragma once

#include <QLabel>
#include <QVBoxLayout>

namespace trialview {

/// What the window shows while it has no runs: how to open some, or why there are none.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    /// Each action gets a button.
    explicit WelcomePage(const QList<QAction*>& actions);

    /// Empty for the greeting.
    void setState(const QString& heading, const QString& text);
    void setRecent(const std::vector<std::string>& sources);

signals:
    void recentChosen(const std::string& source);

private:
    QLabel *heading_ = new QLabel, *text_ = new QLabel;
    QVBoxLayout* recent_ = new QVBoxLayout;
};

}  // namespace trialview

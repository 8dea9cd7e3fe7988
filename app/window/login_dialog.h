#pragma once

#include <QDialog>

#include "app/session/session.h"
#include "readers/storage/login_prompt.h"

namespace trialview {

/// Shows what ssh asks while it logs in, for as long as it waits.
class LoginDialog : public QDialog {
    Q_OBJECT

public:
    /// From now on, each prompt of the session gets a dialog over the window.
    static void answerFor(Session& session, QWidget* window);

private:
    LoginDialog(const std::shared_ptr<LoginPrompt>& prompt, QWidget* window);
};

}  // namespace trialview

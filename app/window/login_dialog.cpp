#include "app/window/login_dialog.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/session/trial_source.h"
#include "app/util/qt_text.h"

namespace trialview {

void LoginDialog::answerFor(Session& session, QWidget* window) {
    connect(&session, &Session::sourceChanged, window,
            [&session, window, shown = std::shared_ptr<LoginPrompt>(), dialog = QPointer<QDialog>()]() mutable {
                if (shown == session.source().prompt) return;
                shown = session.source().prompt;
                delete dialog;
                if (!shown) return;
                dialog = new LoginDialog(shown, window);
                dialog->open();
            });
}

LoginDialog::LoginDialog(const std::shared_ptr<LoginPrompt>& prompt, QWidget* window) : QDialog(window) {
    using Kind = LoginPrompt::Kind;
    setWindowTitle(tr("Log in to %1").arg(oneLine(prompt->host)));
    auto* column = new QVBoxLayout(this);
    auto* heading = new QLabel(windowTitle());
    heading->setTextFormat(Qt::PlainText);
    QFont bold = heading->font();
    bold.setBold(true);
    heading->setFont(bold);
    auto* question = new QLabel(qt(validUtf8(prompt->text)));
    question->setObjectName("question");
    question->setTextFormat(Qt::PlainText);
    question->setTextInteractionFlags(Qt::TextSelectableByMouse);
    question->setWordWrap(true);
    // A key's fingerprint stays on one line.
    question->setMinimumWidth(fontMetrics().averageCharWidth() * (prompt->kind == Kind::YesOrNo ? 75 : 55));
    auto* field = new QLineEdit;
    field->setEchoMode(QLineEdit::Password);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    for (QWidget* part : std::initializer_list<QWidget*>{heading, question, field, buttons}) column->addWidget(part);
    field->setVisible(prompt->kind == Kind::Secret);
    if (prompt->kind == Kind::Secret) {
        buttons->addButton(tr("Log In"), QDialogButtonBox::AcceptRole)->setDefault(true);
        field->setFocus();
    } else if (prompt->kind == Kind::YesOrNo) {
        // A stray Enter must not trust a host.
        buttons->addButton(QDialogButtonBox::Yes)->setAutoDefault(false);
        buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    }
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::finished, this, [prompt, field](int result) {
        prompt->answer({result != Accepted, prompt->kind == Kind::Secret ? field->text().toStdString() : "yes"});
    });
}

}  // namespace trialview

#pragma once

#include "readers/storage/input_file.h"
#include "readers/storage/login_prompt.h"

namespace trialview {

/// For a prompt, ssh runs this program again, which passes it to the first over a socket in a private folder.
class AskpassServer {
public:
    struct Question {
        std::string text;
        LoginPrompt::Kind kind = LoginPrompt::Kind::Secret;
    };

    AskpassServer() = default;
    AskpassServer(const AskpassServer&) = delete;
    AskpassServer& operator=(const AskpassServer&) = delete;
    ~AskpassServer();

    /// Returns the environment variables that lead ssh here.
    Result<std::vector<std::string>> listen();
    /// Does not wait.
    std::optional<Question> nextQuestion();
    /// False once the question is answered, or ssh has withdrawn it.
    bool isAsking() const;
    void answer(const std::string& text);

private:
    fs::path folder_;
    Descriptor listener_, asker_;
};

/// If ssh started this process for a prompt, does that job and returns the exit status.
std::optional<int> runAskpassIfAsked(int argc, char** argv);

}  // namespace trialview

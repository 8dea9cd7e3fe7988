#include "readers/storage/ssh/askpass.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "model/util/text.h"
#include "readers/storage/linux_calls.h"

namespace trialview {
namespace {

constexpr const char* askpassSocketVariable = "TRIALVIEW_ASKPASS_SOCKET";

/// A socket that keeps messages apart, after `bind` or `connect` to the path.
Descriptor socketAt(const std::string& path, decltype(&::connect) attach) {
    sockaddr_un address{.sun_family = AF_UNIX};
    Descriptor socket(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    errno = ENAMETOOLONG;
    if (path.copy(address.sun_path, sizeof address.sun_path - 1) < path.size() ||
        attach(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        return {};
    return socket;
}

bool hasInput(const Descriptor& socket, int milliseconds) {
    pollfd waiting{socket.number(), POLLIN, 0};
    return ::poll(&waiting, 1, milliseconds) > 0;
}

/// Empty once the other side has gone.
std::string receiveMessage(const Descriptor& socket) {
    std::string message(1 << 14, '\0');
    const ssize_t got = ::recv(socket.number(), message.data(), message.size(), 0);
    message.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
    return message;
}

void sendMessage(const Descriptor& socket, const std::string& message) {
    ::send(socket.number(), message.data(), message.size(), MSG_NOSIGNAL);
}

}  // namespace

AskpassServer::~AskpassServer() {
    std::error_code ignored;
    if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

Result<std::vector<std::string>> AskpassServer::listen() {
    // Not under TMPDIR, which is often too long for a socket's path, or on a disk that has no sockets.
    std::string folder = "/tmp/trialview-XXXXXX";
    if (::mkdtemp(folder.data()) != nullptr) {
        folder_ = folder;
        listener_ = socketAt(folder_ / "askpass", ::bind);
    }
    if (!listener_.valid() || ::listen(listener_.number(), 4) != 0)
        return failure("cannot make a socket in /tmp for the prompts of ssh: {}", systemError());
    std::vector<std::string> variables{"SSH_ASKPASS=" + ownProgram().string(), "SSH_ASKPASS_REQUIRE=force",
                                       fmt::format("{}={}/askpass", askpassSocketVariable, folder)};
    // Before 8.4, ssh uses the program only where it sees an X display.
    if (std::getenv("DISPLAY") == nullptr) variables.emplace_back("DISPLAY=none");
    return variables;
}

std::optional<AskpassServer::Question> AskpassServer::nextQuestion() {
    if (!hasInput(listener_, 0)) return std::nullopt;
    asker_ = Descriptor(::accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC));
    const std::string message = hasInput(asker_, 2000) ? receiveMessage(asker_) : "";
    if (message.empty()) return std::nullopt;
    const std::string hint = message.substr(0, message.find('\n'));
    Question question{message.substr(message.find('\n') + 1)};
    if (hint == "none") {
        question.kind = LoginPrompt::Kind::Notice;
    } else if (hint == "confirm" || contains(question.text, "(yes/no")) {
        question.kind = LoginPrompt::Kind::YesOrNo;
    }
    return question;
}

bool AskpassServer::isAsking() const { return asker_.valid() && !hasInput(asker_, 0); }

void AskpassServer::answer(const std::string& text) {
    sendMessage(asker_, text + "\n");
    asker_ = {};
}

std::optional<int> runAskpassIfAsked(int argc, char** argv) {
    const char* path = std::getenv(askpassSocketVariable);
    if (path == nullptr || argc != 2) return std::nullopt;
    const Descriptor socket = socketAt(path, ::connect);
    const char* hint = std::getenv("SSH_ASKPASS_PROMPT");
    sendMessage(socket, fmt::format("{}\n{}", hint != nullptr ? hint : "", argv[1]));
    const std::string answer = receiveMessage(socket);
    return !answer.empty() && Descriptor(STDOUT_FILENO).writeAll(answer) ? 0 : 1;
}

}  // namespace trialview

#include "readers/storage/ssh/ssh_login.h"

#include "model/util/text.h"
#include "readers/storage/linux_calls.h"
#include "readers/storage/ssh/askpass.h"
#include "readers/storage/ssh/sftp_packet.h"

namespace trialview {
namespace {

/// For a host that has turned the subsystem off. It suits any login shell.
constexpr std::string_view sftpServerCommand =
    "exec sh -c 'for d in /usr/lib/openssh /usr/libexec/openssh /usr/libexec/ssh /usr/lib/ssh /usr/libexec; do "
    "test -x $d/sftp-server && exec $d/sftp-server; done; echo This host has no SFTP server. >&2'";

/// The last lines that a file has from `offset` on, which is moved to its end.
std::string lastLinesOf(const Descriptor& file, std::uint64_t& offset, std::size_t most, std::string_view separator) {
    std::string text(1 << 16, '\0');
    const ssize_t got = ::pread(file.number(), text.data(), text.size(), static_cast<off_t>(offset));
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
    offset += text.size();
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
        if (!trimmed(line).empty()) lines.emplace_back(trimmed(line));
    }
    if (lines.size() > most) lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(most));
    return joined(lines, separator);
}

/// Whether the server's first packet is whole. A shell's start-up files may have printed anything before it.
bool endsInVersionPacket(std::string_view received) {
    const std::size_t type = received.find(sftpPacket(SftpType::Version, sftpVersion, {}).substr(4), 4);
    return type != std::string_view::npos &&
           SftpFields(received.substr(type - 4)).number<std::uint32_t>() <= received.size() - type;
}

/// One run of ssh, until the server greets or the login fails.
class LoginAttempt {
public:
    LoginAttempt(const std::string& destination, const FetchRequest& request, bool& prompted)
        : destination_(destination), request_(request), prompted_(prompted) {}
    LoginAttempt(const LoginAttempt&) = delete;
    LoginAttempt& operator=(const LoginAttempt&) = delete;
    ~LoginAttempt() { show(nullptr); }

    Result<SshConnection> run(bool asSubsystem) {
        return start(asSubsystem).and_then([this] { return awaitGreeting(); }).map([this] {
            return std::move(connection_);
        });
    }

private:
    Result<void> start(bool asSubsystem) {
        ChildProcess::Setup setup;
        int errors = STDERR_FILENO;
        if (request_.onPrompt) {
            auto variables = askpass_.listen();
            if (!variables) return tl::make_unexpected(variables.error());
            setup.variables = std::move(*variables);
            setup.detached = true;
        }
        // On a terminal, what ssh says belongs with its prompts.
        if (request_.onPrompt || ::isatty(STDERR_FILENO) == 0) {
            connection_.errors = memoryFile();
            errors = connection_.errors.number();
        }
        // The user's configuration decides all but what suits only a shell.
        std::vector<std::string> arguments{"ssh",
                                           "-T",
                                           "-x",
                                           "-a",
                                           "-oClearAllForwardings=yes",
                                           "-oRemoteCommand=none",
                                           "-oPermitLocalCommand=no",
                                           "-oServerAliveInterval=15"};
        if (asSubsystem) arguments.emplace_back("-s");
        arguments.insert(arguments.end(), {"--", destination_, std::string(asSubsystem ? "sftp" : sftpServerCommand)});
        auto process = ChildProcess::start(arguments, errors, setup);
        if (!process) return failure("cannot run ssh: {}", process.error());
        connection_.process = std::move(*process);
        connection_.process->send(sftpPacket(SftpType::Init, sftpVersion, {}));
        return {};
    }

    Result<void> awaitGreeting() {
        constexpr std::size_t mostChatter = 1 << 20;
        std::string received, buffer(4096, '\0');
        while (!endsInVersionPacket(received)) {
            const auto soon = std::chrono::steady_clock::now() + std::chrono::milliseconds(10);
            const auto got = connection_.process->receive(buffer, soon, request_.stop);
            if (request_.stop.stop_requested()) return failure("cancelled");
            if (got == 0U) return tl::make_unexpected(connection_.lastWords());
            if (received.size() > mostChatter) return failure("{} does not answer in SFTP", destination_);
            received.append(buffer, 0, got.value_or(0));
            if (Result<void> passed = request_.onPrompt ? passOnPrompts() : Result<void>(); !passed) return passed;
        }
        return {};
    }

    Result<void> passOnPrompts() {
        if (const auto reply = prompt_ ? prompt_->takeReply() : std::nullopt) {
            if (reply->refused) return failure("the login was cancelled. Reconnect to try again");
            askpass_.answer(reply->text);
        }
        if (!askpass_.isAsking()) show(nullptr);
        if (const auto question = askpass_.nextQuestion()) {
            prompted_ = true;
            if (request_.isRepeat) return failure("ssh needs you to log in. Reconnect to do that");
            constexpr std::size_t mostLines = 12;
            const std::string said = lastLinesOf(connection_.errors, errorsShown_, mostLines, "\n");
            const std::string text = said + (said.empty() ? "" : "\n\n") + std::string(trimmed(question->text));
            show(std::make_shared<LoginPrompt>(destination_, text, question->kind));
        }
        return {};
    }

    void show(const std::shared_ptr<LoginPrompt>& prompt) {
        if (std::exchange(prompt_, prompt) != prompt) request_.onPrompt(prompt);
    }

    const std::string& destination_;
    const FetchRequest& request_;
    bool& prompted_;
    std::shared_ptr<LoginPrompt> prompt_;
    std::uint64_t errorsShown_ = 0;
    AskpassServer askpass_;
    /// Goes before the server. If ssh saw its prompt fail, it would try an empty password, which can lock an account.
    SshConnection connection_;
};

}  // namespace

std::string SshConnection::lastWords() const {
    std::uint64_t offset = 0;
    const std::string words = lastLinesOf(errors, offset, 3, " ");
    if (words.empty()) return "ssh has ended";
    return words.starts_with("ssh: ") ? words : "ssh: " + words;
}

Result<SshConnection> logInWithSsh(const std::string& destination, const FetchRequest& request, bool& prompted) {
    Result<SshConnection> connection = LoginAttempt(destination, request, prompted).run(true);
    if (connection || !contains(connection.error(), "subsystem request failed")) return connection;
    return LoginAttempt(destination, request, prompted).run(false);
}

}  // namespace trialview

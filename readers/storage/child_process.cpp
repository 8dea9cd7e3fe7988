#include "readers/storage/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace trialview {

namespace {

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

std::vector<std::string> environmentWith(const std::vector<std::string>& variables) {
    std::vector<std::string> all = variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view own = *entry, name = own.substr(0, own.find('=') + 1);
        if (std::ranges::none_of(variables, [&](const std::string& given) { return given.starts_with(name); }))
            all.emplace_back(own);
    }
    return all;
}

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const std::vector<std::string>& arguments, int errors) {
    return start(arguments, errors, {});
}

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const std::vector<std::string>& arguments, int errors,
                                                          const Setup& setup) {
    // A socket, since a write to the pipe of a child that crashed would raise SIGPIPE here.
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return failure("{}", systemError());
    auto child = std::make_unique<ChildProcess>();
    child->socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.number(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs.number(), STDOUT_FILENO);
    if (errors == Errors::Discard) {
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    } else {
        posix_spawn_file_actions_adddup2(&actions, errors == Errors::WithOutput ? theirs.number() : errors,
                                         STDERR_FILENO);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (setup.detached) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    std::vector<std::string> words = arguments, variables = environmentWith(setup.variables);
    pid_t id = -1;
    const int error = ::posix_spawnp(&id, words.front().c_str(), &actions, &attributes, pointersTo(words).data(),
                                     pointersTo(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) return failure("{}", std::generic_category().message(error));
    child->id_ = id;
    child->detached_ = setup.detached;
    return child;
}

ChildProcess::~ChildProcess() {
    if (id_ < 0) return;
    ::kill(detached_ ? -id_ : id_, SIGKILL);
    finish();
}

bool ChildProcess::send(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
}

void ChildProcess::closeInput() const { ::shutdown(socket_.number(), SHUT_WR); }

std::optional<std::size_t> ChildProcess::receive(std::span<char> out, Deadline deadline,
                                                 const std::stop_token& stop) const {
    constexpr int millisecondsBetweenStopChecks = 50;
    while (!stop.stop_requested() && std::chrono::steady_clock::now() < deadline) {
        pollfd waiting{socket_.number(), POLLIN, 0};
        if (::poll(&waiting, 1, millisecondsBetweenStopChecks) <= 0) continue;
        const ssize_t got = ::read(socket_.number(), out.data(), out.size());
        if (got >= 0 || errno != EINTR) return static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
    return std::nullopt;
}

int ChildProcess::finish() {
    int status = 0;
    while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace trialview

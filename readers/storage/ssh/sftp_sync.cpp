#include "readers/storage/ssh/sftp_sync.h"

#include <thread>

#include "model/util/text.h"
#include "readers/storage/ssh/sftp_download.h"

namespace trialview {
namespace {

struct SshSession {
    std::mutex inUse;
    std::unique_ptr<SftpChannel> channel;
    /// Why only the user may start the next login: each try could ring their phone, or count against their account.
    std::string leftToUser;

    Result<void> logIn(const std::string& destination, const FetchRequest& request) {
        channel.reset();
        if (request.isRepeat && !leftToUser.empty()) return tl::make_unexpected(leftToUser);
        bool prompted = false;
        Result<SshConnection> connection = logInWithSsh(destination, request, prompted);
        const std::string cause =
            connection ? "the connection was lost. Reconnect to log in again" : connection.error();
        leftToUser = prompted || contains(cause, "Permission denied") ? cause : "";
        if (!connection) return tl::make_unexpected(cause);
        channel = std::make_unique<SftpChannel>(std::move(*connection));
        return {};
    }
};

struct SshSessions {
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<SshSession>> byDestination;
};

SshSessions& sshSessions() {
    static SshSessions sessions;
    return sessions;
}

std::shared_ptr<SshSession> sessionWith(const std::string& destination) {
    const std::scoped_lock lock(sshSessions().mutex);
    std::shared_ptr<SshSession>& session = sshSessions().byDestination[destination];
    if (!session) session = std::make_shared<SshSession>();
    return session;
}

}  // namespace

SshLocation sshLocationOf(const std::string& text) {
    const std::size_t bracket = text.find('[') < text.find(':') ? text.find("]:") : std::string::npos;
    const std::size_t colon = bracket == std::string::npos ? text.find(':') : bracket + 1;
    SshLocation location{text.substr(0, colon), text.substr(colon + 1)};
    std::erase_if(location.destination, [](char c) { return c == '[' || c == ']'; });
    if (location.path.empty() || location.path == "~" || location.path.starts_with("~/"))
        location.path.replace(0, 1, ".");
    return location;
}

Result<std::size_t> SftpSync::pass(const Staging& staging, const FetchRequest& request,
                                   std::vector<Diagnostic>& unreadable) {
    const std::shared_ptr<SshSession> session = sessionWith(location_.destination);
    std::unique_lock lock(session->inUse, std::defer_lock);
    for (; !lock.try_lock(); std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
        if (request.stop.stop_requested()) return failure("cancelled");
    }
    const auto walk = [&] { return walkOverSftp(*session->channel, location_.path, filter_, request.stop); };
    const auto isConnected = [&] { return session->channel && !session->channel->isBroken(); };
    Result<RemoteTree> tree;
    if (isConnected()) tree = walk();
    // That a connection has dropped since the last pass shows only when it is used.
    if (!isConnected()) tree = session->logIn(location_.destination, request).and_then(walk);
    if (!tree) return tl::make_unexpected(tree.error());

    std::error_code ignored;
    fs::remove_all(staging.incoming(), ignored);  // Where rclone once filled this mirror, it kept a link to each file.
    fs::create_directory(staging.incoming(), ignored);
    Result<std::size_t> files = downloadOverSftp(*session->channel, *tree, staging, request);
    unreadable = std::move(tree->unreadable);
    return files;
}

void closeSshSessions() {
    const std::scoped_lock lock(sshSessions().mutex);
    sshSessions().byDestination.clear();
}

}  // namespace trialview

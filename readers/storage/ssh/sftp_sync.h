#pragma once

#include "readers/storage/remote_sync.h"

namespace trialview {

struct SshLocation {
    std::string destination;  ///< As ssh takes it.
    std::string path;         ///< Absolute, or from the home folder.

    bool operator==(const SshLocation&) const = default;
};

/// Of `[USER@]HOST:PATH`, where an IPv6 address stands in brackets.
SshLocation sshLocationOf(const std::string& text);

/// Copies from an SSH host. All locations on one host share one login, which lasts until the program ends.
class SftpSync : public RemoteSync {
public:
    SftpSync(SshLocation location, const FileFilter& filter) : location_(std::move(location)), filter_(filter) {}

    Result<std::size_t> pass(const Staging& staging, const FetchRequest& request,
                             std::vector<Diagnostic>& unreadable) override;

private:
    SshLocation location_;
    const FileFilter& filter_;
};

/// Logs out of every host.
void closeSshSessions();

}  // namespace trialview

#pragma once

#include "tests/support/loopback_remote.h"

namespace trialview::testing {

/// Two real sshd on 127.0.0.1. To ssh, `node` lies behind the jump host `gate`, and its key is known only under an
/// alias in the global file. Both show the folder `served` under its own path.
class LoopbackCluster : public LoopbackRemote {
public:
    /// Why there can be none on this machine; empty if there can.
    static std::string obstacle();

    /// `nodeSettings` are lines for the second server.
    Result<void> start(const std::string& nodeSettings = "Subsystem sftp internal-sftp\n");
    /// These lines come before, and so win over, the rest of the user's configuration.
    void setOptions(const std::string& lines);
    void protectKeyWith(const std::string& passphrase) const;
    /// As when the network drops.
    void dropConnections() const;

    std::string at(std::string_view path) const { return "node:" + served().path(path).string(); }
    /// How often this has stood in the second server's log.
    std::size_t timesLogged(std::string_view words) const;

private:
    /// Returns its port.
    Result<int> startServer(const std::string& name, const std::string& settings);

    std::vector<std::unique_ptr<ChildProcess>> servers_;
    std::string hosts_;
};

}  // namespace trialview::testing

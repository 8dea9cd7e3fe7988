#pragma once

#include "readers/storage/child_process.h"
#include "tests/support/environment.h"
#include "tests/support/scratch_folder.h"

namespace trialview::testing {

/// A folder behind `rclone serve` on 127.0.0.1, with a home, a cache and an rclone configuration of the test's own.
class LoopbackRemote {
public:
    LoopbackRemote();
    LoopbackRemote(const LoopbackRemote&) = delete;
    LoopbackRemote& operator=(const LoopbackRemote&) = delete;
    ~LoopbackRemote();

    /// `webdav` becomes the remote `lab`, `sftp` the SSH host `cluster`, and `s3` the endpoint of `s3://`.
    Result<void> serve(const std::string& protocol);
    void stopServer() {
        server_.reset();
        relay_.reset();
    }
    /// Makes `ssh` read this configuration, and no other, and note its process in `ssh.pid`.
    void configureSsh(const std::string& text);
    /// Of S3, since the last call: for each, the bytes that it cost, its method, its path and its credential.
    std::vector<std::string> takeRequests() const;

    /// Its top folders are the buckets of S3.
    const ScratchFolder& served() const { return served_; }
    const ScratchFolder& home() const { return home_; }
    /// How a user names a path in `served`.
    std::string location(std::string_view path) const { return prefix_ + std::string(path); }

private:
    /// Returns the port.
    Result<std::string> start(std::vector<std::string> arguments);
    Result<void> serveSftp();
    Result<void> serveS3();

    ScratchFolder served_, home_;
    Environment environment_;
    std::unique_ptr<ChildProcess> server_, relay_;
    std::string prefix_;
};

/// An rclone that has `serve s3`: the one that `TRIALVIEW_S3_SERVER` names, else the usual one. Empty if neither has.
std::string rcloneWithS3Server();

}  // namespace trialview::testing

#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "readers/storage/ssh/sftp_packet.h"
#include "readers/storage/ssh/ssh_login.h"

namespace trialview {

struct SftpReply {
    SftpType type;
    SftpFields fields;

    /// Whether it says that a file or folder has no more.
    bool isEnd() const;
    /// Why the request did not get the reply that it wanted.
    std::string error() const;
};

/// Keeps many SFTP requests under way at once, so that a distant host's delay is paid by the round and not by the file.
class SftpChannel {
public:
    using OnReply = std::function<void(SftpReply)>;

    explicit SftpChannel(SshConnection connection) : connection_(std::move(connection)) {}

    /// `start` is called once there is room. Its requests, and those that their replies lead to, never wait.
    void schedule(std::function<void()> start) { waiting_.push_back(std::move(start)); }
    void request(SftpType type, std::string_view fields, OnReply onReply);
    void close(const std::string& handle);

    /// Works until nothing is left. After a stop, all work is dropped and the channel can still be used.
    Result<void> run(const std::stop_token& stop);
    bool isBroken() const { return isBroken_; }

private:
    Result<void> exchange(const std::stop_token& stop);
    /// False if the server sent something that is no packet.
    bool dispatchReplies();

    SshConnection connection_;
    std::deque<std::function<void()>> waiting_;
    std::unordered_map<std::uint32_t, OnReply> pending_;
    std::set<std::string> handles_;
    std::string outgoing_, incoming_;
    std::uint32_t nextId_ = 0;
    bool isBroken_ = false;
};

}  // namespace trialview

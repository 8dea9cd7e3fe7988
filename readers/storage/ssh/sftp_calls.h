#pragma once

#include "readers/storage/growing_copy.h"
#include "readers/storage/ssh/sftp_channel.h"

namespace trialview {

struct SftpEntry {
    std::string name;
    std::uint64_t size = 0;
    std::int64_t modifiedNanos = 0;
    bool isFile = false, isFolder = false, isLink = false;
};

// Each of these only schedules its work, which `SftpChannel::run` does.

/// Follows links, and names the entry by its real, absolute path.
void sftpResolve(SftpChannel& channel, const std::string& path, std::function<void(const Result<SftpEntry>&)> onEnd);

/// Only names that can be a file's: without `.`, `..` or a `/`.
void sftpList(SftpChannel& channel, const std::string& path,
              std::function<void(const Result<std::vector<SftpEntry>>&)> onEnd);

struct SftpReading {
    std::vector<ByteRange> ranges;
    std::function<bool(std::string_view)> take;  ///< Gets the bytes in order, until it returns false or the file ends.
    std::function<void(const Result<void>&)> onEnd;
};

/// `prepare` is called when the file's turn comes, so that few copies are open at a time.
void sftpRead(SftpChannel& channel, const std::string& path, std::function<SftpReading()> prepare);

}  // namespace trialview

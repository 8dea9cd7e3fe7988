#pragma once

#include "readers/storage/growing_copy.h"
#include "readers/storage/storage.h"

namespace trialview {

/// Whether rclone is installed, and has a remote of this name in its configuration.
bool isRcloneRemote(std::string_view name, const std::stop_token& stop);

/// The location as rclone takes it.
std::string rcloneSource(const std::string& location);

/// In rclone's words, each with the path that it is about, if any. None if the call succeeded.
using RcloneErrors = std::vector<Diagnostic>;

/// Fails only if rclone did not run to its end.
Result<RcloneErrors> rcloneSync(const std::vector<std::string>& arguments,
                                const std::function<void(SyncProgress)>& onProgress, const std::stop_token& stop);

struct RcloneFile {
    std::string path;
    std::uint64_t size = 0;
    std::int64_t modifiedNanos = 0;
};

/// What could be listed.
std::vector<RcloneFile> rcloneList(const std::vector<std::string>& arguments, const std::stop_token& stop);

/// Whether all of the range came, and `take` accepted it.
bool rcloneRead(const std::string& file, ByteRange range, const std::function<bool(std::string_view)>& take,
                const std::stop_token& stop);

}  // namespace trialview

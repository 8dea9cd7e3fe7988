#pragma once

#include "readers/storage/ssh/sftp_calls.h"

namespace trialview {

/// What a remote folder has for the cache. Paths are relative to it.
struct RemoteTree {
    struct File {
        fs::path path;
        std::string remotePath;
        std::uint64_t size = 0;
        std::int64_t modifiedNanos = 0;
        Weight weight = Weight::Log;
    };

    std::vector<File> files;
    std::vector<Diagnostic> unreadable;
};

/// Chooses files and follows links as the walk of a local folder does. The path may also be that of one file.
Result<RemoteTree> walkOverSftp(SftpChannel& channel, const std::string& path, const FileFilter& filter,
                                const std::stop_token& stop);

}  // namespace trialview

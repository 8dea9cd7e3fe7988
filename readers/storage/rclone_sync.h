#pragma once

#include "readers/storage/rclone_calls.h"
#include "readers/storage/remote_sync.h"

namespace trialview {

/// Copies from S3, or from any remote that rclone has been set up for.
class RcloneSync : public RemoteSync {
public:
    RcloneSync(const std::string& location, const FileFilter& filter);

    Result<std::size_t> pass(const Staging& staging, const FetchRequest& request,
                             std::vector<Diagnostic>& unreadable) override;

private:
    struct UpToDate {
        std::vector<std::string> paths;
        bool isAll = false;  ///< The location has no other file.
    };

    Result<std::size_t> sync(const Staging& staging, const FetchRequest& request, SyncScope scope,
                             const std::vector<std::string>& upToDate, std::vector<Diagnostic>& unreadable);
    /// rclone would copy them whole.
    UpToDate extendLargeLogs(const Staging& staging, const FetchRequest& request) const;

    std::string source_, folderName_;
    const FileFilter& filter_;
    bool isOneFile_ = false;
};

}  // namespace trialview

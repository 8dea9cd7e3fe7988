#pragma once

#include "readers/storage/remote_sync.h"

namespace trialview {

/// Whether the text names a place that is not on this machine: `s3://bucket/prefix`, `host:path` or `remote:path`.
bool isRemoteLocation(const std::string& location);

/// A remote folder with a copy in the cache. The user's ssh or rclone makes the connection, and keeps the credentials.
class RemoteStorage : public Storage {
public:
    RemoteStorage(const std::string& location, const FileFilter& filter);

    Fetching fetching() const override { return Fetching::Repeatedly; }
    /// A failure has that program's own words.
    Result<void> fetch(const FetchRequest& request, std::vector<Diagnostic>& diagnostics) override;

private:
    Result<void> chooseSync(const std::stop_token& stop);

    std::unique_ptr<RemoteSync> sync_;
};

}  // namespace trialview

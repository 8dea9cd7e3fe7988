#pragma once

#include "readers/storage/staging.h"
#include "readers/storage/storage.h"

namespace trialview {

/// One way to copy a remote folder into the cache.
class RemoteSync {
public:
    RemoteSync() = default;
    RemoteSync(const RemoteSync&) = delete;
    RemoteSync& operator=(const RemoteSync&) = delete;
    virtual ~RemoteSync() = default;

    /// Brings the copy up to date, and returns how many files the remote folder has for it. Each part that cannot be
    /// read is added to `unreadable`, by its path in the folder, and its old copy stays.
    virtual Result<std::size_t> pass(const Staging& staging, const FetchRequest& request,
                                     std::vector<Diagnostic>& unreadable) = 0;
};

}  // namespace trialview

#include "readers/storage/remote_storage.h"

#include "model/util/text.h"
#include "readers/storage/cache.h"
#include "readers/storage/rclone_sync.h"
#include "readers/storage/ssh/sftp_sync.h"

namespace trialview {

bool isRemoteLocation(const std::string& location) {
    const std::size_t colon = location.find(':');
    return colon != std::string::npos && colon < location.find('/') && !location.starts_with('-') && !stampOf(location);
}

RemoteStorage::RemoteStorage(const std::string& location, const FileFilter& filter)
    : Storage(location, cacheFolder() / "remote" / cacheName(location, location), filter) {}

Result<void> RemoteStorage::chooseSync(const std::stop_token& stop) {
    const std::string name = label().substr(0, label().find(':'));
    const bool hasScheme = label().starts_with(name + "://");
    // An empty name, or one with options, is a connection string of rclone's.
    if ((hasScheme && name == "s3") || name.empty() || contains(name, ",") || isRcloneRemote(name, stop)) {
        sync_ = std::make_unique<RcloneSync>(label(), filter());
    } else if (stop.stop_requested()) {
        return failure("cancelled");
    } else if (hasScheme) {
        return failure("{}:// is not known; set up a remote with `rclone config` and open it as NAME:PATH", name);
    } else {
        sync_ = std::make_unique<SftpSync>(sshLocationOf(label()), filter());
    }
    return {};
}

Result<void> RemoteStorage::fetch(const FetchRequest& request, std::vector<Diagnostic>& diagnostics) {
    if (Result<void> chosen = sync_ ? Result<void>() : chooseSync(request.stop); !chosen) return chosen;
    std::vector<Diagnostic> unreadable;
    const Result<std::size_t> files =
        makePrivateFolder(root())
            .and_then([&] { return Staging::enter(root(), request.stop); })
            .and_then([&](const Staging& staging) { return sync_->pass(staging, request, unreadable); });
    if (!files) return tl::make_unexpected(files.error());

    std::ranges::sort(unreadable, {}, &Diagnostic::file);
    for (const Diagnostic& part : unreadable) {
        const std::string_view age = stampOf(root() / part.file) ? ". An earlier copy is shown" : "";
        diagnostics.push_back({fmt::format("{}{}{}", address(), address().ends_with(':') ? "" : "/", part.file),
                               {},
                               fmt::format("cannot fetch it: {}{}", part.cause, age)});
    }
    if (*files > 0) return {};
    // To S3, a prefix that does not exist is an empty folder.
    return unreadable.empty() ? failure("there is no such folder, or it holds no logs")
                              : failure("none of its files can be read");
}

}  // namespace trialview

#include "readers/storage/location.h"

#include "readers/storage/archive.h"
#include "readers/storage/remote_storage.h"

namespace trialview {

StoragePtr openStorage(const std::string& location, const FileFilter& filter) {
    if (isRemoteLocation(location)) return std::make_shared<RemoteStorage>(location, filter);
    if (isArchiveName(fs::path(location).filename().native(), filter) && stampOf(location).value_or(FileStamp{}).isFile)
        return std::make_shared<ArchiveStorage>(location, filter);
    return std::make_shared<Storage>(location, filter);
}

}  // namespace trialview

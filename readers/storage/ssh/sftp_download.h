#pragma once

#include "readers/storage/ssh/sftp_walk.h"
#include "readers/storage/staging.h"

namespace trialview {

/// Makes the mirror like the tree: removes what has gone, adds what logs have gained, and copies what is new or
/// rewritten. Returns how many of the files in the request's scope it now has. Those that fail join `tree.unreadable`.
Result<std::size_t> downloadOverSftp(SftpChannel& channel, RemoteTree& tree, const Staging& staging,
                                     const FetchRequest& request);

}  // namespace trialview

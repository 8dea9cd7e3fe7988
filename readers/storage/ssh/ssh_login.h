#pragma once

#include "readers/storage/child_process.h"
#include "readers/storage/storage.h"

namespace trialview {

/// The user's own ssh, with an SFTP server at its other end.
struct SshConnection {
    std::unique_ptr<ChildProcess> process;
    Descriptor errors;  ///< A file of what ssh says, unless that goes to the terminal.

    /// For an error message.
    std::string lastWords() const;
};

/// `prompted` is set if the user had to be asked, also where that failed.
Result<SshConnection> logInWithSsh(const std::string& destination, const FetchRequest& request, bool& prompted);

}  // namespace trialview

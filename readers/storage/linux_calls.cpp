#include "readers/storage/linux_calls.h"

#include <fmt/format.h>
#include <sys/mman.h>

namespace trialview {

Descriptor memoryFile() { return Descriptor(::memfd_create("trialview", MFD_CLOEXEC)); }

std::filesystem::path pathOf(int descriptor) { return fmt::format("/proc/{}/fd/{}", ::getpid(), descriptor); }

std::filesystem::path ownProgram() { return fmt::format("/proc/{}/exe", ::getpid()); }

}  // namespace trialview

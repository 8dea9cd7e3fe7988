// Preloaded, this adds 2 ms to each open, stat, listing and read below the folder in SLOW_DISK, as a cluster's disk
// does. Give the program that folder by its absolute path.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdlib>
#include <string_view>

namespace {

std::array<std::atomic<bool>, 1 << 16> slowDescriptors;

std::atomic<bool>& isSlow(int descriptor) {
    return slowDescriptors[static_cast<std::size_t>(descriptor) % slowDescriptors.size()];
}

bool isSlow(std::string_view path) {
    static const char* const folder = std::getenv("SLOW_DISK");
    return folder != nullptr && path.starts_with(folder);
}

/// Calls the C library's own function.
template <auto function, class... Arguments>
auto delayed(bool slow, const char* name, Arguments... arguments) {
    static const auto real = reinterpret_cast<decltype(function)>(::dlsym(RTLD_NEXT, name));
    if (slow) ::usleep(2000);
    return real(arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved ones.
#pragma GCC visibility push(default)
extern "C" {

int open(const char* path, int flags, ...) {
    va_list more;
    va_start(more, flags);
    const auto mode = va_arg(more, mode_t);
    va_end(more);
    const int descriptor = delayed<open>(isSlow(path), "open", path, flags, mode);
    if (descriptor >= 0) isSlow(descriptor) = isSlow(path);
    return descriptor;
}

int close(int descriptor) {
    isSlow(descriptor) = false;
    return delayed<close>(false, "close", descriptor);
}

int stat(const char* path, struct stat* status) noexcept { return delayed<stat>(isSlow(path), "stat", path, status); }
int lstat(const char* path, struct stat* status) noexcept {
    return delayed<lstat>(isSlow(path), "lstat", path, status);
}
int fstat(int file, struct stat* status) noexcept { return delayed<fstat>(isSlow(file), "fstat", file, status); }
DIR* opendir(const char* path) {
    if (isSlow(path)) ::usleep(2000);  // For the listing, beside that for the opening.
    return delayed<opendir>(isSlow(path), "opendir", path);
}
ssize_t read(int file, void* out, std::size_t size) { return delayed<read>(isSlow(file), "read", file, out, size); }
ssize_t pread(int file, void* out, std::size_t size, off_t offset) {
    return delayed<pread>(isSlow(file), "pread", file, out, size, offset);
}
ssize_t preadv(int file, const iovec* parts, int count, off_t offset) {
    return delayed<preadv>(isSlow(file), "preadv", file, parts, count, offset);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

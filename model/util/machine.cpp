#include "model/util/machine.h"

#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

namespace trialview {

std::size_t coreCount() {
    static const std::size_t count = [] {
        constexpr int mostUseful = 16;
        cpu_set_t allowed;
        const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : mostUseful;
        return static_cast<std::size_t>(std::clamp(cores, 1, mostUseful));
    }();
    return count;
}

void tuneHeap() {
    // Heaps that grow a page at a time cost a system call for nearly every block of points. Untouched pages are free.
    ::mallopt(M_TOP_PAD, 64 << 20);
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

void takePagesNow([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
    const auto page = static_cast<std::size_t>(::getpagesize());
    // A kernel before 5.14 refuses, and the pages come by faults.
    if (std::align(page, page, memory, bytes) != nullptr) ::madvise(memory, bytes, MADV_POPULATE_WRITE);
#endif
}

}  // namespace trialview

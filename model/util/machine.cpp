#include "model/util/machine.h"

#include <malloc.h>
#include <sched.h>

#include <algorithm>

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

}  // namespace trialview

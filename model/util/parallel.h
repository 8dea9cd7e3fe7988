#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "model/util/machine.h"

namespace trialview {

/// Calls `work(0)` to `work(count - 1)` on all cores, starting them in order, and waits. An exception is passed on.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threads = coreCount());

/// For many small pieces of work: a thread takes thousands at a time, and fewer than that start none.
template <class Work>
void parallelForMany(std::size_t count, Work work) {
    constexpr std::size_t batch = 2048;
    parallelFor((count + batch - 1) / batch, [&](std::size_t part) {
        for (std::size_t i = part * batch; i < std::min(count, (part + 1) * batch); ++i) work(i);
    });
}

}  // namespace trialview

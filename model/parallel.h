#pragma once

#include <cstddef>
#include <functional>

namespace trialview {

/// The cores that this process may use.
std::size_t coreCount();

/// Calls `work(0)` to `work(count - 1)` on all cores, starting them in order, and waits. An exception is passed on.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace trialview

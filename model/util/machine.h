#pragma once

#include <cstddef>

namespace trialview {

/// The cores that this process may use.
std::size_t coreCount();

/// Sets the allocator up for millions of points. For `main`, before any thread starts.
void tuneHeap();

}  // namespace trialview

#pragma once

#include <cstddef>

namespace trialview {

/// The cores that this process may use.
std::size_t coreCount();

/// Sets the allocator up for millions of points. For `main`, before any thread starts.
void tuneHeap();

/// For fresh memory that will all be written: one call for its pages is cheaper than a fault for each.
void takePagesNow(void* memory, std::size_t bytes);

}  // namespace trialview

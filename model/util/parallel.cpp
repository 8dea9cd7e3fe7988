#include "model/util/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace trialview {

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threads) {
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr thrown;
    const auto drain = [&] {
        try {
            for (std::size_t i = next++; i < count; i = next++) work(i);
        } catch (...) {
            next = count;
            const std::scoped_lock lock(mutex);
            thrown = std::current_exception();
        }
    };
    {
        std::vector<std::jthread> helpers;
        try {
            for (std::size_t i = 1; i < std::min(count, threads) && next < count; ++i) helpers.emplace_back(drain);
        } catch (const std::system_error&) {
            // A login node may allow few threads. Those that have started do the work.
        }
        drain();
    }
    if (thrown) std::rethrow_exception(thrown);
}

}  // namespace trialview

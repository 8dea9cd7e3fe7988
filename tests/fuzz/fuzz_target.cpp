#include "fuzz_target.h"

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>

namespace trialview::fuzz {
namespace {

Target chosenTarget() {
    const char* const name = std::getenv("TRIALVIEW_FUZZ");
    if (const auto found = targets().find(name != nullptr ? name : ""); found != targets().end()) return found->second;
    fmt::print(stderr, "Set TRIALVIEW_FUZZ to one of:\n");
    for (const auto& entry : targets()) fmt::print(stderr, "  {}\n", entry.first);
    std::_Exit(2);
}

}  // namespace

std::map<std::string_view, Target>& targets() {
    static std::map<std::string_view, Target> all;
    return all;
}

bool addTarget(const char* name, Target target) noexcept { return targets().emplace(name, target).second; }

void require(bool holds, const char* promise) {
    if (holds) return;
    fmt::print(stderr, "Broken promise: {}\n", promise);
    std::abort();
}

}  // namespace trialview::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const trialview::fuzz::Target target = trialview::fuzz::chosenTarget();
    target({reinterpret_cast<const char*>(data), size});
    return 0;
}

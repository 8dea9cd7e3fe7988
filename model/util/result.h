#pragma once

#include <fmt/format.h>

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace trialview {

/// A value, or a sentence for the user that says why there is none.
template <class T>
using Result = tl::expected<T, std::string>;

template <class... Args>
tl::unexpected<std::string> failure(fmt::format_string<Args...> format, Args&&... args) {
    return tl::make_unexpected(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace trialview

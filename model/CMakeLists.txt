trialview_library(model)
target_link_libraries(trialview_model
    PUBLIC fmt::fmt tl::expected Threads::Threads
    PRIVATE FastFloat::fast_float hwy::hwy PkgConfig::RE2)
# Highway includes this file from itself.
set_source_files_properties(tensors/moments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(trialview_model PRIVATE
    <algorithm> <cmath> <functional> <map> <memory> <optional> <string> <unordered_map> <vector> <fmt/format.h>)

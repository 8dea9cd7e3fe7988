find_package(Protobuf REQUIRED)
find_package(simdjson REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibArchive REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)

# Generated code has a target of its own, which keeps it out of the warnings and the linter.
protobuf_generate_cpp(message_sources message_headers kit/events/event.proto formats/hdf5/helper.proto
                      formats/wandb/wandb.proto)
add_library(trialview_messages STATIC ${message_sources} ${message_headers})
target_include_directories(trialview_messages SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(trialview_messages PUBLIC protobuf::libprotobuf-lite)
target_compile_options(trialview_messages PRIVATE -w)
set_target_properties(trialview_messages PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

trialview_library(readers)
target_link_libraries(trialview_readers
    PUBLIC trialview_model
    PRIVATE trialview_messages simdjson::simdjson yaml-cpp ZLIB::ZLIB LibArchive::LibArchive hdf5::hdf5
            SQLite3::SQLite3 FastFloat::fast_float ICU::uc ICU::i18n PkgConfig::ISAL PkgConfig::LIBZIP PkgConfig::PCRE2
            PkgConfig::RE2)
target_precompile_headers(trialview_readers PRIVATE
    <algorithm> <cmath> <filesystem> <functional> <map> <memory> <optional> <set> <stop_token> <string>
    <unordered_map> <vector> <fmt/format.h>)

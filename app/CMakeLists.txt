find_package(CLI11 REQUIRED)

trialview_library(app)
target_link_libraries(trialview_app
    PUBLIC trialview_model trialview_readers
    PRIVATE CLI11::CLI11 PkgConfig::RE2)
target_compile_definitions(trialview_app PRIVATE TRIALVIEW_VERSION="${PROJECT_VERSION}")

add_executable(trialview main.cpp)
target_link_libraries(trialview PRIVATE trialview_app)
set_target_properties(trialview PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

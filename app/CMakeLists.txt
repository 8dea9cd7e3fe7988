find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg DBus)
find_package(CLI11 REQUIRED)

trialview_library(app)
set_target_properties(trialview_app PROPERTIES AUTOMOC ON)
target_link_libraries(trialview_app
    PUBLIC trialview_model trialview_readers Qt6::Widgets Qt6::Charts
    PRIVATE Qt6::Svg Qt6::DBus CLI11::CLI11 PkgConfig::RE2)
target_compile_definitions(trialview_app PRIVATE TRIALVIEW_VERSION="${PROJECT_VERSION}")
target_precompile_headers(trialview_app PRIVATE
    <QtWidgets> <QChart> <filesystem> <set> <stop_token> <fmt/format.h> <tl/expected.hpp>)
qt_add_resources(trialview_app icon PREFIX / BASE ../resources FILES
    ../resources/icon.svg ../resources/icons.svg ../resources/report.css ../resources/report.js)

add_executable(trialview main.cpp)
target_link_libraries(trialview PRIVATE trialview_app)
set_target_properties(trialview PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# A built program finds the demo beside itself, an installed one under share/.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/demo ${PROJECT_BINARY_DIR}/demo SYMBOLIC)

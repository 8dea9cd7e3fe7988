# One program holds every target, since linking the readers is what takes the time.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(trialview_fuzz ${sources})
target_link_libraries(trialview_fuzz PRIVATE trialview_readers)
target_link_options(trialview_fuzz PRIVATE -fsanitize=fuzzer)

foreach(name live_benchmark remote_benchmark window_benchmark statistics_benchmark checksum_benchmark
             make_smdebug_workload)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE trialview_test_support)
endforeach()
target_link_libraries(window_benchmark PRIVATE trialview_app)

add_library(slow_disk MODULE slow_disk.cpp)
# A fortified build would define some of the same functions inline.
target_compile_options(slow_disk PRIVATE -U_FORTIFY_SOURCE)
target_link_libraries(slow_disk PRIVATE ${CMAKE_DL_LIBS})

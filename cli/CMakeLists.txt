add_subdirectory(common)
add_subdirectory(bench)
add_subdirectory(data)
add_subdirectory(sweep)

add_executable(ewcheck main.cpp options.cpp)
ew_set_options(ewcheck)
# Option parsing is never hot, and CLI11 takes twice as long to compile optimised.
target_compile_options(ewcheck PRIVATE -O0)
target_link_libraries(ewcheck PRIVATE ew_cli_bench ew_cli_data ew_cli_sweep)

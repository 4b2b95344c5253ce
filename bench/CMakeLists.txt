ew_library(ew_bench
  SOURCES arm/model.cpp arm/process.cpp arm/trace.cpp copy.cpp cores.cpp file.cpp group.cpp
    tensors.cpp workloads.cpp
  LINK ew_sweep)

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  target_link_libraries(ew_bench PRIVATE OpenMP::OpenMP_CXX)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  find_package(benchmark QUIET)
elseif(EW_PEERS_ROOT)
  find_package(benchmark QUIET NO_DEFAULT_PATH PATHS ${EW_PEERS_ROOT}/usr)
endif()
if(benchmark_FOUND)
  target_sources(ew_bench PRIVATE timer.cpp)
  target_link_libraries(ew_bench PRIVATE benchmark::benchmark)
  # From 1.8 on, Google Benchmark warns of a time without a unit. Before that, it rejects a unit.
  target_compile_definitions(ew_bench PRIVATE
    EW_SECONDS_SUFFIX="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")
  ew_test(ew_bench_tests SOURCES tests/bench_test.cpp LINK ew_bench)
  add_subdirectory(gpu)
else()
  target_sources(ew_bench PRIVATE timer_off.cpp)
  message(STATUS "ewcheck bench can count but not time: that needs Google Benchmark")
endif()

# The plug-in for QEMU, which ewcheck finds beside itself or in its library folder.
add_library(ew_trace MODULE arm/tcg_plugin.cpp)
ew_module(ew_trace trace)
# QEMU has no sanitizer's run time.
target_compile_options(ew_trace PRIVATE -fno-sanitize=all)
target_link_options(ew_trace PRIVATE -fno-sanitize=all)
add_dependencies(ew_bench ew_trace)
target_compile_definitions(ew_bench PRIVATE EW_MODULE_FOLDER="${EW_MODULE_FOLDER}")

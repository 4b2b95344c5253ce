if(NOT CMAKE_CROSSCOMPILING)
  find_package(benchmark QUIET)
endif()
if(NOT benchmark_FOUND)
  message(STATUS "ewcheck bench is off: it needs Google Benchmark, and a native build")
  return()
endif()

ew_library(ew_bench SOURCES copy.cpp group.cpp header.cpp tensors.cpp timer.cpp workloads.cpp
  LINK ew_results ew_support)
target_link_libraries(ew_bench PRIVATE benchmark::benchmark)

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  target_link_libraries(ew_bench PRIVATE OpenMP::OpenMP_CXX)
endif()

ew_test(ew_bench_tests SOURCES tests/bench_test.cpp LINK ew_bench)

target_sources(ew_cli PRIVATE bench.cpp contenders.cpp plan.cpp table.cpp)

# A process is slow to start under QEMU, and these tests are the same on any architecture.
if(TARGET ew_bench_tests AND NOT CMAKE_CROSSCOMPILING)
  ew_pytest(ew_bench_command_tests tests/test_bench.py
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER})
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(trace_plugin $<TARGET_FILE:ew_trace>)
  if(CMAKE_CROSSCOMPILING)
    set(trace_plugin ${PROJECT_BINARY_DIR}/../native/bin/ew-trace.so)
  endif()
  ew_pytest(ew_counted_command_tests tests/test_counted.py
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER} EW_TRACE_PLUGIN=${trace_plugin})
  set(EW_TRACE_PLUGIN ${trace_plugin} PARENT_SCOPE)
endif()

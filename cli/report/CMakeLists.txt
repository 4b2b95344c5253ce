target_sources(ew_cli PRIVATE gate.cpp merge.cpp report.cpp)

# The same on any architecture, and slow under QEMU.
if(EW_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  set(report_tests tests/test_memory.py tests/test_report.py)
  find_program(EW_CHROMIUM chromium-headless-shell)
  if(EW_CHROMIUM AND EXISTS "${EW_CHART_JS}" AND TARGET ew_bench_tests)
    list(APPEND report_tests tests/test_page.py)
  else()
    message(STATUS "The report's browser tests are off: they need chromium-headless-shell, "
      "Chart.js and Google Benchmark")
  endif()
  ew_pytest(ew_report_command_tests ${report_tests}
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER} EW_CHROMIUM=${EW_CHROMIUM}
      EW_CAN_TIME=$<TARGET_EXISTS:ew_bench_tests>)
endif()

if(TARGET ew_faults)
  ew_pytest(ew_gate_command_tests tests/test_gate.py tests/test_gate_parts.py tests/test_gate_timed.py
    tests/test_merge.py
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER} EW_FAULTS=$<TARGET_FILE:ew_faults>)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  ew_pytest(ew_counted_gate_tests tests/test_gate_counted.py
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER} EW_TRACE_PLUGIN=${EW_TRACE_PLUGIN})
endif()

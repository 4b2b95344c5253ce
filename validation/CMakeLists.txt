add_subdirectory(results)

# It is apart, so that a preloaded copy can take its place.
ew_library(ew_signal_calls SOURCES process/signal_calls.cpp)

# The folders that run cases share one library, which compiles several times faster than one each.
ew_library(ew_sweep
  SOURCES
    memory/guarded_memory.cpp memory/guarded_tensors.cpp
    process/child.cpp process/fatal_signals.cpp process/isolated_job.cpp process/relay.cpp
    process/shortage.cpp
    runner/backend_calls.cpp runner/case_runner.cpp runner/consistency.cpp runner/leak_check.cpp
    runner/oracle.cpp
    diagnosis/cell_failure.cpp diagnosis/conditions.cpp diagnosis/diagnoser.cpp
    diagnosis/experiments.cpp diagnosis/explain_length.cpp diagnosis/explain_shapes.cpp
    diagnosis/failure_group.cpp diagnosis/other_values.cpp diagnosis/phrases.cpp diagnosis/shrink.cpp
    sweep/default_limits.cpp sweep/follow_up.cpp sweep/save_case.cpp sweep/slice_tally.cpp
    sweep/sweep.cpp sweep/worker.cpp
  LINK ew_datasets ew_kernels ew_results ew_signal_calls)
add_subdirectory(judge)
add_subdirectory(backends)
add_subdirectory(plugin)
add_subdirectory(adapters)
add_subdirectory(harness)

ew_test(ew_validation_tests
  SOURCES tests/default_limits_test.cpp tests/harness_test.cpp tests/results_test.cpp
    tests/sweep_test.cpp
  LINK ew_harness)

# The faults are the same on every CPU, and a process is slow to start under QEMU.
if(EW_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_library(ew_faults MODULE
    tests/faults/activation_faults.cpp
    tests/faults/conduct_faults.cpp tests/faults/path_faults.cpp tests/faults/plugin.cpp
    tests/faults/value_faults.cpp)
  ew_set_options(ew_faults)
  target_link_libraries(ew_faults PRIVATE ew_plugin_header ew_reference)
  add_dependencies(unit_tests ew_faults)
  ew_pytest(ew_include_order_tests tests/test_include_order.py)
  ew_pytest(ew_verdict_tests tests/test_verdict.py ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER})
  ew_pytest(ew_fault_tests tests/test_faults.py ENVIRONMENT EW_FAULTS=$<TARGET_FILE:ew_faults>)
  if(TEST ew_fault_tests)
    set_tests_properties(ew_fault_tests PROPERTIES COST 1000)  # The longest test starts first.
    set_tests_properties(ew_fault_tests PROPERTIES TIMEOUT 2400)  # ci/nightly runs 20 seeds.
  endif()
endif()

if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  ew_pytest(ew_emulator_tests tests/test_emulator.py)
endif()

if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL armv7l)
  ew_pytest(ew_armhf_tests tests/test_armhf.py ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER}
    EWCHECK_NATIVE=${PROJECT_SOURCE_DIR}/build/native/bin/ewcheck)
  if(TEST ew_armhf_tests)
    set_tests_properties(ew_armhf_tests PROPERTIES TIMEOUT 3600)
  endif()
endif()

add_subdirectory(backends)
add_subdirectory(judge)

ew_library(ew_validation
  SOURCES allowance.cpp arena.cpp case_runner.cpp child.cpp consistency.cpp failure.cpp oracle.cpp
    stage.cpp sweep.cpp tally.cpp worker.cpp diagnosis/conditions.cpp diagnosis/examiner.cpp
    diagnosis/follow_up.cpp diagnosis/lead.cpp diagnosis/save.cpp diagnosis/shrink.cpp
    results/inventory.cpp
  LINK ew_datasets ew_judge ew_npy ew_results)

add_subdirectory(results)
add_subdirectory(plugin)
add_subdirectory(adapters)

ew_test(ew_validation_tests
  SOURCES tests/allowance_test.cpp tests/results_test.cpp tests/sweep_test.cpp
  LINK ew_validation)

# The faults are the same on every CPU, and a process is slow to start under QEMU.
if(EW_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  add_library(ew_faults MODULE
    tests/faults/conduct_faults.cpp tests/faults/plugin.cpp tests/faults/value_faults.cpp)
  ew_set_options(ew_faults)
  target_link_libraries(ew_faults PRIVATE ew_plugin_header ew_reference)
  add_dependencies(unit_tests ew_faults)
  ew_pytest(ew_fault_tests tests/test_faults.py ENVIRONMENT EW_FAULTS=$<TARGET_FILE:ew_faults>)
endif()

add_subdirectory(backends)
add_subdirectory(judge)

ew_library(ew_validation
  SOURCES arena.cpp case_runner.cpp child.cpp consistency.cpp stage.cpp sweep.cpp
    tally.cpp worker.cpp
  LINK ew_datasets ew_judge)

add_subdirectory(results)
add_subdirectory(plugin)
add_subdirectory(adapters)

ew_test(ew_validation_tests
  SOURCES tests/conduct_faults_test.cpp tests/results_test.cpp tests/value_faults_test.cpp
  LINK ew_results)
if(TARGET ew_validation_tests)
  target_compile_definitions(ew_validation_tests
    PRIVATE EW_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}/tests")
endif()

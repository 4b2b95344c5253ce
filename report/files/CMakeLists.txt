target_sources(ew_report PRIVATE differences.cpp merge.cpp merge_benchmarks.cpp stored.cpp)

ew_test(ew_report_files_tests SOURCES tests/stored_test.cpp LINK ew_report)
if(TARGET ew_report_files_tests)
  target_compile_definitions(ew_report_files_tests PRIVATE EW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()

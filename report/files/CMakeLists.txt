find_package(Threads REQUIRED)
ew_library(ew_report_files
  SOURCES differences.cpp merge.cpp merge_benchmarks.cpp stored.cpp
  LINK ew_results Threads::Threads)
# The time goes into parsing, which is not here, and -O2 takes twice as long to compile.
target_compile_options(ew_report_files PRIVATE -O1)

ew_test(ew_report_files_tests SOURCES tests/stored_test.cpp LINK ew_report_files)
if(TARGET ew_report_files_tests)
  target_compile_definitions(ew_report_files_tests PRIVATE EW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()

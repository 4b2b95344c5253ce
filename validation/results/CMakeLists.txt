ew_library(ew_results
  SOURCES benchmarks_file.cpp expectations.cpp expectations_file.cpp expectations_update.cpp junit.cpp
    layers.cpp like_for_like.cpp ranking.cpp results.cpp results_file.cpp severity.cpp
  LINK ew_support)
# Most of a file's time goes into parsing, which is not here, and -O2 takes twice as long to compile.
target_compile_options(ew_results PRIVATE -O1)

ew_test(ew_results_tests
  SOURCES tests/benchmarks_test.cpp tests/expectations_test.cpp tests/fields_test.cpp
  LINK ew_results)

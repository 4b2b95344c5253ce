ew_library(ew_report_gate SOURCES baseline.cpp benchmarks.cpp conformance.cpp gate.cpp statistics.cpp text.cpp
  LINK ew_report_files)
# A few thousand comparisons take no time.
target_compile_options(ew_report_gate PRIVATE -O0)

ew_test(ew_report_gate_tests SOURCES tests/statistics_test.cpp LINK ew_report_gate)

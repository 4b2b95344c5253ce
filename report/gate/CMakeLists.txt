target_sources(ew_report PRIVATE
  baseline.cpp benchmarks.cpp conformance.cpp gate.cpp statistics.cpp text.cpp)

ew_test(ew_report_gate_tests SOURCES tests/statistics_test.cpp LINK ew_report)

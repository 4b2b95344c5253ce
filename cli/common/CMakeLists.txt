ew_library(ew_cli_common SOURCES worker.cpp LINK ew_harness)

ew_test(ew_cli_common_tests SOURCES tests/worker_test.cpp LINK ew_cli_common)

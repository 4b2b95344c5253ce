ew_library(ew_cli_common SOURCES selection.cpp worker.cpp LINK ew_plugin)
ew_test(ew_cli_common_tests SOURCES tests/worker_test.cpp LINK ew_cli_common)

target_sources(ew_cli PRIVATE worker.cpp)

ew_test(ew_cli_common_tests SOURCES tests/worker_test.cpp LINK ew_cli)

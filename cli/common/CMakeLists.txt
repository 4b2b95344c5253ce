ew_library(ew_cli_common SOURCES cases_file.cpp output.cpp own_cases.cpp quantization.cpp
  selection.cpp worker.cpp LINK ew_plugin)
# Reading options is never hot.
target_compile_options(ew_cli_common PRIVATE -O0)
ew_test(ew_cli_common_tests SOURCES tests/worker_test.cpp LINK ew_cli_common)

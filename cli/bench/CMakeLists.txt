ew_library(ew_cli_bench SOURCES bench.cpp table.cpp LINK ew_bench ew_cli_common)
target_compile_options(ew_cli_bench PRIVATE -O0)

if(TARGET ew_bench_tests)
  ew_pytest(ew_bench_command_tests tests/test_bench.py)
endif()

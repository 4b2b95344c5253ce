ew_library(ew_cli_sweep SOURCES list.cpp matrix.cpp progress.cpp run.cpp summary.cpp
  LINK ew_backends ew_results)
# Printing is never hot.
target_compile_options(ew_cli_sweep PRIVATE -O0)

ew_pytest(ew_sweep_tests tests/test_run.py)

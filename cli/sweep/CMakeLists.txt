ew_library(ew_cli_sweep SOURCES list.cpp matrix.cpp progress.cpp run.cpp summary.cpp
  LINK ew_backends ew_results)
target_compile_options(ew_cli_sweep PRIVATE -O0)

ew_library(ew_cli_bench SOURCES off.cpp LINK ew_core)

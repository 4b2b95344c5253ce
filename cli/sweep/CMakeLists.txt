ew_library(ew_cli_sweep SOURCES list.cpp run.cpp LINK ew_backends)

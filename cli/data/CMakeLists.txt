ew_library(ew_cli_data SOURCES eval.cpp verify.cpp LINK ew_backends)

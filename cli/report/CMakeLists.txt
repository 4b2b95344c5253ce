ew_library(ew_cli_report SOURCES merge.cpp LINK ew_cli_common ew_report_files)
# Printing is never hot.
target_compile_options(ew_cli_report PRIVATE -O0)

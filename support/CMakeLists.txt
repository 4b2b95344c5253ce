ew_library(ew_support SOURCES files.cpp LINK ew_core ew_tool_headers)

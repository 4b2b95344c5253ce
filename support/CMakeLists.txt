ew_library(ew_support SOURCES child.cpp elements.cpp files.cpp LINK ew_core ew_tool_headers)
ew_test(ew_support_tests SOURCES tests/child_test.cpp tests/files_test.cpp LINK ew_support)

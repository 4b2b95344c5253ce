ew_library(ew_support
  SOURCES bytes.cpp cell_names.cpp cgroup.cpp cpu.cpp cpu_features.cpp elements.cpp emulator.cpp
    files.cpp json_document.cpp user_json.cpp
  LINK ew_core ew_tool_headers)
ew_test(ew_support_tests
  SOURCES tests/cgroup_test.cpp tests/files_test.cpp tests/user_json_test.cpp LINK ew_support)

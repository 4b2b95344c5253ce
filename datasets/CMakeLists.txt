add_subdirectory(fuzz)
add_subdirectory(npy)

ew_library(ew_datasets
  SOURCES axes.cpp case.cpp case_id.cpp float_draws.cpp inputs.cpp integer_draws.cpp
    own_cases.cpp quantizations.cpp sampled_suite.cpp shape_sets.cpp suites.cpp ties.cpp
  LINK ew_reference ew_tool_headers)

ew_test(ew_datasets_tests
  SOURCES tests/case_id_test.cpp tests/own_cases_test.cpp tests/suites_test.cpp tests/values_test.cpp LINK ew_datasets)

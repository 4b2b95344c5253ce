ew_library(ew_datasets
  SOURCES axes.cpp case.cpp case_id.cpp case_maker.cpp inputs.cpp large_cases.cpp layer_data.cpp
    own_cases.cpp parameter_cases.cpp parameter_sets.cpp path_cases.cpp quantizations.cpp
    sampled_suite.cpp shape_sets.cpp suites.cpp ties.cpp tiling.cpp value_lists.cpp
  LINK ew_reference ew_support)
add_subdirectory(fuzz)
add_subdirectory(npy)

ew_test(ew_datasets_tests
  SOURCES tests/case_id_test.cpp tests/own_cases_test.cpp tests/suites_test.cpp tests/values_test.cpp LINK ew_datasets)

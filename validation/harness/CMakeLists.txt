ew_library(ew_harness
  SOURCES cases.cpp evaluate.cpp list.cpp output_paths.cpp run.cpp verify.cpp
    contract/loosest_terms.cpp contract/tightest_contract.cpp contract/tightest_terms.cpp
    contract/within_contract.cpp
    data/compute.cpp data/data_problem.cpp data/number_list.cpp data/tensor_source.cpp
    run/case_selection.cpp run/choose_backends.cpp run/replay.cpp run/run_files.cpp run/verdict.cpp
    selection/cases_file.cpp selection/cells.cpp selection/layer_values.cpp
    selection/model.cpp selection/own_cases.cpp selection/scale_options.cpp
  LINK ew_sweep)
# Reading a request is never hot, and the work is done in the libraries below.
target_compile_options(ew_harness PRIVATE -O0)

ew_library(ew_judge
  SOURCES contract.cpp contract_file.cpp failure.cpp judge.cpp judge_tensor.cpp
    mismatch_properties.cpp mismatch_summary.cpp
  LINK ew_reference ew_results)

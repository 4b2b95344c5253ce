target_sources(ew_sweep PRIVATE
  contract.cpp contract_file.cpp contract_scales.cpp contract_text.cpp failure.cpp
  judge.cpp judge_tensor.cpp mismatch_properties.cpp mismatch_summary.cpp)

ew_test(ew_judge_tests SOURCES tests/contract_test.cpp LINK ew_sweep)

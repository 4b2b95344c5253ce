ew_library(ew_judge
  SOURCES compare.cpp contract.cpp contract_file.cpp evidence.cpp judge.cpp traits.cpp
  LINK ew_reference ew_support)

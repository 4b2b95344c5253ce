ew_library(ew_results SOURCES expectations.cpp expectations_file.cpp junit.cpp results.cpp
  LINK ew_support)
# Writing a file is never hot, and optimising the JSON library triples its compile time.
target_compile_options(ew_results PRIVATE -O0)

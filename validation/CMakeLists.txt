add_subdirectory(backends)

ew_library(ew_validation
  SOURCES arena.cpp case_runner.cpp child.cpp consistency.cpp judge.cpp stage.cpp sweep.cpp
    tally.cpp worker.cpp
  LINK ew_datasets)

add_subdirectory(results)

ew_library(ew_core SOURCES buffers.cpp cells.cpp names.cpp parameters.cpp problem.cpp shapes.cpp)
target_sources(ew_core PUBLIC FILE_SET HEADERS BASE_DIRS include
  FILES include/ew/operation.hpp include/ew/status.hpp include/ew/types.hpp)

ew_test(ew_core_tests LINK ew_core SOURCES
  tests/buffers_test.cpp tests/cells_test.cpp tests/element_test.cpp tests/validate_test.cpp)

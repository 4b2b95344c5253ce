ew_library(ew_core SOURCES buffers.cpp cells.cpp names.cpp problem.cpp shapes.cpp)
target_sources(ew_core PUBLIC FILE_SET HEADERS BASE_DIRS include
  FILES include/ew/operation.hpp include/ew/status.hpp include/ew/types.hpp)

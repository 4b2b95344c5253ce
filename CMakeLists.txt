cmake_minimum_required(VERSION 3.25)
project(ewcheck VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Exact element-wise kernels, and a harness that checks anyone's")

option(EW_BUILD_TOOLS "Build the ewcheck command" ${PROJECT_IS_TOP_LEVEL})
option(EW_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(EW_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(EW_BUILD_PYTHON "Build the Python package's extension module" OFF)
option(EW_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(core)
add_subdirectory(kernels)
add_subdirectory(cl)

# The names of the installed package.
add_library(ew::ew ALIAS ew_kernels)
if(TARGET ew_cl)
  add_library(ew::cl ALIAS ew_cl)
endif()

if(EW_BUILD_TOOLS)
  add_subdirectory(reference)
  add_subdirectory(support)
  add_subdirectory(datasets)
  add_subdirectory(validation)
  add_subdirectory(bench)
  add_subdirectory(report)
  add_subdirectory(cli)
endif()

if(EW_BUILD_PYTHON)
  add_subdirectory(python)
endif()

if(EW_BUILD_TESTS)
  add_subdirectory(examples)
  ew_set_options(broadcast_add)
  add_dependencies(unit_tests broadcast_add)
endif()

if(EW_INSTALL)
  include(cmake/install.cmake)
endif()

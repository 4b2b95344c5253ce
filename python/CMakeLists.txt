# The compiled part of the Python package. The component `python` installs the whole package.

# The rest of the build leaves out what it lacks, but every wheel has to be able to do the same.
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
find_package(benchmark QUIET)
find_file(EW_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_DEFAULT_PATH)
find_path(EW_OPENCL_CXX_DIR CL/opencl.hpp)
set(needs EW_CLI11_DIR EW_FMT_DIR EW_JSON_DIR benchmark_FOUND EW_CHART_JS EW_OPENCL_CXX_DIR
  Python_Development.Module_FOUND)
set(packages libcli11-dev libfmt-dev nlohmann-json3-dev libbenchmark-dev libjs-chart.js
  opencl-clhpp-headers python3-dev)
set(missing "")
foreach(need package IN ZIP_LISTS needs packages)
  if(NOT ${need})
    string(APPEND missing " ${package}")
  endif()
endforeach()
if(missing)
  message(FATAL_ERROR "ewcheck's Python package cannot be built until these are installed. "
    "On Debian or Ubuntu, run:\n  apt-get install${missing}")
endif()

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(ew_python NB_SUPPRESS_WARNINGS NOMINSIZE
  native/arrays.cpp native/host.cpp native/module.cpp native/python_backend.cpp)
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
ew_set_options(ew_python)
target_compile_options(ew_python PRIVATE -O1)
target_link_libraries(ew_python PRIVATE $<TARGET_OBJECTS:ew_support> ew_cli)
# An RPATH, unlike a RUNPATH, leaves the interpreter's own in force. A conda environment needs that
# for its newer libstdc++.
target_link_options(ew_python PRIVATE LINKER:--disable-new-dtags
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
set_target_properties(ew_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH $ORIGIN/lib)

# ewcheck/_launch.py preloads it.
add_library(ew_signals MODULE ${PROJECT_SOURCE_DIR}/validation/process/signal_calls.cpp)
ew_set_options(ew_signals)
set_target_properties(ew_signals PROPERTIES PREFIX "" OUTPUT_NAME ew-signals)
target_link_options(ew_signals PRIVATE LINKER:--as-needed)
add_dependencies(ew_python ew_signals)

set(in_package COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY ewcheck DESTINATION . ${in_package}
  FILES_MATCHING PATTERN *.py PATTERN *.pyi PATTERN py.typed PATTERN __pycache__ EXCLUDE)
install(TARGETS ew_python LIBRARY DESTINATION ewcheck ${in_package})
install(TARGETS ew_signals LIBRARY DESTINATION ewcheck/lib ${in_package})

# Few machines have Google Benchmark, and its soname differs between distributions.
get_target_property(benchmark_type benchmark::benchmark TYPE)
if(benchmark_type STREQUAL SHARED_LIBRARY)
  install(FILES $<TARGET_FILE:benchmark::benchmark> DESTINATION ewcheck/lib
    RENAME $<TARGET_SONAME_FILE_NAME:benchmark::benchmark> ${in_package})
endif()
foreach(package ${packages})
  if(NOT package STREQUAL python3-dev)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ewcheck/notices RENAME ${package} OPTIONAL ${in_package})
  endif()
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ewcheck/notices OPTIONAL
  ${in_package})
file(GLOB nanobind_notice ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_notice} DESTINATION ewcheck/notices RENAME nanobind ${in_package})

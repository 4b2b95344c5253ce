# run.cpp says why GCC's OpenMP runtime is linked statically. The shared copy that the kernels
# ask for is loaded too, but this one's symbols win, so plug-ins use the same pool of threads.
find_library(EW_STATIC_GOMP libgomp.a PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
if(EW_STATIC_GOMP AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(openmp_runtime "$<LINK_LIBRARY:WHOLE_ARCHIVE,${EW_STATIC_GOMP}>")
endif()

ew_library(ew_cli_sweep SOURCES findings.cpp list.cpp matrix.cpp progress.cpp run.cpp summary.cpp
  written_contract.cpp
  LINK ${openmp_runtime} ew_harness)
target_link_options(ew_cli_sweep INTERFACE LINKER:--as-needed)
# Printing is never hot.
target_compile_options(ew_cli_sweep PRIVATE -O0)

ew_pytest(ew_sweep_tests tests/test_run.py)
if(NOT CMAKE_CROSSCOMPILING)
  ew_pytest(ew_sweep_file_tests tests/test_ci.py tests/test_contracts.py
    tests/test_known_extent.py tests/test_own_cases.py
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER})
  ew_pytest(ew_sweep_output_tests tests/test_output.py
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER})
  ew_test(ew_summary_tests SOURCES tests/summary_test.cpp LINK ew_cli_sweep)
endif()

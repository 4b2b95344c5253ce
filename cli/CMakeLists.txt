ew_library(ew_cli SOURCES commands.cpp options.cpp LINK ew_bench ew_harness ew_report)
# Parsing options and printing are never hot, and take twice as long to compile optimised.
target_compile_options(ew_cli PRIVATE -O0)

add_subdirectory(common)
add_subdirectory(bench)
add_subdirectory(data)
add_subdirectory(report)
add_subdirectory(sweep)

# main.cpp says why GCC's OpenMP runtime is linked statically. The shared copy that the kernels
# ask for is loaded too, but this one's symbols win, so plug-ins use the same pool of threads.
find_library(EW_STATIC_GOMP libgomp.a PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
if(EW_STATIC_GOMP AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(openmp_runtime "$<LINK_LIBRARY:WHOLE_ARCHIVE,${EW_STATIC_GOMP}>")
endif()

add_executable(ewcheck main.cpp)
ew_set_options(ewcheck)
# The linker keeps the first copy of each of std::string's functions. With an unoptimised one,
# reading JSON takes twice as long.
target_link_libraries(ewcheck PRIVATE $<TARGET_OBJECTS:ew_support> ${openmp_runtime} ew_cli)
target_link_options(ewcheck PRIVATE LINKER:--as-needed)

if(NOT CMAKE_CROSSCOMPILING)
  ew_pytest(ew_manual_tests tests/test_manual.py)
  ew_pytest(ew_tutorial_tests tests/test_tutorial.py)
endif()

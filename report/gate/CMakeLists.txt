ew_library(ew_report_gate SOURCES benchmarks.cpp conformance.cpp gate.cpp statistics.cpp text.cpp
  LINK ew_report_files)
# A few thousand comparisons take no time.
target_compile_options(ew_report_gate PRIVATE -O0)

# Headers alone, so the host's copy serves a cross build too.
find_path(EW_BOOST_DIR boost/math/distributions/students_t.hpp)
if(EW_BOOST_DIR)
  target_sources(ew_report_gate PRIVATE student.cpp)
  target_include_directories(ew_report_gate SYSTEM PRIVATE ${EW_BOOST_DIR})
else()
  target_sources(ew_report_gate PRIVATE student_off.cpp)
  message(STATUS "ewcheck gate cannot compare timed files: that needs Boost.Math")
endif()

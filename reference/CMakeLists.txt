ew_library(ew_reference
  SOURCES error.cpp scalar.cpp tensor.cpp tflite.cpp ops/hard_activations.cpp
    ops/hard_casts.cpp ops/hard_floats.cpp ops/hard_integers.cpp ops/record.cpp
  LINK ew_core)

ew_test(ew_reference_tests LINK ew_reference
  SOURCES tests/error_test.cpp tests/hard_cases_test.cpp tests/int128_test.cpp
    tests/integer_test.cpp tests/record_test.cpp tests/tflite_test.cpp)

if(EW_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  find_package(Eigen3 QUIET NO_MODULE)
  find_library(EW_MPFR mpfr)
  if(Eigen3_FOUND AND EW_MPFR)
    target_sources(ew_reference_tests PRIVATE
      tests/broadcast_test.cpp tests/float_test.cpp tests/quantized_test.cpp)
    target_link_libraries(ew_reference_tests PRIVATE Eigen3::Eigen ${EW_MPFR})
  else()
    message(STATUS "The reference's second opinions are off: they need Eigen and MPFR")
  endif()
endif()

option(EW_BUILD_OPENCL "Build the OpenCL library" ${EW_BUILD_TOOLS})
if(NOT EW_BUILD_OPENCL)
  return()
endif()

# Only headers: the library itself is found at run time, so the host's serve a cross build too.
find_path(EW_OPENCL_C_DIR CL/opencl.h)
find_path(EW_OPENCL_CXX_DIR CL/opencl.hpp)
if(NOT EW_OPENCL_C_DIR OR NOT EW_OPENCL_CXX_DIR)
  message(STATUS "OpenCL is off: it needs the Khronos headers CL/opencl.h and CL/opencl.hpp")
  return()
endif()

# Each device/NAME.cl becomes the string ew::opencl::source::NAME.
set(embedded "")
foreach(name activations bits cast coefficients compare float_approximate float_bits float_element
    float_exact float_flushing integer integer64 kernel lanes limits lookup quantized16
    quantized16_integer quantized8 requantize rounding16 views)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS device/${name}.cl)
  file(READ device/${name}.cl text)
  string(APPEND embedded
    "inline constexpr const char* ${name} = R\"cl(#line 1 \"${name}.cl\"\n${text})cl\";\n")
endforeach()
file(CONFIGURE OUTPUT device_sources.hpp @ONLY
  CONTENT "#pragma once\nnamespace ew::opencl::source {\n@embedded@}\n")

ew_library(ew_cl
  SOURCES casts.cpp device.cpp estimate.cpp khronos.cpp launch.cpp limits.cpp method.cpp
    op_list.cpp operator.cpp placement.cpp programs.cpp scales.cpp session.cpp
    tables.cpp tuner.cpp view.cpp
  LINK ew_core ${CMAKE_DL_LIBS})
target_sources(ew_cl PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/ew/cl.hpp)
target_include_directories(ew_cl PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(ew_cl SYSTEM
  PUBLIC $<BUILD_INTERFACE:${EW_OPENCL_C_DIR}> $<BUILD_INTERFACE:${EW_OPENCL_CXX_DIR}>)

# A cross build has no driver to test with.
if(EW_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  ew_test(ew_cl_test SOURCES tests/host_test.cpp tests/kernel_test.cpp tests/operator_test.cpp
    LINK ew_cl ew_reference LABELS opencl)
  # Drivers keep their compilers' memory until the process ends.
  set_tests_properties(ew_cl_test PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endif()

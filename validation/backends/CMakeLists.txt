add_subdirectory(opencl)
ew_library(ew_backends SOURCES builtin.cpp cpu.cpp python_host.cpp tflite.cpp
  LINK ew_backend_opencl ew_kernels ew_reference ew_support)

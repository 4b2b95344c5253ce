add_subdirectory(opencl)
target_sources(ew_sweep PRIVATE builtin.cpp cpu.cpp python_host.cpp tflite.cpp)

ew_library(ew_backends SOURCES builtin.cpp cpu.cpp LINK ew_kernels ew_reference ew_support)

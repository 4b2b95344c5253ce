ew_library(ew_backends SOURCES builtin.cpp LINK ew_reference ew_support)

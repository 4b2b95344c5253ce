ew_library(ew_reference SOURCES error.cpp scalar.cpp tensor.cpp LINK ew_core)

ew_library(ew_npy SOURCES file.cpp header.cpp LINK ew_support)
ew_test(ew_npy_tests SOURCES tests/header_test.cpp LINK ew_npy)

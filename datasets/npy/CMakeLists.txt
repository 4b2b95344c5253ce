target_sources(ew_datasets PRIVATE file.cpp header.cpp)
ew_test(ew_npy_tests SOURCES tests/header_test.cpp LINK ew_datasets)

# ci/fuzz builds these with Clang. This target puts them in the list that clang-tidy reads.
add_library(ew_fuzz_entries OBJECT EXCLUDE_FROM_ALL case_id.cpp npy.cpp)
ew_set_options(ew_fuzz_entries)
target_link_libraries(ew_fuzz_entries PRIVATE ew_core)
set_target_properties(ew_fuzz_entries PROPERTIES UNITY_BUILD OFF)

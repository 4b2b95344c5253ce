find_package(Threads REQUIRED)
ew_library(ew_report LINK ew_results Threads::Threads)
# The time goes into parsing, which is not here, and -O2 takes twice as long to compile.
target_compile_options(ew_report PRIVATE -O1)

add_subdirectory(files)
add_subdirectory(gate)
add_subdirectory(page)

add_subdirectory(files)
add_subdirectory(gate)
add_subdirectory(page)

add_subdirectory(npy)

# A project of its own, to copy. It is also built within ewcheck, as a test.
cmake_minimum_required(VERSION 3.25)
project(ew_examples LANGUAGES CXX)

if(NOT TARGET ew::ew)
  find_package(ew 0.1 REQUIRED)
endif()

add_executable(broadcast_add broadcast_add.cpp)
target_link_libraries(broadcast_add PRIVATE ew::ew)

add_test(NAME ew_example COMMAND broadcast_add)
set_tests_properties(ew_example PROPERTIES LABELS unit
  PASS_REGULAR_EXPRESSION "^11 22 33 14 25 36 from ")

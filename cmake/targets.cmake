# How this project's targets are compiled, and how its tests are declared.

# Results are defined bit for bit, so these flags come after, and undo, any that the user or an
# enclosing project sets: no fast math, and no multiply fused with an add unless the code asks.
# An enclosing project that has chosen no build type still gets an optimised library.
function(ew_set_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off $<$<CONFIG:>:-O2>
    -fno-semantic-interposition -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${EW_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
endfunction()

# Where the modules that ewcheck loads are installed, and that folder as seen from the program.
set(EW_MODULE_DIR ${CMAKE_INSTALL_LIBDIR}/ewcheck)
file(RELATIVE_PATH EW_MODULE_FOLDER ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ewcheck)

# ew_module(target name): a library that is built beside ewcheck, as ew-NAME.so.
function(ew_module target name)
  ew_set_options(${target})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ew-${name}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  if(EW_INSTALL AND PROJECT_IS_TOP_LEVEL)
    install(TARGETS ${target} LIBRARY DESTINATION ${EW_MODULE_DIR})
  endif()
endfunction()

# ew_library(name SOURCES ... LINK ...)
function(ew_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(${target} STATIC ${arg_SOURCES})
  ew_set_options(${target})
  target_link_libraries(${target} PUBLIC ${arg_LINK})
endfunction()

# ew_test(name SOURCES ... LINK ... [LABELS ...]): one GoogleTest program, as one CTest test, since
# starting a process for each case is slow under QEMU.
function(ew_test target)
  if(NOT EW_BUILD_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;LABELS")
  add_executable(${target} ${arg_SOURCES})
  ew_set_options(${target})
  # Optimising GoogleTest's macros takes longer than running them.
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE ${arg_LINK} GTest::gtest_main GTest::gmock)
  add_dependencies(unit_tests ${target})
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1)
  set_tests_properties(${target} PROPERTIES LABELS "unit;${arg_LABELS}" TIMEOUT 600)
endfunction()

# ew_pytest(name file... [ENVIRONMENT var=value...] [LABELS ...]): tests of the command as a user
# runs it. They find it in $EWCHECK, a CMake list that starts with the emulator in a cross build,
# or use the fixture in cli/tests/ew_fixture.py.
function(ew_pytest test)
  if(NOT EW_BUILD_TESTS OR NOT EW_PYTHON)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ENVIRONMENT;LABELS")
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:ewcheck>)
  add_test(NAME ${test} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} -E env "EWCHECK=${command}" PYTHONDONTWRITEBYTECODE=1
      PYTHONPATH=${PROJECT_SOURCE_DIR}/cli/tests ${arg_ENVIRONMENT}
      ${EW_PYTHON} -m pytest -q -p no:cacheprovider -p ew_fixture ${arg_UNPARSED_ARGUMENTS})
  set_tests_properties(${test} PROPERTIES LABELS "command;${arg_LABELS}" TIMEOUT 600)
endfunction()

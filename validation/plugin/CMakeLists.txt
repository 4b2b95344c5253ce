# All that a plug-in needs.
add_library(ew_plugin_header INTERFACE)
target_sources(ew_plugin_header INTERFACE FILE_SET HEADERS BASE_DIRS include
  FILES include/ew/plugin.h)
add_library(ew::plugin ALIAS ew_plugin_header)

target_sources(ew_sweep PRIVATE bridge.cpp catalogue.cpp checked_call.cpp library.cpp)
target_link_libraries(ew_sweep PUBLIC ew_plugin_header ${CMAKE_DL_LIBS})
target_compile_definitions(ew_sweep PRIVATE EW_MODULE_FOLDER="${EW_MODULE_FOLDER}")

ew_test(ew_plugin_tests SOURCES tests/abi_test.cpp tests/bridge_test.cpp LINK ew_sweep)
# A process is slow to start under QEMU, where a few tests show that plug-ins load, that SVE's
# length is varied and that the oracles agree.
if(CMAKE_CROSSCOMPILING)
  set(only -k "least_plugin or sve or own_oracle")
endif()
ew_pytest(ew_plugin_command_tests tests/test_plugins.py tests/test_oracles.py ${only} ENVIRONMENT
  EW_COMPILER=${CMAKE_CXX_COMPILER} EW_HAS_BENCH=$<$<TARGET_EXISTS:ew_bench_tests>:1>)

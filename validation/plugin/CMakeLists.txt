# All that a plug-in needs.
add_library(ew_plugin_header INTERFACE)
target_sources(ew_plugin_header INTERFACE FILE_SET HEADERS BASE_DIRS include
  FILES include/ew/plugin.h)
add_library(ew::plugin ALIAS ew_plugin_header)

ew_library(ew_plugin SOURCES bridge.cpp catalogue.cpp cpu_features.cpp library.cpp
  LINK ew_backends ew_plugin_header ew_validation ${CMAKE_DL_LIBS})
file(RELATIVE_PATH adapter_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ewcheck)
target_compile_definitions(ew_plugin PRIVATE EW_ADAPTER_FOLDER="${adapter_folder}")

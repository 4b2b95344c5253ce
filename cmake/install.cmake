# What `cmake --install` and CPack deliver. Every path is relative, so a tarball works anywhere.
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ew)

function(ew_install_pkg_config name description libraries)
  file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/ew.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

get_target_property(kernel_links ew_kernels INTERFACE_LINK_LIBRARIES)
if(kernel_links MATCHES OpenMP)
  set(EW_NEEDS_OPENMP TRUE)
  set(openmp_flags ${OpenMP_CXX_FLAGS})
endif()

set_target_properties(ew_core PROPERTIES EXPORT_NAME core)
set_target_properties(ew_kernels PROPERTIES EXPORT_NAME ew)
install(TARGETS ew_core ew_kernels EXPORT ew-targets FILE_SET HEADERS)
install(EXPORT ew-targets NAMESPACE ew:: DESTINATION ${config_dir})
ew_install_pkg_config(ew "Exact element-wise kernels for the CPU"
  "-lew_kernels -lew_core ${openmp_flags}")

if(TARGET ew_cl)
  set_target_properties(ew_cl PROPERTIES EXPORT_NAME cl)
  install(TARGETS ew_cl EXPORT ew-cl-targets FILE_SET HEADERS)
  install(EXPORT ew-cl-targets NAMESPACE ew:: DESTINATION ${config_dir})
  ew_install_pkg_config(ew-cl "Exact element-wise kernels for OpenCL" "-lew_cl -lew_core -ldl")
endif()

configure_package_config_file(cmake/ew-config.cmake.in ew-config.cmake
  INSTALL_DESTINATION ${config_dir} NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(ew-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ew-config.cmake ${PROJECT_BINARY_DIR}/ew-config-version.cmake
  DESTINATION ${config_dir})

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(EW_BUILD_TOOLS)
  install(TARGETS ewcheck)
  set_target_properties(ew_plugin_header PROPERTIES EXPORT_NAME plugin)
  install(TARGETS ew_plugin_header EXPORT ew-targets FILE_SET HEADERS)
  include(cmake/bundle.cmake)
endif()
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME ewcheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The ewcheck authors")
set(CPACK_PACKAGE_DESCRIPTION "The ewcheck command, and the static libraries and headers of ew.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)

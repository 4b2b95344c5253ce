# What a package carries of other people's work: the notices of all that is compiled in and, from a
# cross build, every library but the C library, since a board may have no other.

set(notices_dir ${CMAKE_INSTALL_DOCDIR}/notices)

# Debian's notices, under the names of their packages.
function(ew_install_notices root)
  foreach(package ${ARGN})
    file(REAL_PATH ${root}/usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${notices_dir} RENAME ${package} OPTIONAL)
  endforeach()
endfunction()

# Each under its soname, which is the one that the loader asks for.
function(ew_install_libraries destination)
  foreach(link ${ARGN})
    cmake_path(GET link FILENAME soname)
    file(REAL_PATH ${link} library)
    install(FILES ${library} DESTINATION ${destination} RENAME ${soname})
  endforeach()
endfunction()

ew_install_notices("" libcli11-dev libeigen3-dev libfmt-dev libgomp1 libjs-chart.js
  nlohmann-json3-dev opencl-c-headers opencl-clhpp-headers)
# The notices refer to these.
foreach(licence Apache-2.0 GPL-3 MPL-2.0)
  install(FILES /usr/share/common-licenses/${licence} DESTINATION ${notices_dir} OPTIONAL)
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()

# GCC's have a folder of their own, to be deleted on a board that has later ones.
foreach(soname libgcc_s.so.1 libgomp.so.1 libstdc++.so.6)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${soname}
    OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(IS_ABSOLUTE ${library})
    ew_install_libraries(${EW_MODULE_DIR}/gcc ${library})
  endif()
endforeach()
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  ew_install_notices("" libstdc++6-armhf-cross)
else()
  ew_install_notices("" libstdc++6-arm64-cross)
endif()

if(EXISTS "${EW_PEERS_ROOT}")
  set(names arm_compute arm_compute_core benchmark cpuinfo pthreadpool XNNPACK)
  if(TARGET ew_peer_sleef)
    list(APPEND names sleef)
  endif()
  set(folder ${EW_PEERS_ROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
  foreach(name ${names})
    file(GLOB files ${folder}/lib${name}.so.*)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${files} OUTPUT_VARIABLE headers ERROR_QUIET)
    if(headers MATCHES "SONAME +([^\n]+)")
      ew_install_libraries(${EW_MODULE_DIR} ${folder}/${CMAKE_MATCH_1})
    endif()
  endforeach()
  file(GLOB packages RELATIVE ${EW_PEERS_ROOT}/versions ${EW_PEERS_ROOT}/versions/*)
  list(FILTER packages EXCLUDE REGEX "-dev$")
  ew_install_notices(${EW_PEERS_ROOT} ${packages})
endif()

# Unlike a RUNPATH, an RPATH also serves the modules, the plug-ins and what they need in turn.
set_target_properties(ewcheck PROPERTIES
  INSTALL_RPATH "$ORIGIN/${EW_MODULE_FOLDER};$ORIGIN/${EW_MODULE_FOLDER}/gcc")
target_link_options(ewcheck PRIVATE LINKER:--disable-new-dtags)

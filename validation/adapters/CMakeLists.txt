# Other people's libraries as plug-ins, each a module that ewcheck finds by its name.
option(EW_BUILD_ADAPTERS "Build an adapter for each of ACL, XNNPACK, Eigen and SLEEF that is found" ON)
add_custom_target(ew_adapters)
add_custom_target(ew_tested_adapters)  # It leaves out Eigen's second build, which is slow to compile.
if(NOT EW_BUILD_ADAPTERS)
  return()
endif()

# A cross build must not take the host's libraries for the target's.
if(CMAKE_CROSSCOMPILING)
  set(EW_PEERS_ROOT ${PROJECT_SOURCE_DIR}/build/peers/${CMAKE_SYSTEM_PROCESSOR} CACHE PATH
    "Where the target's packages are unpacked")
  if(NOT EXISTS ${EW_PEERS_ROOT})
    message(STATUS "The adapters are off: ci/peers fetches their libraries")
    return()
  endif()
  set(search PATHS ${EW_PEERS_ROOT}/usr/include ${EW_PEERS_ROOT}/usr/lib
    PATH_SUFFIXES ${CMAKE_LIBRARY_ARCHITECTURE} NO_DEFAULT_PATH)
endif()

# XNNPACK's headers have no version, nor have ACL's as Debian builds it. A library that is not the
# package's is named by its checksum, after the version that ACL's own build writes into it.
function(ew_package_version result package library)
  if(CMAKE_CROSSCOMPILING)
    set(packaged ${EW_PEERS_ROOT}/usr/lib)
    set(query cat ${EW_PEERS_ROOT}/versions/${package})
  else()
    set(packaged /usr/lib)
    set(query dpkg-query -W -f "\${Version}" ${package})
  endif()
  cmake_path(IS_PREFIX packaged ${library} is_packaged)
  if(is_packaged)
    execute_process(COMMAND ${query} OUTPUT_VARIABLE version ERROR_QUIET)
  else()
    file(SHA256 ${library} checksum)
    string(SUBSTRING "sha256:${checksum}" 0 19 version)
    file(STRINGS ${library} banner REGEX "^arm_compute_version=" LIMIT_COUNT 1)
    if(banner MATCHES "=v([0-9.]+)")
      string(PREPEND version "${CMAKE_MATCH_1} ")
    endif()
  endif()
  set(${result} "${version}" PARENT_SCOPE)
endfunction()

# ew_peer(name INCLUDE dir LINK library...): what code that calls the library needs.
function(ew_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "INCLUDE;LINK")
  add_library(ew_peer_${name} INTERFACE)
  target_include_directories(ew_peer_${name} SYSTEM INTERFACE ${arg_INCLUDE})
  target_link_libraries(ew_peer_${name} INTERFACE ${arg_LINK})
  # Unlike a RUNPATH, an RPATH also finds what the library itself needs.
  target_link_options(ew_peer_${name} INTERFACE LINKER:--disable-new-dtags)
endfunction()

function(ew_adapter build library version)
  set(target ew_adapter_${build})
  add_library(${target} MODULE ${library}.cpp)
  ew_module(${target} ${build})
  target_link_libraries(${target} PRIVATE ew::plugin ew_peer_${library})
  target_compile_definitions(${target} PRIVATE EW_LIBRARY_VERSION="${version}")
  # Zero is the default of each field of an ew_backend.
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
  # Hidden symbols keep one build of Eigen from calling into another.
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  add_dependencies(ew_adapters ${target})
  if(NOT build MATCHES "^eigen-(avx512|fp16)$")
    add_dependencies(ew_tested_adapters ${target})
  endif()
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)")
  set(is_arm TRUE)
  find_path(EW_ACL_DIR arm_compute/runtime/Tensor.h ${search})
  find_library(EW_ACL arm_compute ${search})
  find_library(EW_ACL_CORE arm_compute_core ${search})
  if(EW_ACL_DIR AND EW_ACL)
    # Only old versions have the second library.
    ew_peer(acl INCLUDE ${EW_ACL_DIR} LINK ${EW_ACL} $<$<BOOL:${EW_ACL_CORE}>:${EW_ACL_CORE}>)
    ew_package_version(version libarm-compute-dev ${EW_ACL})
    ew_adapter(acl acl "${version}")
  else()
    message(STATUS "The acl adapter is off: it needs Arm Compute Library")
  endif()
endif()

find_path(EW_XNNPACK_DIR xnnpack.h ${search})
find_library(EW_XNNPACK XNNPACK ${search})
find_library(EW_PTHREADPOOL pthreadpool ${search})
if(EW_XNNPACK_DIR AND EW_XNNPACK AND EW_PTHREADPOOL)
  file(READ ${EW_XNNPACK_DIR}/xnnpack.h header)
  if(header MATCHES xnn_create_unary_elementwise_nc)
    set(xnnpack_source xnnpack)
  elseif(NOT header MATCHES "xnn_caches_t|xnn_reshape_")
    set(xnnpack_source xnnpack_2022)
  else()
    message(WARNING "The xnnpack adapter is off: it does not compile with the XNNPACK in "
      "${EW_XNNPACK_DIR}, which is newer than February 2022 and older than November 2024")
  endif()
else()
  message(STATUS "The xnnpack adapter is off: it needs XNNPACK and pthreadpool")
endif()
if(xnnpack_source)
  ew_peer(${xnnpack_source} INCLUDE ${EW_XNNPACK_DIR} LINK ${EW_XNNPACK} ${EW_PTHREADPOOL})
  ew_package_version(version libxnnpack-dev ${EW_XNNPACK})
  ew_adapter(xnnpack ${xnnpack_source} "${version}")
endif()

set(avx2 -mavx2 -mfma -mf16c)
set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
set(avx2_features "avx2 fma f16c")
set(avx512_features "${avx2_features} avx512f avx512bw avx512dq avx512vl")

find_path(EW_SLEEF_DIR sleef.h ${search})
find_library(EW_SLEEF sleef ${search})
if(NOT EW_SLEEF_DIR OR NOT EW_SLEEF OR CMAKE_SIZEOF_VOID_P EQUAL 4)
  message(STATUS "The sleef adapter is off: it needs SLEEF, on x86-64 or AArch64")
else()
  ew_peer(sleef INCLUDE ${EW_SLEEF_DIR} LINK ${EW_SLEEF})
  file(STRINGS ${EW_SLEEF_DIR}/sleef.h version REGEX "^#define SLEEF_VERSION_")
  list(TRANSFORM version REPLACE "^.* " "")
  list(JOIN version . version)
  set(builds avx2 avx512)
  if(is_arm)
    set(builds neon)
  endif()
  foreach(build ${builds})
    ew_adapter(sleef-${build} sleef ${version})
    target_compile_options(ew_adapter_sleef-${build} PRIVATE ${${build}})
    target_compile_definitions(ew_adapter_sleef-${build}
      PRIVATE EW_CPU_FEATURES="${${build}_features}")
  endforeach()
endif()

# -O3, since Eigen leaves comparisons and narrow integers to the compiler's vectoriser; -fwrapv,
# since it leaves signed overflow to the compiler too.
function(ew_eigen_adapter build features)
  ew_adapter(eigen-${build} eigen ${Eigen3_VERSION})
  target_compile_options(ew_adapter_eigen-${build} PRIVATE -O3 -fwrapv ${ARGN})
  target_compile_definitions(ew_adapter_eigen-${build}
    PRIVATE EW_EIGEN_BUILD="${build}" EW_CPU_FEATURES="${features}")
  target_link_libraries(ew_adapter_eigen-${build} PRIVATE OpenMP::OpenMP_CXX)
endfunction()

# Eigen 5 would refuse a request for version 3.4.
find_package(Eigen3 QUIET NO_MODULE)
find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT Eigen3_FOUND OR NOT OpenMP_CXX_FOUND)
  message(STATUS "The eigen adapter is off: it needs Eigen and OpenMP")
elseif(Eigen3_VERSION VERSION_LESS 3.4)
  message(WARNING "The eigen adapter is off: it does not compile with Eigen ${Eigen3_VERSION}, "
    "which is older than 3.4")
else()
  ew_peer(eigen LINK Eigen3::Eigen)
  # GCC 12 warns of its own AVX-512 intrinsics.
  target_compile_options(ew_peer_eigen INTERFACE
    $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized>)
  if(is_arm AND CMAKE_SIZEOF_VOID_P EQUAL 4)
    ew_eigen_adapter(neon "neon vfpv4" -mfpu=neon-vfpv4)
  elseif(is_arm)
    ew_eigen_adapter(neon "")
    ew_eigen_adapter(fp16 "fp16" -march=armv8.2-a+fp16)
  else()
    # Eigen 3.4.0 notices -mf16c under Clang alone, and otherwise converts f16 in software.
    ew_eigen_adapter(avx2 "${avx2_features}" ${avx2} -DEIGEN_HAS_FP16_C=)
    ew_eigen_adapter(avx512 "${avx512_features}" ${avx512} -DEIGEN_HAS_FP16_C=)
    # clang-tidy is slow on Eigen, and sees the same code in the other build.
    set_target_properties(ew_adapter_eigen-avx512 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endif()
endif()

if(EW_BUILD_TESTS)
  add_subdirectory(tests)
endif()

ew_library(ew_kernels
  SOURCES
    configured_kernel.cpp dispatch.cpp operator.cpp threads.cpp
    plan/axis_order.cpp plan/broadcast_plan.cpp plan/tile_copier.cpp plan/tiled_loop.cpp
    plan/transposing_loop.cpp
    quantized/choose_method.cpp quantized/estimate.cpp quantized/exact_ties.cpp
    quantized/fixed_point.cpp quantized/fixed_point16.cpp quantized/fused_factors.cpp
    quantized/long_multiply.cpp quantized/requantize.cpp quantized/scale_ratio.cpp
    quantized/slopes.cpp quantized/table.cpp quantized/verified_multiplier.cpp
  LINK ew_core)
target_sources(ew_kernels PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/ew/operator.hpp)

option(EW_OPENMP "Run large tensors on several threads" ON)
if(EW_OPENMP)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(OpenMP_CXX_FOUND)
    target_link_libraries(ew_kernels PRIVATE OpenMP::OpenMP_CXX)
  else()
    message(STATUS "Threads are off: they need OpenMP")
  endif()
endif()

# Compiles targets/target.cpp for one instruction set, into the namespace ew::cpu::NAME.
function(ew_cpu_target name simd)
  set(target ew_kernels_${name})
  add_library(${target} OBJECT targets/target.cpp)
  ew_set_options(${target})
  target_link_libraries(${target} PRIVATE ew_core)
  target_compile_definitions(${target} PRIVATE EW_TARGET=${name} EW_SIMD_${simd})
  # Without -O2 every vector instruction would be a function call. Link-time optimisation could move
  # one target's instructions into another's code. Strict aliasing is off because a kernel reads a
  # tensor as whichever lane type suits the op.
  target_compile_options(${target} PRIVATE -O2 -fno-lto -fno-strict-aliasing ${ARGN})
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    # These checks keep every lambda's captures in memory, and multiply the time to compile.
    target_compile_options(${target} PRIVATE -O1 -g0 -fno-sanitize-address-use-after-scope
      -fno-sanitize=null,alignment,pointer-overflow,object-size,nonnull-attribute)
  endif()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF CXX_VISIBILITY_PRESET hidden)
  target_sources(ew_kernels PRIVATE $<TARGET_OBJECTS:${target}>)
  list(APPEND target_objects $<TARGET_OBJECTS:${target}>)
  return(PROPAGATE target_objects)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  ew_cpu_target(neon NEON -march=armv8-a)
  ew_cpu_target(neon_fp16 NEON -march=armv8.2-a+fp16)
  ew_cpu_target(neon_bf16 NEON -march=armv8.2-a+bf16)
  ew_cpu_target(sve SVE -march=armv8.2-a+sve)
  ew_cpu_target(sve2 SVE -march=armv8.2-a+sve2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^arm" AND CMAKE_SIZEOF_VOID_P EQUAL 4)
  ew_cpu_target(neon NEON32 -march=armv7-a -mfpu=neon-vfpv4 -mfp16-format=ieee)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  # -march comes first so that a user's -march=native adds nothing.
  set(avx2 -march=x86-64 -mavx2 -mfma -mf16c)
  # On x86, GCC does not interleave the vectors of an unrolled loop unless it is asked to.
  list(APPEND avx2 "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
  set(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi2)
  ew_cpu_target(avx2 AVX2 ${avx2})
  ew_cpu_target(avx512 AVX512 ${avx512})
  ew_cpu_target(avx512_vbmi AVX512 ${avx512} -mavx512vbmi)
  ew_cpu_target(avx512_vnni AVX512 ${avx512} -mavx512vnni)
  ew_cpu_target(avx512_bf16 AVX512 ${avx512} -mavx512bf16)
  ew_cpu_target(avx512_fp16 AVX512 ${avx512} -mavx512fp16)
endif()

ew_test(ew_kernels_tests LINK ew_kernels ew_reference
  SOURCES tests/allocation_test.cpp tests/operator_test.cpp tests/plan_test.cpp
    tests/quantized_test.cpp)
ew_test(ew_concurrency_test LINK ew_kernels SOURCES tests/concurrency_test.cpp)

if(target_objects AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|-march")
  list(JOIN target_objects ":" target_objects)
  ew_pytest(ew_disassembly tests/test_disassembly.py
    ENVIRONMENT EW_TARGET_OBJECTS=${target_objects} EW_OBJDUMP=${CMAKE_OBJDUMP} EW_NM=${CMAKE_NM})
endif()

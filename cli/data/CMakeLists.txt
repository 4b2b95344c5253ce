target_sources(ew_cli PRIVATE eval.cpp verification_text.cpp verify.cpp)

if(NOT EW_BUILD_TESTS)
  return()
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(backends neon,sve,sve2)
else()
  set(backends avx2,avx512)
endif()
# A process is slow to start under QEMU, so a cross build tests only what the native one cannot.
if(NOT CMAKE_CROSSCOMPILING)
  string(PREPEND backends reference,)
  ew_pytest(ew_data_tests
    tests/test_eval.py tests/test_npy.py tests/test_parameters.py tests/test_typed_input.py
    tests/test_verify.py)
endif()

add_executable(ew_batch tests/batch.cpp)
ew_set_options(ew_batch)
target_link_libraries(ew_batch PRIVATE ew_cli)
ew_pytest(ew_onnx_tests tests/test_onnx.py
  ENVIRONMENT EW_BACKENDS=${backends} EW_BATCH=$<TARGET_FILE:ew_batch>)
if(NOT CMAKE_CROSSCOMPILING)
  ew_pytest(ew_onnx_activation_tests tests/test_onnx_activations.py
    ENVIRONMENT EW_BATCH=$<TARGET_FILE:ew_batch>)
endif()

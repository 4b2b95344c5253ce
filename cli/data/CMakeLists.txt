ew_library(ew_cli_data SOURCES eval.cpp number_list.cpp request.cpp source.cpp verify.cpp
  LINK ew_cli_common ew_npy)

if(NOT CMAKE_CROSSCOMPILING)
  ew_pytest(ew_data_tests tests/test_eval.py tests/test_npy.py tests/test_verify.py)
endif()
ew_pytest(ew_onnx_tests tests/test_onnx.py ENVIRONMENT EW_BACKENDS=reference)

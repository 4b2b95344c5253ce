target_sources(ew_cli PRIVATE cases.cpp findings.cpp layers.cpp list.cpp matrix.cpp progress.cpp
  run.cpp summary.cpp written_contract.cpp)

ew_pytest(ew_sweep_tests tests/test_run.py)
if(NOT CMAKE_CROSSCOMPILING)
  ew_pytest(ew_sweep_file_tests tests/test_ci.py tests/test_contracts.py
    tests/test_known_extent.py tests/test_layers.py tests/test_own_cases.py
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER})
  ew_pytest(ew_sweep_output_tests tests/test_output.py
    ENVIRONMENT EW_COMPILER=${CMAKE_CXX_COMPILER})
  ew_test(ew_summary_tests SOURCES tests/summary_test.cpp LINK ew_cli)
endif()

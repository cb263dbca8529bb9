rowflow_add_tests(cuda
  SOURCES ahead_of_time_test.cpp cache_test.cpp compile_test.cpp driver_test.cpp fake_driver.cpp
          faults_test.cpp fork_test.cpp interop_test.cpp libraries_test.cpp row_range_test.cpp
          rows_test.cpp ../support/throws.cpp
  LIBRARIES rowflow-test-frames)

rowflow_add_stand_in(rowflow-fake-nvrtc . libfake-nvrtc.so fake_nvrtc.cpp)
rowflow_add_stand_in(rowflow-fake-builtins . libnvrtc-builtins.so.11.4 fake_builtins.cpp)
add_dependencies(rowflow-test-cuda rowflow-fake-nvrtc rowflow-fake-builtins)

rowflow_add_tests(pictures
  SOURCES any_format_test.cpp equivalence_test.cpp levels_test.cpp places_test.cpp sensors_test.cpp
  LIBRARIES rowflow-test-frames)
if(ROWFLOW_HAS_CUDA)
  target_sources(rowflow-test-pictures PRIVATE compile_test.cpp)
endif()

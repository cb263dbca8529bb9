rowflow_add_tests(pictures
  SOURCES equivalence_test.cpp
  LIBRARIES rowflow-test-frames)
if(ROWFLOW_HAS_CUDA)
  target_sources(rowflow-test-pictures PRIVATE compile_test.cpp)
endif()

rowflow_add_tests(adaptive
  SOURCES equivalence_test.cpp flatfield_test.cpp known_answers_test.cpp pixelate_test.cpp
          planning_test.cpp sequence_test.cpp
  LIBRARIES rowflow-test-frames rowflow-test-files)
if(ROWFLOW_HAS_CUDA)
  target_sources(rowflow-test-adaptive PRIVATE compile_test.cpp)
endif()

rowflow_add_tests(adaptive-precision SOURCES formula_test.cpp LIBRARIES rowflow-test-frames)
if(TARGET rowflow-opencv)
  target_sources(rowflow-test-adaptive-precision PRIVATE opencv_test.cpp)
  target_link_libraries(rowflow-test-adaptive-precision PRIVATE rowflow-opencv)
endif()

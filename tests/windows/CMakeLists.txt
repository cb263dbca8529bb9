rowflow_add_tests(windows
  SOURCES bilateral_test.cpp equivalence_test.cpp known_answers_test.cpp large_test.cpp
          mask_text_test.cpp precision_test.cpp
  LIBRARIES rowflow-test-frames)
# A program of its own, so that no other test loads OpenCV and all that it links.
if(TARGET rowflow-opencv)
  rowflow_add_tests(windows-opencv SOURCES opencv_test.cpp
    LIBRARIES rowflow-test-frames rowflow-opencv)
endif()
if(ROWFLOW_HAS_CUDA)
  target_sources(rowflow-test-windows PRIVATE compile_test.cpp)
endif()

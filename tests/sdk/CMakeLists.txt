rowflow_add_tests(sdk
  SOURCES chain/chain_test.cpp
          comparison_test.cpp
          equivalence_test.cpp
          image/image_test.cpp
          plan/graph_test.cpp
          plan/plan_test.cpp
          reference/known_answers_test.cpp
          runtime/calls_test.cpp
          runtime/running_test.cpp
  LIBRARIES rowflow-test-frames)

# A program of its own, so that no other test loads OpenCV and all that it links.
rowflow_add_tests(opencv SOURCES reference/opencv_test.cpp LIBRARIES rowflow-test-frames)
if(TARGET rowflow-opencv)
  target_link_libraries(rowflow-test-opencv PRIVATE rowflow-opencv)
endif()

set(sources calls_test.cpp endurance_test.cpp equivalence_test.cpp place_test.cpp script.cpp
            trial.cpp)
if(ROWFLOW_HAS_CUDA)
  list(APPEND sources neighbours_test.cpp)
endif()
rowflow_add_tests(rows SOME_ALONE SOURCES ${sources} LIBRARIES rowflow-test-frames)

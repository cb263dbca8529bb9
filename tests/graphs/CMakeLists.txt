rowflow_add_tests(graphs
  SOURCES equivalence_test.cpp expression_test.cpp operators_test.cpp planning_test.cpp
          ports_test.cpp text_test.cpp
  LIBRARIES rowflow-test-frames)
if(ROWFLOW_HAS_CUDA)
  target_sources(rowflow-test-graphs PRIVATE compile_test.cpp)
endif()
if(TARGET rowflow-opencv)
  rowflow_add_tests(graphs-precision SOURCES opencv_test.cpp
                    LIBRARIES rowflow-test-frames rowflow-opencv)
endif()

find_program(ROWFLOW_PYTHON python3 HINTS /usr/bin)
if(ROWFLOW_PYTHON AND NOT CMAKE_CROSSCOMPILING AND NOT ROWFLOW_SANITIZE)
  add_test(NAME expressions-equal-numpy
    COMMAND "${ROWFLOW_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/numpy_test.py" $<TARGET_FILE:rowflow-cli>)
  set_tests_properties(expressions-equal-numpy PROPERTIES SKIP_RETURN_CODE 77)
endif()

rowflow_add_tests(cpu SOURCES arithmetic_test.cpp chains_test.cpp expressions_test.cpp resources_test.cpp
                  LIBRARIES rowflow-test-frames)

# A sanitizer's runtime has to be the first library of its process, which in Python it is not.
if(NOT TARGET gstrowflow OR ROWFLOW_SANITIZE)
  return()
endif()

add_library(rowflow-test-binding MODULE binding.cpp)
target_link_libraries(rowflow-test-binding PRIVATE rowflow::rowflow)
add_dependencies(rowflow-test-binding gstrowflow rowflow-io)

# The distribution's Python, which its modules are for. .ci/check-python-arm.sh tests a cross build.
find_program(ROWFLOW_PYTHON python3 HINTS /usr/bin)
if(ROWFLOW_PYTHON AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME python-loads-libraries-in-any-order
    COMMAND "${ROWFLOW_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/load_order_test.py"
            $<TARGET_FILE_DIR:gstrowflow> $<TARGET_FILE:rowflow-test-binding>)
  set_tests_properties(python-loads-libraries-in-any-order PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
                       ENVIRONMENT "ROWFLOW_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
endif()

rowflow_add_tests(custom
  SOURCES host_test.cpp planning_test.cpp running_test.cpp
  LIBRARIES rowflow-test-frames rowflow-test-files)
if(ROWFLOW_HAS_CUDA)
  target_sources(rowflow-test-custom PRIVATE compile_test.cpp)
endif()

# The examples are compiled in, so that the tests of them run wherever the program is taken.
foreach(name bilateral spotlight unsharp)
  set(file "${PROJECT_SOURCE_DIR}/apps/examples/custom/${name}.cu")
  file(READ "${file}" ${name}_text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
endforeach()
configure_file(examples.hpp.in custom_examples.hpp @ONLY)
target_include_directories(rowflow-test-custom PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

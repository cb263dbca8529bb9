if(NOT TARGET rowflow-test-jetson)
  return()
endif()

rowflow_add_tests(import
  SOURCES array_test.cpp dmabuf_test.cpp registration_test.cpp
  LIBRARIES rowflow-test-frames rowflow-test-jetson)

# A process can load only one libnvbufsurface.
add_library(rowflow-nvmm-cases OBJECT nvmm_test.cpp)
target_link_libraries(rowflow-nvmm-cases PUBLIC rowflow-test-frames rowflow-test-jetson)
foreach(jetpack 5 7)
  rowflow_add_tests(nvmm-jetpack${jetpack}
    SOURCES $<TARGET_OBJECTS:rowflow-nvmm-cases>
    LIBRARIES rowflow-test-frames rowflow-test-jetson rowflow-jetpack${jetpack})
endforeach()

if(NOT TARGET gstrowflow)
  return()
endif()

pkg_check_modules(ROWFLOW_GSTREAMER_CHECK REQUIRED IMPORTED_TARGET gstreamer-check-1.0)

add_library(rowflow-test-rig STATIC frames.cpp mix_rig.cpp rig.cpp seeks.cpp strips.cpp)
target_link_libraries(rowflow-test-rig
  PUBLIC rowflow-test-support rowflow::rowflow PkgConfig::ROWFLOW_GSTREAMER
         PkgConfig::ROWFLOW_GSTREAMER_CHECK Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(rowflow-test-rig PUBLIC "${PROJECT_SOURCE_DIR}/gst-plugin/include")
add_dependencies(rowflow-test-rig gstrowflow)

rowflow_add_tests(element
  SOURCES
    adaptive_test.cpp
    allocation_test.cpp
    analytics_test.cpp
    bayer_test.cpp
    caps_test.cpp
    chain_change_test.cpp
    chroma_site_test.cpp
    continuous_events_test.cpp
    continuous_test.cpp
    conversion_test.cpp
    crop_test.cpp
    fields_test.cpp
    files_test.cpp
    foreign_memory_test.cpp
    frame_test.cpp
    graph_test.cpp
    lateness_test.cpp
    message_test.cpp
    meta_test.cpp
    packed_test.cpp
    pipeline_test.cpp
    privacy_test.cpp
    refusal_test.cpp
    regions_test.cpp
    resize_test.cpp
    ten_bit_test.cpp
    tensor_test.cpp
    unread_test.cpp
  LIBRARIES rowflow-test-rig rowflow-test-files)
target_compile_definitions(rowflow-test-element
  PRIVATE ROWFLOW_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
if(TARGET PkgConfig::ROWFLOW_GSTREAMER_CUDA)
  target_sources(rowflow-test-element PRIVATE cuda_memory_test.cpp)
endif()

rowflow_add_tests(element-mix
  SOURCES mix_test.cpp mix_timing_test.cpp
  LIBRARIES rowflow-test-rig)
if(TARGET PkgConfig::ROWFLOW_GSTREAMER_CUDA)
  target_sources(rowflow-test-element-mix PRIVATE mix_cuda_memory_test.cpp)
endif()

rowflow_add_tests(element-tags
  SOURCES tags_test.cpp viewers.cpp
  LIBRARIES rowflow-test-frames rowflow-test-rig rowflow-test-files)

rowflow_add_tests(element-alone SOME_ALONE
  SOURCES endurance_test.cpp resident_test.cpp
  LIBRARIES rowflow-test-rig)

if(TARGET rowflow-test-jetson)
  add_library(rowflow-jetson-cases OBJECT deepstream_test.cpp dmabuf_test.cpp fault_test.cpp
    nvidia_elements.cpp nvidia_elements_test.cpp nvmm.cpp nvmm_caps_test.cpp nvmm_color_test.cpp
    nvmm_mix_test.cpp    nvmm_source_test.cpp nvmm_test.cpp)
  target_link_libraries(rowflow-jetson-cases
    PUBLIC rowflow-test-rig rowflow-test-jetson rowflow-deepstream-meta)
  foreach(jetpack 5 7)
    rowflow_add_tests(element-jetpack${jetpack}
      SOURCES $<TARGET_OBJECTS:rowflow-jetson-cases>
      LIBRARIES rowflow-test-rig rowflow-test-jetson rowflow-jetpack${jetpack} rowflow-deepstream-meta)
    add_dependencies(rowflow-test-element-jetpack${jetpack} rowflow-nvidia-elements)
  endforeach()
endif()

if(TARGET rowflow-profiler)
  rowflow_add_tests(element-trace
    SOURCES trace_test.cpp
    LIBRARIES rowflow-test-rig rowflow-test-jetson)
  add_dependencies(rowflow-test-element-trace rowflow-profiler)
endif()

# The system's gst-launch-1.0 cannot load a plugin that needs a sanitizer's runtime.
if(NOT ROWFLOW_SANITIZE)
  add_test(NAME element-decimal-comma COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/locale.sh")
  set_tests_properties(element-decimal-comma PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "ROWFLOW_BUILD_DIR=${PROJECT_BINARY_DIR}")
endif()

# The project has no C of its own, and the C++ compiler's driver can check some.
add_test(NAME element-meta-header-is-c
  COMMAND "${CMAKE_CXX_COMPILER}" -x c -std=c99 -Wall -Wextra -Werror -fsyntax-only
          ${ROWFLOW_GSTREAMER_CHECK_CFLAGS}
          -include "${PROJECT_SOURCE_DIR}/gst-plugin/include/rowflow/gst/statistic_meta.h" /dev/null)

# A Jetson's libraries, for tests only. They lie in lib/stand-ins, where nothing finds them unasked.

function(rowflow_add_stand_in target folder file)
  add_library(${target} SHARED ${ARGN})
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${target} PUBLIC rowflow-cuda-headers PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file}
    CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/stand-ins/${folder}")
endfunction()

find_path(ROWFLOW_EGL_INCLUDE_DIR EGL/eglext.h)
if(NOT ROWFLOW_HAS_CUDA OR NOT ROWFLOW_EGL_INCLUDE_DIR)
  message(STATUS "Rowflow: no tests of NVMM, which need CUDA's headers and EGL's (libegl-dev)")
  return()
endif()

rowflow_add_stand_in(rowflow-board . libboard.so board.cpp)

foreach(jetpack 5 7)
  rowflow_add_stand_in(rowflow-jetpack${jetpack} jetpack${jetpack} libnvbufsurface.so.1.0.0
                       nvbufsurface.cpp)
  target_compile_definitions(rowflow-jetpack${jetpack} PRIVATE JETPACK=${jetpack})
  target_link_libraries(rowflow-jetpack${jetpack} PUBLIC rowflow-board)
endforeach()

rowflow_add_stand_in(rowflow-egl egl libEGL.so.1 egl.cpp)
target_link_libraries(rowflow-egl PUBLIC rowflow-board)

# It depends on libcuda.so.1, so that what it lacks is found in the real driver. Only that name is
# needed to link it.
rowflow_add_stand_in(rowflow-tegra-driver . libtegra-driver.so driver.cpp)
file(GENERATE OUTPUT empty.c CONTENT "typedef int nothing;\n")
add_library(rowflow-driver-name SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
set_target_properties(rowflow-driver-name PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME libcuda.so.1
                                          LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(rowflow-tegra-driver
  PRIVATE -Wl,--no-as-needed rowflow-driver-name rowflow-board)
set_target_properties(rowflow-tegra-driver PROPERTIES SKIP_BUILD_RPATH ON)

if(EXISTS "${ROWFLOW_CUDA_INCLUDE_DIR}/nvtx3/nvToolsExt.h")
  rowflow_add_stand_in(rowflow-profiler . libprofiler.so profiler.cpp)
  target_link_libraries(rowflow-profiler PRIVATE rowflow-board)
endif()

if(TARGET gstrowflow)
  add_subdirectory(elements)
endif()

add_library(rowflow-test-jetson STATIC jetson.cpp)
target_link_libraries(rowflow-test-jetson PUBLIC rowflow-test-support rowflow-board)
add_dependencies(rowflow-test-jetson rowflow-tegra-driver rowflow-egl)

# All but the command line, so that the tests can link it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp cases/*.cpp report/*.cpp streams/*.cpp tasks/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(rowflow-bench-core STATIC ${sources} peers/camera.cpp peers/row_loops.cpp peers/scalar.cpp
  # Built in, because rowflow::io does not export it.
  "${PROJECT_SOURCE_DIR}/sdk/src/io/output_file.cpp")
target_include_directories(rowflow-bench-core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(rowflow-bench-core
  PUBLIC rowflow-internal
  PRIVATE rowflow::io nlohmann_json::nlohmann_json PkgConfig::TBB)

if(TARGET rowflow-opencv)
  file(GLOB opencv_sources CONFIGURE_DEPENDS peers/opencv*.cpp)
  target_sources(rowflow-bench-core PRIVATE ${opencv_sources})
  target_link_libraries(rowflow-bench-core PRIVATE rowflow-opencv)
endif()

if(ROWFLOW_HAS_CUDA)
  set(yardstick_source "")
  foreach(name shapes limits echo textbook_sobel shared_tiles)
    file(READ gpu/kernels/${name}.cuh text)
    string(APPEND yardstick_source "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS gpu/kernels/${name}.cuh)
  endforeach()
  configure_file(gpu/yardstick_source.hpp.in yardstick_source.hpp @ONLY)
  file(GLOB gpu_sources CONFIGURE_DEPENDS gpu/*.cpp)
  target_sources(rowflow-bench-core PRIVATE ${gpu_sources} peers/cub.cpp)
  target_include_directories(rowflow-bench-core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(rowflow-bench-core PUBLIC rowflow-cuda-headers)

  set(cub_module_name librowflow-bench-cub.so)
  include(peers/CubModule.cmake)
  set_source_files_properties(peers/cub.cpp PROPERTIES
    COMPILE_DEFINITIONS ROWFLOW_BENCH_CUB_MODULE="${rowflow_bin_to_lib}/${cub_module_name}")

  # Only the headers are needed: NPP is loaded at run time.
  find_path(ROWFLOW_NPP_INCLUDE_DIR npp.h
    HINTS ${NPP_ROOT} "${ROWFLOW_CUDA_INCLUDE_DIR}" PATH_SUFFIXES include)
  if(ROWFLOW_NPP_INCLUDE_DIR)
    get_filename_component(npp_hint "${ROWFLOW_NPP_INCLUDE_DIR}/../lib" REALPATH)
    file(GLOB npp_sources CONFIGURE_DEPENDS peers/npp*.cpp)
    target_sources(rowflow-bench-core PRIVATE ${npp_sources})
    # Their recipes are named after the operators, as OpenCV's are.
    set_source_files_properties(${npp_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_include_directories(rowflow-bench-core SYSTEM PRIVATE "${ROWFLOW_NPP_INCLUDE_DIR}")
    set_source_files_properties(peers/npp.cpp
      PROPERTIES COMPILE_DEFINITIONS ROWFLOW_BENCH_NPP_HINT="${npp_hint}")
    message(STATUS "Rowflow: benchmark beside NPP, with headers from ${ROWFLOW_NPP_INCLUDE_DIR}")
  else()
    target_sources(rowflow-bench-core PRIVATE peers/without_npp.cpp)
    message(STATUS "Rowflow: benchmark without NPP, because npp.h was not found (set NPP_ROOT)")
  endif()
endif()

add_executable(rowflow-bench main.cpp)
target_link_libraries(rowflow-bench PRIVATE rowflow-bench-core CLI11::CLI11)
install(TARGETS rowflow-bench COMPONENT tools)

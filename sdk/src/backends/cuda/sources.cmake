# The cuda back end, and the text of kernels/ that it compiles at run time.

set(ROWFLOW_NVRTC_HINT "" CACHE PATH "A folder in which to look for NVRTC at run time")

set(kernels "${PROJECT_SOURCE_DIR}/kernels")
file(GLOB_RECURSE kernel_names CONFIGURE_DEPENDS RELATIVE "${kernels}" "${kernels}/*.cuh")
list(TRANSFORM kernel_names PREPEND "${kernels}/" OUTPUT_VARIABLE kernel_files)
list(JOIN kernel_names "," kernel_names)
add_custom_command(OUTPUT kernel_headers.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${kernels}" "-DNAMES=${kernel_names}"
          -DOUTPUT=kernel_headers.cpp -P "${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake"
  DEPENDS ${kernel_files} "${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake"
  VERBATIM)

file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS src/backends/cuda/*.cpp)
list(FILTER cuda_sources INCLUDE REGEX "/backends/cuda/[^/]+/")
set_source_files_properties(${cuda_sources} PROPERTIES UNITY_GROUP cuda)
target_sources(rowflow-objects PRIVATE ${cuda_sources}
                                       "${CMAKE_CURRENT_BINARY_DIR}/kernel_headers.cpp")
set_source_files_properties(src/backends/cuda/cache/nvrtc_library.cpp PROPERTIES COMPILE_DEFINITIONS
  ROWFLOW_NVRTC_FOLDER="$<$<BOOL:${ROWFLOW_NVRTC_HINT}>:${ROWFLOW_NVRTC_HINT}/>")
target_link_libraries(rowflow-objects PUBLIC rowflow-cuda-headers)
target_compile_definitions(rowflow-objects INTERFACE ROWFLOW_HAS_CUDA)

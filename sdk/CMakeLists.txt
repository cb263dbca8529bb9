# The SDK is compiled once. rowflow::rowflow is the shared library that users link, and
# rowflow-internal the same code with its private headers, for the benchmark. The tests share one
# copy of that, or each of their programs would add its own to the bundle.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/io/[^/]*$|/backends/cuda/[^/]+/[^/]*$|/without_cuda\\.cpp$")
add_library(rowflow-objects OBJECT ${sources})
target_include_directories(rowflow-objects PUBLIC include src "${PROJECT_SOURCE_DIR}/kernels")
target_link_libraries(rowflow-objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
include(src/operators/files.cmake)
include(src/backends/user/prelude.cmake)
set_source_files_properties(src/api/device.cpp
  PROPERTIES COMPILE_DEFINITIONS ROWFLOW_VERSION="${PROJECT_VERSION}")
set_source_files_properties(src/resources/picture.cpp
  PROPERTIES COMPILE_DEFINITIONS ROWFLOW_IO_LIBRARY="librowflow-io.so.${ROWFLOW_SOVERSION}")

pkg_check_modules(TBB REQUIRED IMPORTED_TARGET GLOBAL tbb)
pkg_check_modules(YAML_CPP REQUIRED IMPORTED_TARGET GLOBAL yaml-cpp)
pkg_check_modules(PUGIXML REQUIRED IMPORTED_TARGET GLOBAL pugixml)
pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET GLOBAL minizip zlib)
target_link_libraries(rowflow-objects PUBLIC hwy::hwy PkgConfig::TBB PkgConfig::YAML_CPP PkgConfig::PUGIXML
                                             PkgConfig::MINIZIP)
# The kernels keep arrays of vectors in registers only once their short loops are unrolled. Their
# lists of rows must not be read as vectors, which would wait for the stores that made them.
set_source_files_properties(src/backends/cpu/simd/kernels.cpp src/backends/cpu/simd/program.cpp
  PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-tree-vectorize")
if(ROWFLOW_SANITIZE)
  # The presets' -Og builds in half the time, but this is where the tests spend theirs.
  target_compile_options(rowflow-objects PRIVATE -O1)
endif()
if(ROWFLOW_SANITIZE MATCHES thread)
  # It would see only the half of oneTBB that is in its headers.
  set_source_files_properties(src/backends/cpu/workers.cpp
    PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS ROWFLOW_THREAD_SANITIZER)
endif()

# The cuda back end is a unit of its own, so that builds with and without it share the rest in a cache.
set_target_properties(rowflow-objects PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP core)
if(ROWFLOW_HAS_CUDA)
  include(src/backends/cuda/sources.cmake)
else()
  target_sources(rowflow-objects PRIVATE src/backends/cuda/without_cuda.cpp)
endif()

add_library(rowflow-internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(rowflow-internal PUBLIC rowflow-objects)

add_library(rowflow-internal-shared SHARED EXCLUDE_FROM_ALL)
target_link_libraries(rowflow-internal-shared PUBLIC rowflow-objects)
set_target_properties(rowflow-internal-shared PROPERTIES BUILD_RPATH "$ORIGIN")
# With a RUNPATH, what it loads would not be looked for where a test keeps its stand-ins.
target_link_options(rowflow-internal-shared PRIVATE LINKER:--disable-new-dtags)
# What users link has only the symbols of abi/exports.map.
set_target_properties(rowflow-objects PROPERTIES CXX_VISIBILITY_PRESET default)
target_compile_options(rowflow-objects PRIVATE -fno-semantic-interposition)

add_library(rowflow SHARED)
target_link_libraries(rowflow PRIVATE rowflow-objects)
target_include_directories(rowflow INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                             "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(rowflow INTERFACE cxx_std_17)
set_target_properties(rowflow PROPERTIES BUILD_RPATH "$ORIGIN") # To find rowflow::io.
rowflow_publish_library(rowflow rowflow)

install(DIRECTORY include/rowflow TYPE INCLUDE COMPONENT development)

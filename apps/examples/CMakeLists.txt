# Part of Rowflow's build, and a project of its own when this folder is copied elsewhere.
cmake_minimum_required(VERSION 3.16)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  project(rowflow-examples LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_STANDARD_REQUIRED ON)

  set(ROWFLOW_GIT_URL "" CACHE STRING "Build Rowflow from this repository, instead of finding it")
  set(ROWFLOW_GIT_TAG main CACHE STRING "The tag, branch or commit of that repository")
  if(ROWFLOW_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(rowflow GIT_REPOSITORY "${ROWFLOW_GIT_URL}" GIT_TAG "${ROWFLOW_GIT_TAG}")
    FetchContent_MakeAvailable(rowflow)
  else()
    find_package(rowflow 0.1 REQUIRED)
  endif()
elseif(NOT PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  return() # Rowflow is being fetched, maybe by a copy of this file with the same target names.
endif()

find_package(Threads REQUIRED)

add_executable(rowflow-example-own-frame own_frame.cpp)
target_link_libraries(rowflow-example-own-frame PRIVATE rowflow::rowflow)

add_executable(rowflow-example-rows rows.cpp)
target_link_libraries(rowflow-example-rows PRIVATE rowflow::rowflow)

include(CudaExample.cmake)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(EXAMPLE_GSTREAMER QUIET IMPORTED_TARGET gstreamer-1.0>=1.16)
endif()
if(EXAMPLE_GSTREAMER_FOUND AND TARGET rowflow::gst)
  add_executable(rowflow-example-statistics statistics.cpp)
  target_link_libraries(rowflow-example-statistics PRIVATE rowflow::gst PkgConfig::EXAMPLE_GSTREAMER)
else()
  message(STATUS "Rowflow: no statistics example, which needs GStreamer and Rowflow's element")
endif()

# All but each main.cpp of line-scan and rtp, for the tests to link too.
file(GLOB parts CONFIGURE_DEPENDS line_scan/*.cpp rtp/*.cpp)
list(FILTER parts EXCLUDE REGEX "/main\\.cpp$")
add_library(rowflow-example-parts STATIC EXCLUDE_FROM_ALL ${parts})
target_include_directories(rowflow-example-parts PUBLIC .)
target_link_libraries(rowflow-example-parts PUBLIC rowflow::rowflow)

if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 QUIET)
endif()
if(TARGET CLI11::CLI11)
  add_executable(rowflow-example-line-scan line_scan/main.cpp)
  target_link_libraries(rowflow-example-line-scan PRIVATE rowflow-example-parts CLI11::CLI11)

  add_executable(rowflow-example-rtp rtp/main.cpp)
  target_link_libraries(rowflow-example-rtp PRIVATE rowflow-example-parts CLI11::CLI11 Threads::Threads)

  if(TARGET rowflow::io)
    add_executable(rowflow-example-bayer bayer/camera.cpp bayer/main.cpp)
    target_include_directories(rowflow-example-bayer PRIVATE .)
    target_link_libraries(rowflow-example-bayer PRIVATE rowflow::io CLI11::CLI11)
  else()
    message(STATUS "Rowflow: no bayer example, which needs rowflow::io")
  endif()
else()
  message(STATUS "Rowflow: no bayer, line-scan and rtp examples, which need CLI11")
endif()

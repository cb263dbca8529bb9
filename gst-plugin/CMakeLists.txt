pkg_check_modules(ROWFLOW_GSTREAMER QUIET IMPORTED_TARGET GLOBAL
                  gstreamer-allocators-1.0>=1.16 gstreamer-base-1.0>=1.16 gstreamer-video-1.0>=1.16)
if(NOT ROWFLOW_GSTREAMER_FOUND)
  message(STATUS "Rowflow: no GStreamer element, because GStreamer 1.16 or later was not found "
                 "(install libgstreamer-plugins-base1.0-dev)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER sources EXCLUDE REGEX "cuda_memory\\.cpp$")
add_library(gstrowflow MODULE ${sources})
target_include_directories(gstrowflow PRIVATE . include)
target_link_libraries(gstrowflow PRIVATE rowflow::rowflow PkgConfig::ROWFLOW_GSTREAMER
                                         Threads::Threads ${CMAKE_DL_LIBS})

if(ROWFLOW_HAS_CUDA)
  target_link_libraries(gstrowflow PRIVATE rowflow-cuda-headers) # For NVTX.
endif()
if(ROWFLOW_HAS_CUDA AND ROWFLOW_CUDA_MEMORY)
  pkg_check_modules(ROWFLOW_GSTREAMER_CUDA QUIET IMPORTED_TARGET GLOBAL gstreamer-cuda-1.0>=1.22)
endif()
if(TARGET PkgConfig::ROWFLOW_GSTREAMER_CUDA)
  target_sources(gstrowflow PRIVATE common/cuda_memory.cpp)
  target_link_libraries(gstrowflow PRIVATE PkgConfig::ROWFLOW_GSTREAMER_CUDA)
  message(STATUS "Rowflow: element with CUDAMemory of GStreamer ${ROWFLOW_GSTREAMER_CUDA_VERSION}")
else()
  target_sources(gstrowflow PRIVATE common/without_cuda_memory.cpp)
  message(STATUS "Rowflow: element without CUDAMemory, which needs ROWFLOW_CUDA_MEMORY, CUDA's "
                 "headers and GStreamer 1.22 or later (install libgstreamer-plugins-bad1.0-dev)")
endif()

target_compile_definitions(gstrowflow PRIVATE
  PACKAGE="${PROJECT_NAME}"
  PACKAGE_VERSION="${PROJECT_VERSION}"
  # JetPack 5's GLib: anything newer is a compiler warning.
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_64
  GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_64)
set_target_properties(gstrowflow PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gstreamer-1.0")

install(TARGETS gstrowflow
        LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/gstreamer-1.0" COMPONENT plugin)

# The header with which applications read statistics from buffers. They link only GStreamer.
add_library(rowflow-gst INTERFACE)
add_library(rowflow::gst ALIAS rowflow-gst)
set_target_properties(rowflow-gst PROPERTIES EXPORT_NAME gst)
target_include_directories(rowflow-gst
  INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
            "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
install(TARGETS rowflow-gst EXPORT rowflow-targets)
install(DIRECTORY include/rowflow TYPE INCLUDE COMPONENT development)

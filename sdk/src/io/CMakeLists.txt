# Image files are a library of their own, so that rowflow::rowflow needs no codec.

find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)
find_package(TIFF 4.1 REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_image.h)
if(NOT STB_INCLUDE_DIR)
  message(FATAL_ERROR "Rowflow: stb/stb_image.h was not found. Debian has it in libstb-dev.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rowflow-io SHARED ${sources})
target_include_directories(rowflow-io PRIVATE ..)
target_link_libraries(rowflow-io PUBLIC rowflow::rowflow
                                 PRIVATE JPEG::JPEG PNG::PNG TIFF::TIFF PkgConfig::EXIF)
target_include_directories(rowflow-io SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_options(rowflow-io PRIVATE LINKER:-z,nodelete) # libtiff keeps our message handlers.
rowflow_publish_library(rowflow-io io)

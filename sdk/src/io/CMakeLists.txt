# Image files are a library of their own, so that rowflow::rowflow needs no codec.

find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rowflow-io SHARED ${sources})
target_include_directories(rowflow-io PRIVATE ..)
target_link_libraries(rowflow-io PUBLIC rowflow::rowflow
                                 PRIVATE JPEG::JPEG PNG::PNG PkgConfig::EXIF)
rowflow_publish_library(rowflow-io io)

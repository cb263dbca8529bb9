find_package(JPEG REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

add_library(rowflow-test-files STATIC files.cpp made_files.cpp)
target_include_directories(rowflow-test-files PUBLIC ..)
target_link_libraries(rowflow-test-files PUBLIC rowflow::io TIFF::TIFF)

rowflow_add_tests(io
  SOURCES
    bmp_test.cpp
    jpeg_test.cpp
    netpbm_test.cpp
    npy_test.cpp
    other_types_test.cpp
    png_test.cpp
    real_files_test.cpp
    save_test.cpp
    tiff_test.cpp
  LIBRARIES rowflow-test-files JPEG::JPEG ZLIB::ZLIB)

add_test(NAME io-other-decoders
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/other_decoders.sh" $<TARGET_FILE:rowflow-cli>)
set_tests_properties(io-other-decoders PROPERTIES SKIP_RETURN_CODE 77)

# Outside bin/, or the bundle would have to carry the hundred libraries that OpenCV's codecs need.
find_library(OPENCV_IMGCODECS_LIBRARY opencv_imgcodecs)
if(TARGET rowflow-opencv AND OPENCV_IMGCODECS_LIBRARY AND NOT ROWFLOW_SANITIZE)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  rowflow_add_tests(io-opencv SOURCES opencv_test.cpp
    LIBRARIES rowflow-test-frames "${OPENCV_IMGCODECS_LIBRARY}" rowflow-opencv)
endif()

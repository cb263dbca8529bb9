rowflow_add_tests(resources
  SOURCES calibration_forms_test.cpp calibration_test.cpp map_file_test.cpp map_forms_test.cpp
          table_file_test.cpp table_meaning_test.cpp undistortion_test.cpp
  LIBRARIES rowflow-test-frames)

# A program of its own, so that no other test loads OpenCV and all that it links.
rowflow_add_tests(resources-opencv SOURCES opencv_test.cpp LIBRARIES rowflow-test-frames)
find_library(OPENCV_CALIB3D_LIBRARY opencv_calib3d)
if(TARGET rowflow-opencv AND OPENCV_CALIB3D_LIBRARY)
  target_link_libraries(rowflow-test-resources-opencv
    PRIVATE "${OPENCV_CALIB3D_LIBRARY}" rowflow-opencv)
endif()

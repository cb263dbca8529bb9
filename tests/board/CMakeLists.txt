# The scripts would run this build's programs with no emulator, or beside the system's
# gst-launch-1.0, which lacks a sanitizer's runtime.
if(CMAKE_CROSSCOMPILING OR ROWFLOW_SANITIZE)
  return()
endif()

set(scripts deploy selftest)
if(TARGET gstrowflow)
  list(APPEND scripts installed packages pipeline)
endif()

# Each function of a script whose name begins with case_ is a test.
foreach(script IN LISTS scripts)
  set(file "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(STRINGS "${file}" cases REGEX "^case_")
  list(TRANSFORM cases REPLACE "^case_([a-z0-9_]+).*" "\\1")
  foreach(case IN LISTS cases)
    add_test(NAME board-${script}-${case} COMMAND "${file}" ${case})
    set_tests_properties(board-${script}-${case} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77
                         ENVIRONMENT "ROWFLOW_BUILD_DIR=${PROJECT_BINARY_DIR}")
  endforeach()
endforeach()

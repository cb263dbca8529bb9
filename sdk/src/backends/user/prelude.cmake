# Embeds the text that comes before a user's file when that is compiled for the CPU.

set(prelude "")
foreach(file
    "${CMAKE_CURRENT_LIST_DIR}/prelude/language.hpp"
    "${CMAKE_CURRENT_LIST_DIR}/prelude/math.hpp"
    "${CMAKE_CURRENT_LIST_DIR}/prelude/intrinsics.hpp"
    "${PROJECT_SOURCE_DIR}/kernels/custom/interface.cuh"
    "${CMAKE_CURRENT_LIST_DIR}/prelude/row.hpp"
    "${CMAKE_CURRENT_LIST_DIR}/prelude/traversal.hpp")
  file(READ "${file}" text)
  string(REPLACE "#pragma once" "" text "${text}")
  string(APPEND prelude "R\"prelude(${text})prelude\"\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
endforeach()
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/generated/user_prelude.inc" CONTENT "${prelude}")

# Writes the list of files that define operators. Each is a source in a group's folder that has no
# header, and NAME.cpp defines NAME_operators(). The help lists operators in this order.

set(operator_files "")
foreach(group point window geometry color adaptive compose regions statistics)
  foreach(source IN LISTS sources)
    if(source MATCHES "^(.*/src/operators/${group})/([a-z0-9_]+)\\.cpp$")
      if(NOT EXISTS "${CMAKE_MATCH_1}/${CMAKE_MATCH_2}.hpp")
        string(APPEND operator_files "ROWFLOW_OPERATOR_FILE(${CMAKE_MATCH_2})\n")
      endif()
    endif()
  endforeach()
endforeach()
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/generated/operator_files.inc"
     CONTENT "${operator_files}")
target_include_directories(rowflow-objects PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

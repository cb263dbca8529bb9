add_library(rowflow-test-support STATIC support/gpu.cpp)
target_include_directories(rowflow-test-support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}"
                                                       "${PROJECT_SOURCE_DIR}/sdk/include")
target_sources(rowflow-test-support PRIVATE support/main.cpp)
target_link_libraries(rowflow-test-support PUBLIC Catch2::Catch2)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_compile_definitions(rowflow-test-support PUBLIC ROWFLOW_CATCH3)
endif()
# Catch2 2 is compiled here, and optimising it takes longer than all its tests run.
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# More optimisation would take the tests longer to build than it saves them.
add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1>)

set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
             "${CMAKE_CURRENT_SOURCE_DIR}/environment.cmake")

# rowflow_add_tests(NAME [ALONE | SOME_ALONE] SOURCES ... LIBRARIES ...) builds bin/rowflow-test-NAME
# and gives CTest each of its cases. LIBRARIES must bring in the SDK. The options say that all or some
# of the cases are tagged [alone], and so run with no other test beside them: processes take turns on
# a GPU, which would make every hand-off of a row wait for one.
function(rowflow_add_tests name)
  cmake_parse_arguments(arg "ALONE;SOME_ALONE" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(rowflow-test-${name} ${arg_SOURCES})
  target_link_libraries(rowflow-test-${name} PRIVATE rowflow-test-support ${arg_LIBRARIES})
  set(options TEST_PREFIX "${name}: " PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
              ENVIRONMENT "ROWFLOW_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
  if(arg_ALONE)
    catch_discover_tests(rowflow-test-${name} ${options} RUN_SERIAL ON)
  elseif(arg_SOME_ALONE)
    catch_discover_tests(rowflow-test-${name} TEST_SPEC "~[alone]" ${options})
    catch_discover_tests(rowflow-test-${name} TEST_SPEC "[alone]" ${options} RUN_SERIAL ON)
  else()
    catch_discover_tests(rowflow-test-${name} ${options})
  endif()
endfunction()

add_subdirectory(stand_ins)
add_subdirectory(io)
add_subdirectory(cli)
add_subdirectory(examples)
add_subdirectory(exhaustion)
add_subdirectory(gst-plugin)
add_subdirectory(python)
add_subdirectory(v4l2)

# Test images, padded frames, random chains and the comparison with the reference.
add_library(rowflow-test-frames STATIC support/comparison.cpp support/cpu.cpp support/images.cpp
                                       support/padded_frame.cpp support/random_chain.cpp
                                       support/random_graph.cpp support/resources.cpp)
target_include_directories(rowflow-test-frames PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(rowflow-test-frames PUBLIC rowflow-internal-shared rowflow::io)
target_compile_options(rowflow-test-frames PRIVATE -O1) # In debug builds too: it loops over pixels.

add_subdirectory(sdk)
add_subdirectory(adaptive)
add_subdirectory(arrays)
add_subdirectory(camera)
add_subdirectory(cpu)
add_subdirectory(custom)
add_subdirectory(formats)
add_subdirectory(fuzz)
add_subdirectory(graphs)
add_subdirectory(import)
add_subdirectory(pictures)
add_subdirectory(resources)
add_subdirectory(rows)
add_subdirectory(statistics)
add_subdirectory(windows)
if(ROWFLOW_HAS_CUDA)
  add_subdirectory(cuda)
endif()
add_subdirectory(bench)
add_subdirectory(board)

# If a released line of the list goes, the soname must rise. To make the list again:
# sdk/abi/symbols.sh build/lib/librowflow{,-io}.so > sdk/abi/symbols.txt
add_test(NAME exported-symbols-are-those-listed
  COMMAND sh -c [["$0/symbols.sh" "$1" "$2" | diff -u "$0/symbols.txt" -]]
          "${PROJECT_SOURCE_DIR}/sdk/abi" $<TARGET_FILE:rowflow> $<TARGET_FILE:rowflow-io>)

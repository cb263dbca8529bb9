add_library(rowflow-fuzz-targets OBJECT ../examples/sender.cpp chain.cpp entry.cpp files.cpp
                                        pictures.cpp rtp.cpp)
target_link_libraries(rowflow-fuzz-targets
  PUBLIC rowflow-test-frames rowflow-test-files rowflow-example-parts)

rowflow_add_tests(fuzz SOURCES seeds_test.cpp LIBRARIES rowflow-fuzz-targets)

if(ROWFLOW_SANITIZE MATCHES fuzzer)
  add_executable(rowflow-fuzz)
  target_link_libraries(rowflow-fuzz PRIVATE rowflow-fuzz-targets -fsanitize=fuzzer)
endif()

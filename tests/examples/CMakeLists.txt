if(NOT TARGET rowflow-example-line-scan)
  return()
endif()

rowflow_add_tests(examples SOME_ALONE
  SOURCES
    ../cli/command.cpp
    ../cli/raw_video.cpp
    sender.cpp
    line_scan_test.cpp
    rtp_loopback_test.cpp
    rtp_packets_test.cpp
    short_examples_test.cpp
  LIBRARIES rowflow-test-files rowflow-example-parts)
add_dependencies(rowflow-test-examples rowflow-example-line-scan rowflow-example-rtp
                 rowflow-example-own-frame rowflow-example-rows)

if(TARGET rowflow-example-statistics)
  target_compile_definitions(rowflow-test-examples PRIVATE ROWFLOW_HAS_STATISTICS_EXAMPLE)
  add_dependencies(rowflow-test-examples rowflow-example-statistics gstrowflow)
endif()
if(TARGET rowflow-example-cuda-stream)
  target_compile_definitions(rowflow-test-examples PRIVATE ROWFLOW_HAS_CUDA_EXAMPLE)
  add_dependencies(rowflow-test-examples rowflow-example-cuda-stream)
endif()

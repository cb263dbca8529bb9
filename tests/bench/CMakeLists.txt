rowflow_add_tests(bench
  SOURCES ../cli/command.cpp command_test.cpp
          cases_test.cpp expected_test.cpp files_test.cpp isolation_test.cpp measure_test.cpp
          mismatch_test.cpp report_test.cpp timing_test.cpp
  LIBRARIES rowflow-bench-core rowflow-test-files nlohmann_json::nlohmann_json)
add_dependencies(rowflow-test-bench rowflow-bench)

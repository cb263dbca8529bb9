rowflow_add_tests(cli
  SOURCES
    command.cpp
    raw_video.cpp
    session.cpp
    batch_test.cpp
    compile_test.cpp
    custom_test.cpp
    graph_test.cpp
    inspection_test.cpp
    limits_test.cpp
    overwrite_test.cpp
    picture_types_test.cpp
    raw_test.cpp
    run_test.cpp
    statistics_test.cpp
    stream_endings_test.cpp
    stream_test.cpp
    tensor_test.cpp
    # Built in, because no command can be made to disagree with the reference.
    verify_test.cpp
    "${PROJECT_SOURCE_DIR}/apps/cli/run/verify.cpp"
  LIBRARIES rowflow-test-files nlohmann_json::nlohmann_json)
target_include_directories(rowflow-test-cli PRIVATE "${PROJECT_SOURCE_DIR}/apps/cli")
add_dependencies(rowflow-test-cli rowflow-cli)

rowflow_add_tests(cli-resident ALONE
  SOURCES command.cpp raw_video.cpp session.cpp resident_test.cpp
  LIBRARIES rowflow-test-files)
add_dependencies(rowflow-test-cli-resident rowflow-cli)

# When this fails: rowflow ops --markdown > docs/operators.md
add_test(NAME cli-operator-page-is-current
  COMMAND sh -c [["$0" ops --markdown | diff -u "$1" -]] $<TARGET_FILE:rowflow-cli>
          "${PROJECT_SOURCE_DIR}/docs/operators.md")

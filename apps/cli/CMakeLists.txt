pkg_check_modules(ROWFLOW_CAIRO REQUIRED IMPORTED_TARGET cairo)
add_executable(rowflow-cli
  compare.cpp
  compile.cpp
  destinations.cpp
  doctor.cpp
  explain.cpp
  interruption.cpp
  main.cpp
  ops.cpp
  outcome_json.cpp
  outcome_text.cpp
  row_reader.cpp
  row_writer.cpp
  run.cpp
  run_files.cpp
  save.cpp
  standard_io.cpp
  statistics_plot.cpp
  statistics_text.cpp
  stream.cpp
  stream_log.cpp
  verify.cpp)
target_link_libraries(rowflow-cli PRIVATE rowflow::io CLI11::CLI11 nlohmann_json::nlohmann_json
                                          PkgConfig::ROWFLOW_CAIRO Threads::Threads)
set_target_properties(rowflow-cli PROPERTIES OUTPUT_NAME rowflow)

install(TARGETS rowflow-cli COMPONENT tools)

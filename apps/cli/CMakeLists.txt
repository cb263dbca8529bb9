pkg_check_modules(ROWFLOW_CAIRO REQUIRED IMPORTED_TARGET cairo)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(rowflow-cli ${sources})
target_include_directories(rowflow-cli PRIVATE .)
target_link_libraries(rowflow-cli PRIVATE rowflow::io CLI11::CLI11 nlohmann_json::nlohmann_json
                                          PkgConfig::ROWFLOW_CAIRO Threads::Threads)
set_target_properties(rowflow-cli PROPERTIES OUTPUT_NAME rowflow)

install(TARGETS rowflow-cli COMPONENT tools)

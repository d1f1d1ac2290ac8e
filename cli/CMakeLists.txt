haft_add_layer(cli)
target_link_libraries(haft_cli
  PUBLIC haft_bake haft_validate haft_fixtures
  PRIVATE CLI11::CLI11 spdlog::spdlog TBB::tbb)

add_executable(haft main.cpp)
target_link_libraries(haft PRIVATE haft_cli)
set_target_properties(haft PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

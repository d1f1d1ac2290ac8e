haft_add_layer(cli)
target_link_libraries(haft_cli
  PUBLIC haft_bake haft_validate haft_fixtures
  PRIVATE CLI11::CLI11 spdlog::spdlog TBB::tbb)

add_executable(haft main.cpp)
target_link_libraries(haft PRIVATE haft_cli TBB::tbb)
set_target_properties(haft PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_executable(haft::haft ALIAS haft)
if(HAFT_INSTALL)
  include("${PROJECT_SOURCE_DIR}/cmake/Install.cmake")
endif()

# Fully optimising CLI11 takes most of a minute. At -O0, though, the linker would give this file's
# slow copies of std::string's members to the whole program, and to tinygltf.
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>
  COMPILE_DEFINITIONS "HAFT_VERSION=\"${PROJECT_VERSION}\";HAFT_DESCRIPTION=\"${PROJECT_DESCRIPTION}\"")

haft_add_layer(cli USES core geometry asset formats bake validate pipeline fixtures
  HEADERS CLI/ spdlog/ Og . commands terminal)
target_link_libraries(haft_cli PRIVATE CLI11::CLI11 spdlog::spdlog TBB::tbb)
target_compile_definitions(haft_cli PRIVATE HAFT_DESCRIPTION="${PROJECT_DESCRIPTION}")

# The linker keeps the first copy that it meets of each template, so the best optimised go first.
add_executable(haft main.cpp)
target_link_libraries(haft PRIVATE $<TARGET_OBJECTS:haft_geometry> $<TARGET_OBJECTS:haft_validate>)
target_link_libraries(haft PRIVATE haft_cli TBB::tbb)
set_target_properties(haft PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_executable(haft::haft ALIAS haft)
if(HAFT_INSTALL)
  include("${PROJECT_SOURCE_DIR}/cmake/Install.cmake")
endif()

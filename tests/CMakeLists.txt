find_package(GTest CONFIG REQUIRED)

# Tests spend their time in the libraries, so optimising their own code only slows the build.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(haft_test_support STATIC ${support})
target_link_libraries(haft_test_support
  PUBLIC haft_bake haft_validate haft_fixtures GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(haft_test_support PRIVATE
  HAFT_BINARY="$<TARGET_FILE:haft>" HAFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(layer geometry formats bake validate fixtures cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${layer}/*.cpp")
  if(sources)
    add_executable(${layer}_tests ${sources})
    target_link_libraries(${layer}_tests PRIVATE haft_test_support GTest::gmock_main)
    add_test(NAME ${layer} COMMAND ${layer}_tests)
  endif()
endforeach()

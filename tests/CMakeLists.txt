find_package(GTest CONFIG QUIET)
find_package(rapidcheck CONFIG QUIET)
find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp)
if(NOT TARGET GTest::gmock OR NOT TARGET rapidcheck OR NOT VALIJSON_INCLUDE_DIR)
  message(STATUS
    "Tests are off: they need GoogleTest, GoogleMock, RapidCheck and valijson (scripts/setup test)")
  return()
endif()
include(GoogleTest)

# Ahead of the options below, since a peer must be built as well as haft is.
add_subdirectory(bench)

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
    gtest_discover_tests(${layer}_tests TEST_PREFIX "${layer}." NO_PRETTY_VALUES
                         DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endforeach()
target_link_libraries(validate_tests PRIVATE rapidcheck)
target_link_libraries(cli_tests PRIVATE haft_cli)

include(OlderMeshoptimizer.cmake)
add_subdirectory(fuzz)
add_subdirectory(package)

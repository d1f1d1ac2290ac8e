cmake_minimum_required(VERSION 3.22)
project(haft VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Bakes held items and gear for games, and fails the build when they clip")

option(HAFT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HAFT_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(geometry)
add_subdirectory(formats)
add_subdirectory(bake)
add_subdirectory(validate)
add_subdirectory(fixtures)
add_subdirectory(cli)

if(HAFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# For a haft inside another project, as under FetchContent.

# project() lends its version to a parent that has none.
if(NOT parent_version)
  foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

# The build type is the parent's to choose, but where it chose none, the check must still be fast.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}" CMAKE_CXX_FLAGS)
endif()

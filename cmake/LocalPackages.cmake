# Finds what scripts/setup put under .deps.
set(local_root "${PROJECT_SOURCE_DIR}/.deps/root")
if(IS_DIRECTORY "${local_root}/usr")
  list(PREPEND CMAKE_PREFIX_PATH "${local_root}/usr")
  # Searched last, as /usr/include is, so that the newer meshoptimizer's header wins.
  list(APPEND CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${local_root}/usr/include")
  # First on the run-time path, because the distribution's older library has the same file name.
  link_directories("${PROJECT_SOURCE_DIR}/.deps/meshoptimizer/lib")
  foreach(folder "usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}" "lib/${CMAKE_LIBRARY_ARCHITECTURE}")
    link_directories("${local_root}/${folder}")
  endforeach()
  # Unlike the newer RUNPATH, an RPATH also serves the libraries that our libraries need.
  add_link_options("LINKER:--disable-new-dtags")
endif()
list(PREPEND CMAKE_PREFIX_PATH "${PROJECT_SOURCE_DIR}/.deps/meshoptimizer")

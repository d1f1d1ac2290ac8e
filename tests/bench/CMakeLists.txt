# Only scripts/bench builds these.
add_executable(haft_bench EXCLUDE_FROM_ALL main.cpp)
haft_add_folders(haft_bench tests.bench FOLDERS .)
target_link_libraries(haft_bench PRIVATE haft_test_support)
# The harness times other processes, so optimising it only slows the build.
target_compile_options(haft_bench PRIVATE -O0)
add_dependencies(haft_bench haft)

find_library(FCL_LIBRARY fcl)
find_library(CCD_LIBRARY ccd)
find_path(EIGEN_INCLUDE_DIR Eigen/Core PATH_SUFFIXES eigen3)
if(FCL_LIBRARY AND CCD_LIBRARY AND EIGEN_INCLUDE_DIR)
  add_executable(fcl_peer EXCLUDE_FROM_ALL peers/fcl_peer.cpp)
  target_include_directories(fcl_peer SYSTEM PRIVATE "${EIGEN_INCLUDE_DIR}")
  target_link_libraries(fcl_peer PRIVATE haft_cli "${FCL_LIBRARY}" "${CCD_LIBRARY}")
  add_dependencies(haft_bench fcl_peer)
endif()

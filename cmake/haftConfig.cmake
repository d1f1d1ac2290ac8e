# What find_package(haft) gives: the program as haft::haft, and haft_bake().
include("${CMAKE_CURRENT_LIST_DIR}/haftTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HaftBake.cmake")

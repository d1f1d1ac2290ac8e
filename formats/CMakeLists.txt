haft_add_layer(formats)
target_include_directories(haft_formats SYSTEM PRIVATE "${TINYGLTF_INCLUDE_DIR}")
target_link_libraries(haft_formats
  PUBLIC haft_geometry
  PRIVATE assimp::assimp nlohmann_json::nlohmann_json TBB::tbb
          "${TINYGLTF_LIBRARY}" "${STB_LIBRARY}" "${XXHASH_LIBRARY}")
target_compile_definitions(haft_formats PRIVATE HAFT_VERSION="${PROJECT_VERSION}")

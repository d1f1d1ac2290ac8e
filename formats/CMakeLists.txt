haft_add_layer(formats)
target_include_directories(haft_formats SYSTEM PRIVATE "${TINYGLTF_INCLUDE_DIR}" "${DRACO_INCLUDE_DIR}")
# Draco, which Assimp also brings, exports another version of tinygltf. Ours must be linked first.
target_link_libraries(haft_formats
  PUBLIC haft_geometry
  PRIVATE "${TINYGLTF_LIBRARY}" assimp::assimp nlohmann_json::nlohmann_json TBB::tbb ZLIB::ZLIB
          "${STB_LIBRARY}" "${XXHASH_LIBRARY}" "${DRACO_LIBRARY}" meshoptimizer::meshoptimizer)
target_compile_definitions(haft_formats PRIVATE HAFT_VERSION="${PROJECT_VERSION}")

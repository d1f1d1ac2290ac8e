haft_add_layer(formats USES core geometry asset
  HEADERS assimp/ draco/ nlohmann/ stb/ tiny_gltf.h png.h jpeglib.h webp/
  Og gltf/edit recipe report report/page report/plots report/viewer sprite tables)
target_include_directories(haft_formats SYSTEM PRIVATE "${TINYGLTF_INCLUDE_DIR}" "${DRACO_INCLUDE_DIR}")
# Draco, which Assimp also brings, exports another version of tinygltf. Ours must be linked first.
target_link_libraries(haft_formats
  PRIVATE "${TINYGLTF_LIBRARY}" assimp::assimp nlohmann_json::nlohmann_json TBB::tbb PNG::PNG JPEG::JPEG
          ZLIB::ZLIB "${STB_LIBRARY}" "${WEBP_LIBRARY}" "${DRACO_LIBRARY}" meshoptimizer::meshoptimizer)

# report.html's style, markup and script.
set(viewer "${CMAKE_CURRENT_SOURCE_DIR}/report/viewer")
set(script "${CMAKE_CURRENT_BINARY_DIR}/viewer.js")
file(GLOB modules CONFIGURE_DEPENDS "${viewer}/script/*.js")
add_custom_command(OUTPUT "${script}" "${script}.sha256"
  COMMAND "${CMAKE_COMMAND}" "-DTHREE=${HAFT_THREE}" "-DLICENSE=${HAFT_THREE_LICENSE}"
          "-DFOLDER=${viewer}/script" "-DOUTPUT=${script}" -P "${PROJECT_SOURCE_DIR}/cmake/join_script.cmake"
  DEPENDS ${modules} "${HAFT_THREE}" "${PROJECT_SOURCE_DIR}/cmake/join_script.cmake"
  COMMENT "Joining the report's script" VERBATIM)
haft_embed(haft_formats haft_page_style "${CMAKE_CURRENT_SOURCE_DIR}/report/page/style.css")
haft_embed(haft_formats haft_viewer_style "${viewer}/viewer.css")
haft_embed(haft_formats haft_viewer_markup "${viewer}/viewer.html")
haft_embed(haft_formats haft_viewer_script "${script}")
haft_embed(haft_formats haft_viewer_script_hash "${script}.sha256")

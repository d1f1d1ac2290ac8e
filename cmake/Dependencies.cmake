include("${CMAKE_CURRENT_LIST_DIR}/LocalPackages.cmake")

find_package(glm CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(assimp CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
find_library(TINYGLTF_LIBRARY tinygltf REQUIRED)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_library(QHULL_LIBRARY qhull_r REQUIRED)
find_path(QHULL_INCLUDE_DIR libqhull_r/libqhull_r.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# The font of captions, which is built into the program, where Debian, Fedora and Arch keep it.
find_file(HAFT_FONT DejaVuSans.ttf REQUIRED
          PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/TTF)
find_file(HAFT_FONT_LICENSE
          NAMES doc/fonts-dejavu-core/copyright licenses/dejavu-sans-fonts/LICENSE
                licenses/ttf-dejavu/LICENSE
          PATH_SUFFIXES share REQUIRED)

# three.js r111, which is built into the program for report.html, where Debian keeps it.
find_file(HAFT_THREE three.min.js REQUIRED PATH_SUFFIXES share/javascript/three)
find_file(HAFT_THREE_LICENSE doc/libjs-three/copyright PATH_SUFFIXES share REQUIRED)

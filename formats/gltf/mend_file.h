#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "geometry/mesh/model.h"

namespace haft::formats {

/// A GLB with the body's nodes and skins, these clips, and none of its meshes.
[[nodiscard]] std::string mend_glb(const Model& body, std::vector<Clip> clips);

/// The clips of such a file, in its order and on the body's own nodes.
struct MendKeys {
    std::vector<Clip> stored;  ///< Its very floats, which `mend_glb` writes back unchanged.
    std::vector<Clip> played;  ///< As any model's clips are read.
};

/// Throws InputError, naming `path`, where the bytes are damaged or the body lacks a keyed node.
[[nodiscard]] MendKeys read_mend_glb(std::string bytes, const std::filesystem::path& path,
                                     const Model& body);

}  // namespace haft::formats

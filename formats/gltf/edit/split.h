#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "asset/item/split_parts.h"
#include "formats/gltf/reader.h"

namespace haft::formats {

struct GltfContent;

/// A model to take parts off, with the glTF that it was read from.
struct JoinedModel {
    ImportedModel imported;
    std::filesystem::path path;
    std::string gltf;  ///< The file's bytes, or a GLB made from another format.
    Folders allowed;   ///< Where it may refer to, besides its own folder.
    bool converted = false;
};

struct SplitGlbs {
    std::string body;
    std::vector<std::string> parts;
    Warnings warnings;
};

/// Throws InputError as `read_model` does. A unit applies only to a file that has to be converted.
[[nodiscard]] JoinedModel read_joined_model(const std::filesystem::path& path,
                                            const Folders& allowed = {},
                                            std::optional<double> metres_per_unit = {});

/// The body with all that the parts do not take, and each part in its socket's frame.
/// Warns where the file had to be converted.
[[nodiscard]] SplitGlbs split_glbs(const JoinedModel& joined, const std::vector<SplitPart>& parts);

/// The GLB of `content`, from which `model` was read, with all but these triangles.
[[nodiscard]] std::string glb_without(const Model& model, const GltfContent& content,
                                      const GltfOrigins& origins, std::vector<SplitMesh> taken);

}  // namespace haft::formats

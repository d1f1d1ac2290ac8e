#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/model_reader.h"

namespace haft {

/// A model to take parts off, with the glTF that it was read from.
struct JoinedModel {
    ImportedModel imported;
    std::filesystem::path path;
    std::string gltf;  ///< The file's bytes, or a GLB made from another format.
};

struct PrimitiveShare {
    int primitive = kNone;    ///< Into Model::primitives.
    std::vector<bool> taken;  ///< By its triangles.
};

/// What a part takes of one node's mesh.
struct SplitMesh {
    int node = kNone;
    /// From the socket inward. Several only where their product has shear, which no node can hold.
    std::vector<Transform> placement;
    std::vector<PrimitiveShare> shares;  ///< Empty where it takes the whole mesh.
};

struct SplitPart {
    std::string name;
    std::string socket;
    std::vector<SplitMesh> meshes;
};

struct SplitGlbs {
    std::string body;
    std::vector<std::string> parts;
    Warnings warnings;
};

/// Throws InputError as `read_model` does. Warns where the file has to be converted.
[[nodiscard]] JoinedModel read_joined_model(const std::filesystem::path& path);

/// The body with all that the parts do not take, and each part in its socket's frame.
[[nodiscard]] SplitGlbs split_glbs(const JoinedModel& joined, const std::vector<SplitPart>& parts);

}  // namespace haft

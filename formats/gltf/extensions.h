#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/gltf/document.h"
#include "geometry/mesh/model.h"

/// What extensions and extras add to a glTF's nodes. Each function throws ModelFault.
namespace haft::formats {

/// How many times a node's mesh is drawn, by the counts that the file declares.
[[nodiscard]] double declared_instances(const tinygltf::Model& gltf, const tinygltf::Node& node);

/// Replaces a primitive of `node` with all its EXT_mesh_gpu_instancing copies, if it has any.
void expand_instances(const GltfDocument& document, const tinygltf::Node& node,
                      Primitive& primitive);

/// The node's own flag of KHR_node_visibility.
[[nodiscard]] bool is_visible_at_rest(const tinygltf::Node& node);

/// One for each of `targets`, or none where the mesh does not name them all.
[[nodiscard]] std::vector<std::string> morph_target_names(const tinygltf::Mesh& mesh,
                                                          std::size_t targets);

/// Those of VRMC_node_constraint. `kept_as` is the model's index of each of the file's nodes.
[[nodiscard]] std::vector<NodeConstraint> read_node_constraints(const tinygltf::Model& gltf,
                                                                std::span<const int> kept_as);

/// Sets Node::humanoid from the map of VRM 1.0 or 0.x. An entry that names no node is skipped.
void read_humanoid(const tinygltf::Model& gltf, std::span<const int> kept_as, Model& model);

/// The copyright, author, licence and source, from the asset, its extras, XMP and VRM.
[[nodiscard]] std::string gltf_notice(const tinygltf::Model& gltf);

}  // namespace haft::formats

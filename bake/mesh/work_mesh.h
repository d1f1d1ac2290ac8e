#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/recipe/item_recipe.h"
#include "geometry/animation/pose.h"
#include "geometry/mesh/closure.h"
#include "geometry/mesh/model.h"

namespace haft::bake {

/// What a run of a work mesh's triangles have in common.
struct Region {
    int node = 0;                    ///< Equal for regions of one source node.
    std::vector<std::string> names;  ///< Its node's, then each ancestor's.
    std::string material;
    std::string part;          ///< Its node's name until it is painted.
    std::optional<Name> tone;  ///< Paints it, ahead of any rule.
    Closure closure = Closure::kByHoles;
    std::shared_ptr<const Material> kept;  ///< Its source's, under "paint": "keep".
};

/// An item between two stages: one mesh, with colours, and with normals that are zero where the
/// source had none. It has UVs only where a region keeps a material with maps.
struct WorkMesh {
    Mesh mesh;
    std::vector<std::uint32_t> region_of_triangle;
    std::vector<Region> regions;
    std::string extras;
};

/// The form that every stage returns: triangles in order of region, vertices in order of use and
/// in one region each, and values that a GLB holds without loss. So stages give the same result
/// whether or not a file lies between them.
[[nodiscard]] WorkMesh canonical(WorkMesh piece);

/// The primitives that `flatten` takes, in its order and with its errors.
[[nodiscard]] std::vector<const Primitive*> selected_primitives(const Model& model,
                                                                const Globs& nodes,
                                                                const Where& where,
                                                                const Pose& rest);

/// The model's rest pose, or the part of it at and under `nodes`. Throws InputError, blaming
/// `where`, if that has no triangle. Base colours go into the vertices, unless materials are kept.
[[nodiscard]] WorkMesh flatten(const Model& model, const Globs& nodes, const Where& where,
                               bool keep_materials = false);

/// The model that flattens to a canonical `piece`.
[[nodiscard]] Model to_model(const WorkMesh& piece);

/// Moves `piece` into the item frame, then scales it about the hand.
[[nodiscard]] WorkMesh framed(WorkMesh piece, const Frame& frame, double size = 1);

void join(WorkMesh& piece, const WorkMesh& more);

/// The source node of each vertex of a canonical `piece`.
[[nodiscard]] std::vector<int> node_of_vertices(const WorkMesh& piece);

}  // namespace haft::bake

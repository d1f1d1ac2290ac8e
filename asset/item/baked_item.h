#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/item/finish.h"
#include "asset/item/skinning.h"
#include "asset/recipe/item_recipe.h"
#include "geometry/mesh/closure.h"
#include "geometry/mesh/mesh.h"

namespace haft {

/// A named run of an item's triangles.
struct Part {
    std::string name;  ///< Unique in its item.
    std::size_t first_triangle = 0;
    std::size_t triangles = 0;
};

/// What the bake really did to an item, for its credit.
struct Changes {
    bool reframed = false;
    bool repainted = false;
    bool simplified = false;
    bool resized = false;
    bool joined = false;
    bool lengthened = false;  ///< At the hilt.
    bool finished = false;    ///< Given textures of haft's own.
    bool generated = false;   ///< From a spec, and not from a model.
    bool refitted = false;    ///< Reshaped for a body.
};

/// The source's own materials, under "paint": "keep". They go with the mesh's UVs.
struct KeptMaterials {
    std::vector<Material> materials;
    std::vector<std::uint32_t> material_of_triangle;
};

/// An item as it ships: in the item frame, after `size`.
struct BakedItem {
    std::string name;
    /// Positions and unit normals are exact as floats, and colours are multiples of 1/255, so the
    /// geometry that is checked is the geometry that is written.
    Mesh mesh;
    std::vector<Part> parts;        ///< In order, covering every triangle.
    std::vector<Closure> closures;  ///< One a triangle, or empty where the recipe overrides none.
    std::vector<Grip> grips;
    bool grip_assumed = false;
    std::optional<Fist> fist;
    std::map<std::string, Vec3> points;
    std::optional<double> bore;
    std::size_t source_triangles = 0;
    double deviation_mm = 0;
    std::vector<License> licenses;  ///< Its own, then its additions'. Empty where it has none.
    Changes changes;
    std::string extras;  ///< Its source node's, as in Node::extras.
    std::shared_ptr<const KeptMaterials> kept;
    std::shared_ptr<const Mesh> original;  ///< Before simplifying. Only where detail is wanted.
    std::shared_ptr<const Finish> finish;  ///< Added only for writing and drawing.
    std::shared_ptr<const GarmentRig> garment;  ///< Of a skinned piece, and of nothing else.
};

/// The mesh that a file holds. It has the same triangles as the one that is checked.
[[nodiscard]] inline const Mesh& shipped_mesh(const BakedItem& item) {
    return item.finish ? item.finish->mesh : item.mesh;
}

}  // namespace haft

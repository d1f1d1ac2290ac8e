#include <algorithm>
#include <functional>
#include <map>

#include "asset/recipe/globs.h"
#include "bake/mesh/asked_meshes.h"
#include "bake/mesh/work_mesh.h"
#include "geometry/animation/pose.h"
#include "geometry/mesh/material_maps.h"

namespace haft::bake {
namespace {

Region region_of_primitive(const Model& model, const Primitive& primitive) {
    Region region{.node = primitive.node, .part = model.nodes[primitive.node].name};
    for (int node = primitive.node; node != kNone; node = model.nodes[node].parent) {
        region.names.push_back(model.nodes[node].name);
    }
    if (primitive.material != kNone) {
        region.material = model.materials[primitive.material].name;
    }
    return region;
}

std::vector<std::reference_wrapper<const Primitive>> drawn_or_asked(const Model& model,
                                                                    const Globs& nodes,
                                                                    const Pose& pose) {
    std::vector<std::reference_wrapper<const Primitive>> found;
    for (const Primitive& primitive : model.primitives) {
        if (is_drawn_in_pose(model, primitive, pose)) {
            found.emplace_back(primitive);
        }
    }
    const std::vector<bool> asked = asked_hidden_primitives(model, nodes);
    for (std::size_t at = 0; at < asked.size(); ++at) {
        if (asked[at]) {
            found.emplace_back(model.hidden_primitives[at]);
        }
    }
    return found;
}

std::string nearest_extras(const Model& model, int node) {
    while (node != kNone && model.nodes[node].extras.empty()) {
        node = model.nodes[node].parent;
    }
    return node == kNone ? "" : model.nodes[node].extras;
}

// The triangles from `first` up to `end` of a canonical mesh, whose vertices are contiguous too.
Mesh canonical_run(const Mesh& whole, std::size_t first, std::size_t end) {
    Mesh mesh;
    const std::uint32_t base = whole.triangles[first][0];
    std::uint32_t last = base;
    for (std::size_t at = first; at < end; ++at) {
        const auto [a, b, c] = whole.triangles[at];
        mesh.triangles.push_back({a - base, b - base, c - base});
        last = std::max({last, a, b, c});
    }
    mesh.positions.assign(whole.positions.begin() + base, whole.positions.begin() + last + 1);
    mesh.normals.assign(whole.normals.begin() + base, whole.normals.begin() + last + 1);
    mesh.colors.assign(whole.colors.begin() + base, whole.colors.begin() + last + 1);
    if (std::ranges::count(mesh.normals, Vec3(0)) > 0) {
        mesh.normals.clear();
    }
    return mesh;
}

}  // namespace

std::vector<const Primitive*> selected_primitives(const Model& model, const Globs& nodes,
                                                  const Where& where, const Pose& rest) {
    if (model.primitives.empty() && !model.hidden_primitives.empty() && nodes.empty()) {
        throw InputError(where,
                         "every mesh of the model is hidden; name those that you want in \"node\"");
    }
    std::vector<const Primitive*> selected;
    std::vector<std::string> known;
    for (const Primitive& primitive : drawn_or_asked(model, nodes, rest)) {
        const std::vector<std::string> names = region_of_primitive(model, primitive).names;
        known.insert(known.end(), names.begin(), names.end());
        if (!primitive.mesh.triangles.empty() &&
            (nodes.empty() || any_glob_matches(nodes, names))) {
            selected.push_back(&primitive);
        }
    }
    require_matched_globs(nodes, std::move(known), "node with triangles");
    if (selected.empty()) {
        throw InputError(where, "the model has no triangles; export it with a mesh");
    }
    return selected;
}

WorkMesh flatten(const Model& model, const Globs& nodes, const Where& where, bool keep_materials) {
    const Pose pose = rest_pose(model);
    WorkMesh piece;
    for (const Primitive* selected : selected_primitives(model, nodes, where, pose)) {
        const Primitive& primitive = *selected;
        Region region = region_of_primitive(model, primitive);
        Mesh mesh = posed_mesh(model, primitive, pose);
        mesh.colors.resize(mesh.positions.size(), Vec4(1));
        const Material material = primitive.material == kNone ? Material{.name = "material"}
                                                              : model.materials[primitive.material];
        if (keep_materials) {
            region.kept = std::make_shared<const Material>(material);
        }
        for (Vec4& color : mesh.colors) {
            if (!keep_materials) {
                color *= material.base_color;
            } else if (material.alpha_mode == AlphaMode::kOpaque) {
                color.a = 1;  // An opaque material ignores alpha, but an atlas shared with a
                              // blended one would not.
            }
        }
        // UVs that no map reads would only add seams.
        mesh.uvs.resize(keep_materials && has_maps(material) ? mesh.positions.size() : 0, Vec2(0));
        mesh.second_uvs.resize(keep_materials && uses_second_uvs(material) ? mesh.uvs.size() : 0,
                               Vec2(0));
        append(piece.mesh, mesh);
        piece.region_of_triangle.resize(piece.mesh.triangles.size(),
                                        static_cast<std::uint32_t>(piece.regions.size()));
        piece.regions.push_back(std::move(region));
        if (piece.extras.empty()) {
            piece.extras = nearest_extras(model, primitive.node);
        }
    }
    return canonical(std::move(piece));
}

Model to_model(const WorkMesh& piece) {
    Model model;
    std::map<std::pair<int, std::string>, int> groups;  // By parent and name.
    std::map<int, int> leaves;                          // By source node.
    const auto add_node = [&](auto& made, const auto& key, const std::string& name, int parent) {
        const auto [entry, fresh] = made.emplace(key, static_cast<int>(model.nodes.size()));
        if (fresh) {
            model.nodes.push_back({.name = name, .parent = parent});
        }
        return entry->second;
    };
    const std::vector<std::uint32_t>& regions = piece.region_of_triangle;
    for (std::size_t first = 0, end = 0; first < regions.size(); first = end) {
        end = std::ranges::upper_bound(regions, regions[first]) - regions.begin();
        const Region& region = piece.regions[regions[first]];
        int parent = kNone;
        for (std::size_t level = region.names.size() - 1; level > 0; --level) {
            const std::string& name = region.names[level];
            parent = add_node(groups, std::pair(parent, name), name, parent);
        }
        model.primitives.push_back({.node = add_node(leaves, region.node, region.names[0], parent),
                                    .material = static_cast<int>(model.materials.size()),
                                    .mesh = canonical_run(piece.mesh, first, end)});
        model.materials.push_back({.name = region.material});
    }
    model.nodes[model.primitives[0].node].extras = piece.extras;
    return model;
}

}  // namespace haft::bake

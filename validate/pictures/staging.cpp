#include "validate/pictures/staging.h"

#include <algorithm>
#include <span>
#include <utility>

#include "asset/pairing/posing.h"

namespace haft::validate {
namespace {

// Stands in for plain white, which is what a textured material has, and hides form and metal.
constexpr Vec3 kClayColor(0.50, 0.43, 0.35);

// The meshes hold the surface's input triangles, in order. Any after them are a finish's back
// faces, which go too.
void remove_outlines(std::span<SceneMesh> meshes, const RiggedSurface& surface) {
    auto shell = surface.shell_of_triangle.begin();
    for (SceneMesh& shown : meshes) {
        std::vector<Triangle> kept;
        for (const Triangle& triangle : shown.mesh.triangles) {
            if (shell == surface.shell_of_triangle.end()) {
                break;
            }
            if (*shell++ < std::ssize(surface.shells)) {
                kept.push_back(triangle);
            }
        }
        shown.mesh.triangles = std::move(kept);
    }
}

}  // namespace

RasterScene model_scene(const Model& model, const Pose& pose) {
    RasterScene scene;
    scene.meshes.reserve(model.primitives.size());
    for (const Primitive& primitive : model.primitives) {
        const Vec3 color = primitive.material == kNone
                               ? Vec3(1)
                               : Vec3(model.materials[primitive.material].base_color);
        const bool plain = color == Vec3(1) &&
                           std::ranges::all_of(primitive.mesh.colors,
                                               [](const Vec4& tint) { return tint == Vec4(1); });
        scene.meshes.push_back({posed_mesh(model, primitive, pose), plain ? kClayColor : color});
        // A mesh that is scaled to nothing may also be far away, where no view should reach for it.
        const int parent = model.nodes[primitive.node].parent;
        if (primitive.skin == kNone && parent != kNone &&
            Mat3(pose.world_from_node[primitive.node]) == Mat3(0)) {
            std::ranges::fill(scene.meshes.back().mesh.positions,
                              Vec3(pose.world_from_node[parent][3]));
        }
    }
    return scene;
}

SceneMesh item_scene_mesh(const BakedItem& item, const Mat4& world_from_item) {
    return {.mesh = transformed(item.mesh, world_from_item), .shading = Shading::kMetal};
}

RasterScene pairing_scene(const Pairing& pairing, const SurfaceCache& prepared, const Pose& pose,
                          SceneMaterials materials) {
    RasterScene scene = model_scene(pairing.body->model, pose);
    materials.dress_model(scene, pairing.body->model);
    remove_outlines(scene.meshes, prepared.of(pairing.body));
    for (const Attachment& attachment : pairing.attachments) {
        scene.meshes.push_back(materials.item_mesh(attachment, pose));
        remove_outlines(std::span(scene.meshes).last(1), prepared.of(*pairing.body, attachment));
    }
    return scene;
}

std::vector<std::vector<double>> scene_weights_under(const Pairing& pairing, int bone) {
    const Model& model = pairing.body->model;
    std::vector<std::vector<double>> weights;
    weights.reserve(model.primitives.size() + pairing.attachments.size());
    for (const Primitive& primitive : model.primitives) {
        weights.push_back(weight_under(model, primitive, bone));
    }
    for (const Attachment& worn : pairing.attachments) {
        weights.push_back(
            worn.skinning ? weight_under(garment_model(model, worn),
                                         garment_primitive(worn, shipped_mesh(*worn.item)), bone)
                          : std::vector<double>());
    }
    return weights;
}

}  // namespace haft::validate

#pragma once

#include <string>
#include <vector>

#include "asset/recipe/recipe.h"
#include "geometry/mesh/model.h"

namespace haft::test {

/// A figure of boxes in a T pose, facing +z, whose bones all have the world's axes.
struct BoxRig {
    Model model;
    std::vector<Vec3> places;

    int bone(const std::string& name, int parent, const Vec3& at, const Vec3& centre,
             const Vec3& half) {
        const int node = static_cast<int>(model.nodes.size());
        model.nodes.push_back({name, parent, {.translation = at - places[parent]}});
        places.push_back(at);
        Skin& skin = model.skins[0];
        Primitive& primitive = model.primitives[0];
        append(primitive.mesh, box_mesh(centre - half, centre + half));
        primitive.influences.resize(primitive.mesh.positions.size(),
                                    {static_cast<std::uint32_t>(skin.joints.size()), 1});
        skin.joints.push_back(node);
        skin.joint_from_mesh.push_back(translation_matrix(-at));
        return node;
    }

    void hang(const std::string& name, const std::string& on, const Mesh& mesh) {
        model.primitives.push_back({static_cast<int>(model.nodes.size()), kNone, mesh});
        model.nodes.push_back({name, index_named(model.nodes, on)});
    }
};

/// It is 1.8 m tall. Each fist is a 0.1 m cube, 0.05 m beyond its wrist, and the head a 0.2 m one.
inline BoxRig box_rig(const std::string& right, const std::string& left) {
    BoxRig rig{.places = {Vec3(0), Vec3(0)}};
    rig.model.nodes = {{"rig"}, {"skin"}};
    rig.model.skins.resize(1);
    rig.model.primitives.push_back({.node = 1, .skin = 0, .influences_per_vertex = 1});
    const int trunk = rig.bone("trunk", 0, {0, 1, 0}, {0, 1.17, 0}, {0.15, 0.37, 0.1});
    rig.bone("top", trunk, {0, 1.55, 0}, {0, 1.7, 0}, Vec3(0.1));
    for (const double side : {-1.0, 1.0}) {
        const std::string mark = side < 0 ? "1" : "2";
        const int leg = rig.bone("a" + mark, trunk, {side * 0.1, 0.8, 0}, {side * 0.1, 0.43, 0},
                                 {0.05, 0.35, 0.05});
        rig.bone("f" + mark, leg, {side * 0.1, 0.08, 0}, {side * 0.1, 0.03, 0.06},
                 {0.05, 0.03, 0.12});
        const int arm = rig.bone("b" + mark, trunk, {side * 0.2, 1.4, 0}, {side * 0.42, 1.4, 0},
                                 {0.26, 0.03, 0.03});
        rig.bone(side < 0 ? right : left, arm, {side * 0.7, 1.4, 0}, {side * 0.75, 1.4, 0},
                 Vec3(0.05));
    }
    return rig;
}

}  // namespace haft::test

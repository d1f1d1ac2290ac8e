#include "bake/garment/worn_copy.h"

#include <cmath>

#include <glm/matrix.hpp>

#include "asset/item/plain_vertices.h"
#include "bake/mesh/stored_values.h"
#include "geometry/animation/pose.h"
#include "geometry/math/direction.h"

namespace haft::bake {
namespace {

// Two sides of a triangle and its unit normal, as columns.
Mat3 triangle_axes(const std::vector<Vec3>& positions, const Triangle& triangle) {
    return {positions[triangle[1]] - positions[triangle[0]],
            positions[triangle[2]] - positions[triangle[0]],
            unit_or_zero(area_normal(positions, triangle))};
}

// Each tangent is carried as the triangles around it were, so a normal map still fits.
void carry_tangents(const Mesh& before, Mesh& after) {
    std::vector<Vec3> sums(after.tangents.size(), Vec3(0));
    for (const Triangle& triangle : after.triangles) {
        const Mat3 from = triangle_axes(before.positions, triangle);
        if (const double area = glm::determinant(from); std::isnormal(area)) {
            const Mat3 carry = triangle_axes(after.positions, triangle) * glm::inverse(from);
            for (const std::uint32_t vertex : triangle) {
                sums[vertex] += carry * Vec3(before.tangents[vertex]) * area;
            }
        }
    }
    for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
        const Vec3& normal = after.normals[vertex];
        Vec3 along = sums[vertex] - normal * glm::dot(normal, sums[vertex]);
        if (!std::isnormal(glm::dot(along, along))) {
            along = glm::cross(normal, std::abs(normal.x) < 0.5 ? Vec3(1, 0, 0) : Vec3(0, 1, 0));
        }
        after.tangents[vertex] = {glm::normalize(along), before.tangents[vertex].w};
    }
}

}  // namespace

int garment_bone(const Model& body, const Skinning& skinning) {
    int bone = kNone;
    for (const Influence& influence : skinning.influences) {
        if (influence.weight > 0) {
            const int node = skinning.skin.joints[influence.joint];
            bone = bone == kNone ? node : bone;
            while (!is_under(body, node, bone) && body.nodes[bone].parent != kNone) {
                bone = body.nodes[bone].parent;
            }
        }
    }
    return bone;
}

BakedItem loosened_garment(const Model& body, const WornPiece& garment, const Mat4& loose) {
    BakedItem item = *garment.item;
    const Skin& skin = garment.skinning->skin;
    const std::uint32_t joint = garment.skinning->influences.front().joint;
    const Mat4 world_from_mesh =
        rest_pose(body).world_from_node[skin.joints[joint]] * skin.joint_from_mesh[joint];
    const Vec3 middle = transform_point(world_from_mesh, bounds(item.mesh.positions).centre());
    item.mesh = transformed(std::move(item.mesh),
                            glm::inverse(world_from_mesh) * translation_matrix(middle) * loose *
                                translation_matrix(-middle) * world_from_mesh);
    for (std::vector<Vec3>* values : {&item.mesh.positions, &item.mesh.normals}) {
        for (Vec3& value : *values) {
            value = as_stored_floats(value);
        }
    }
    return item;
}

BakedItem with_finish_of(BakedItem worn, const BakedItem& finished) {
    Finish finish = *finished.finish;
    Mesh& mesh = finish.mesh;
    const std::vector<std::uint32_t> sources = plain_vertices(finished.mesh, mesh);
    for (std::size_t vertex = 0; vertex < sources.size(); ++vertex) {
        const std::uint32_t source = sources[vertex];
        const bool is_back = glm::dot(mesh.normals[vertex], finished.mesh.normals[source]) < 0;
        mesh.positions[vertex] = worn.mesh.positions[source];
        mesh.normals[vertex] = is_back ? -worn.mesh.normals[source] : worn.mesh.normals[source];
    }
    if (!mesh.tangents.empty()) {
        carry_tangents(finished.finish->mesh, mesh);
    }
    worn.finish = std::make_shared<const Finish>(std::move(finish));
    worn.changes.finished = finished.changes.finished;
    return worn;
}

}  // namespace haft::bake

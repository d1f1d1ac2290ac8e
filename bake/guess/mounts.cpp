#include "bake/guess/mounts.h"

#include <cmath>

#include "bake/guess/hand_frame.h"
#include "bake/guess/lying_mesh.h"
#include "geometry/query/mesh_gap.h"

namespace haft::bake {
namespace {

constexpr double kBackLeanDegrees = 30;
constexpr double kLeanUnderLargeHead = 70;  // So that a hilt passes beside the head.
constexpr double kHipLeanDegrees = 40;
// Over the body's height.
constexpr double kCarriedClearance = 0.008;  // Leaves the skin room to move.
constexpr double kFarthestSettling = 0.2;

/// `frame` is in the coordinates of `axes`, which are in the world.
Mount mount_on(const Flesh& flesh, int bone, const Mat3& axes, const Frame& frame) {
    const Mat4 world_from_mount = Mat4(axes) * outer_from_frame(frame);
    const Mat4 matrix = glm::inverse(world_from_unscaled_bone(flesh.rest, bone)) * world_from_mount;
    return {bone,
            {glm::normalize(Vec3(matrix[0])), glm::normalize(Vec3(matrix[1])), Vec3(matrix[3])},
            world_from_mount};
}

/// The triangles with at least `corners` corners on wanted bones, in the coordinates of `axes`.
Mesh flesh_where(const Flesh& flesh, const Mat3& axes, const std::vector<bool>& wanted,
                 int corners) {
    Mesh mesh;
    for (const Triangle& triangle : flesh.mesh.triangles) {
        if (corners <= std::ranges::count_if(triangle, [&](std::uint32_t at) {
                return wanted[flesh.bone_of_vertex[at]];
            })) {
            const auto first = static_cast<std::uint32_t>(mesh.positions.size());
            mesh.triangles.push_back({first, first + 1, first + 2});
            for (const std::uint32_t corner : triangle) {
                mesh.positions.push_back(flesh.mesh.positions[corner] * axes);
            }
        }
    }
    return mesh;
}

Mount mount_at(const Flesh& flesh, int bone, const Mat4& world_from_mount) {
    const Mat3 axes(world_from_mount);
    return mount_on(flesh, bone, axes, {.origin = Vec3(world_from_mount[3]) * axes});
}

/// The box of what lies between two heights, of a mesh whose x is up.
Box between_levels(const Mesh& mesh, double low, double high) {
    const Box whole = bounds(mesh.positions);
    const auto fraction = [&](double level) {
        return std::clamp((level - whole.min.x) / whole.size().x, 0.0, 1.0);
    };
    return whole.size().x > 0 ? box_between(slices_along_x(mesh), fraction(low), fraction(high))
                              : Box{};
}

}  // namespace

Mounts guess_mounts(const Model& body, const Flesh& flesh, const Anatomy& anatomy) {
    Mounts mounts;
    if (anatomy.head == kNone) {
        return mounts;
    }
    const Wearer& wearer = mounts.wearer = measure_wearer(body, flesh, anatomy);
    if (wearer.head) {
        mounts.head = mount_at(flesh, anatomy.head, wearer.head->world_from_own);
    }

    const Mat3& axes = anatomy.axes;
    const Mat3 upright(axes[1], axes[2], axes[0]);
    const double height = flesh.height();
    const Vec3 right = flesh.joint(anatomy.hands[0].shoulder) * axes;
    const Vec3 left = flesh.joint(anatomy.hands[1].shoulder) * axes;
    const Vec3 between = (left + right) / 2.0;
    if (wearer.shoulders) {
        const Shoulder& one = wearer.shoulders->back();
        mounts.shoulders = mount_on(flesh, anatomy.chest, axes, {.origin = between});
        mounts.shoulder = mount_at(flesh, one.arm, one.world_from_own);
    }
    std::vector<bool> bears(body.nodes.size());
    std::vector<bool> is_trunk(body.nodes.size());
    for (int node = 0; node < std::ssize(body.nodes); ++node) {
        bears[node] = !is_under(body, node, anatomy.hands[0].shoulder) &&
                      !is_under(body, node, anatomy.hands[1].shoulder);
        is_trunk[node] = bears[node] && !is_under(body, node, anatomy.head);
    }
    mounts.bearing = flesh_where(flesh, Mat3(1), bears, 1);
    Mesh trunk = flesh_where(flesh, upright, is_trunk, 3);
    const Box waist =
        between_levels(trunk, anatomy.hip_level - 0.08 * height, anatomy.hip_level + 0.05 * height);
    // What is slung on the back lies over a cape, which is seldom flesh.
    for (const Primitive& primitive : body.primitives) {
        if (primitive.skin == kNone && bears[primitive.node]) {
            const Mesh rigid{posed_positions(body, primitive, flesh.rest),
                             primitive.mesh.triangles};
            append(mounts.bearing, rigid);
            if (is_trunk[primitive.node]) {
                append(trunk, transformed(rigid, Mat4(glm::transpose(upright))));
            }
        }
    }
    const Box torso = between_levels(trunk, anatomy.hip_level, between.y);
    if (waist.empty() || torso.empty()) {
        return mounts;
    }

    const bool overhangs = wearer.head && wearer.head->skull.size().x > 1.2 * (left.x - right.x);
    mounts.back_lean = overhangs ? kLeanUnderLargeHead : kBackLeanDegrees;
    const double lean = radians(mounts.back_lean);
    const Vec3 slung(std::sin(lean), -std::cos(lean), 0);
    mounts.back = mount_on(flesh, anatomy.chest, axes,
                           {slung,
                            glm::cross(Vec3(0, 0, -1), slung),
                            {between.x, glm::mix(anatomy.hip_level, between.y, 0.6), torso.min.y}});

    const Vec3 hung(0, -std::cos(radians(kHipLeanDegrees)), -std::sin(radians(kHipLeanDegrees)));
    mounts.hip = mount_on(flesh, anatomy.hips, axes,
                          {hung,
                           glm::cross(Vec3(1, 0, 0), hung),
                           {waist.max.z, anatomy.hip_level + 0.03 * height, waist.centre().y}});
    mounts.hip_room = (anatomy.hip_level - flesh.whole.min.y) / -hung.y;
    return mounts;
}

double way_to_body(const Mounts& mounts, const Mount& mount, const Mesh& item) {
    const double height = bounds(mounts.bearing.positions).size().y;
    const double clearance = kCarriedClearance * height;
    const double near_enough = 1.25 * clearance;
    MeshGap gap(mounts.bearing, item.triangles);
    // A step no longer than the gap passes through nothing.
    for (double way = 0; way < kFarthestSettling * height;) {
        const Mat4 world_from_item = mount.world_from_mount * translation_matrix({0, 0, -way});
        const double distance =
            gap.nearest(transformed(item, world_from_item).positions, near_enough).distance;
        if (distance <= near_enough) {
            return way;
        }
        way += distance - clearance;
    }
    return 0;
}

}  // namespace haft::bake

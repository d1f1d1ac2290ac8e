#include "asset/pairing/hold.h"

#include <algorithm>
#include <cmath>

#include "asset/pairing/posing.h"
#include "geometry/animation/bone_faces.h"
#include "geometry/query/point_tree.h"

namespace haft {
namespace {

// Of the body's height. A fall or a roll sinks a body by far less, and swimming by more.
constexpr double kDeepestOnGround = 0.25;
constexpr int kGroundPoses = 16;

Gap gap_to_axis(const Cylinder& grip, const Mat4& world_from_grip, const FistHole& hole,
                const Pose& pose) {
    const Vec3 centre = transform_point(pose.world_from_node[hole.hand], hole.centre);
    const Vec3 from = transform_point(world_from_grip, grip.from);
    const Vec3 to = transform_point(world_from_grip, grip.to);
    const Vec3 nearest = glm::mix(from, to, nearest_fraction(from, to, centre));
    return {glm::distance(nearest, centre), nearest, centre};
}

}  // namespace

Mat4 world_from_item(const Attachment& attachment, const Pose& pose) {
    return pose.world_from_node[attachment.bone] * attachment.bone_from_item;
}

bool is_put_away(const Attachment& attachment, const Pose& pose) {
    constexpr double kLeastScale = 1.0 / 500;
    return !(std::abs(glm::determinant(Mat3(world_from_item(attachment, pose)))) >
             kLeastScale * kLeastScale * kLeastScale);
}

Gap slack_at(const Attachment& held, const Pose& pose) {
    const Mat4 placed = world_from_item(held, pose);
    Gap least{.distance = kInfinity};
    for (const auto& [cylinder, hand] : held.grips) {
        if (hand == held.hand) {
            least = std::ranges::min(least, gap_to_axis(cylinder, placed, *held.hole, pose), {},
                                     &Gap::distance);
        }
    }
    if (least.distance < kInfinity) {
        return least;
    }
    const Box box = bounds(held.item->mesh.positions);
    return gap_to_axis({{box.min.x, 0, 0}, {box.max.x, 0, 0}}, placed, *held.hole, pose);
}

Gap slack_at(const Attachment& held, const SecondHand& second, const Pose& pose) {
    return gap_to_axis(second.grip, world_from_item(held, pose), second.hole, pose);
}

Box body_bounds(const Model& body, const Pose& pose) {
    Box box;
    for (const Primitive& primitive : body.primitives) {
        // A mesh that is scaled to nothing is not seen, and may be anywhere.
        if (primitive.skin != kNone || Mat3(pose.world_from_node[primitive.node]) != Mat3(0)) {
            for (const Vec3& point : posed_positions(body, primitive, pose)) {
                box.add(point);
            }
        }
    }
    return box;
}

bool has_ground(const Model& body, const Clip& keys) {
    const Box rest = body_bounds(body, rest_pose(body));
    for (int step = 0; step <= kGroundPoses; ++step) {
        const double time = glm::mix(keys.start, keys.duration, 1.0 * step / kGroundPoses);
        if (body_bounds(body, pose_at(body, keys, time)).min.y <
            rest.min.y - kDeepestOnGround * rest.size().y) {
            return false;
        }
    }
    return true;
}

Gap depth_under_ground(double ground, std::span<const Vec3> points, const Mat4& world_from_points) {
    const Vec3 up = glm::transpose(Mat3(world_from_points))[1];
    const Vec3 lowest = transform_point(
        world_from_points,
        std::ranges::min(points, {}, [&](const Vec3& point) { return glm::dot(point, up); }));
    return {ground - lowest.y, lowest, {lowest.x, ground, lowest.z}};
}

SkinGap::SkinGap(const Model& body, const Attachment& attachment, int hand,
                 std::vector<const Attachment*> garments)
    : body_(body), attachment_(attachment), garments_(std::move(garments)) {
    std::vector<Triangle> triangles;
    std::uint32_t first = 0;
    for (const Primitive& primitive : body.primitives) {
        const std::vector<double> weights =
            hand == kNone ? std::vector<double>() : weight_under(body, primitive, hand);
        for (const auto [a, b, c] : primitive.mesh.triangles) {
            if (hand == kNone || weights[a] + weights[b] + weights[c] >= 3 * kLeastBoneWeight) {
                triangles.push_back({first + a, first + b, first + c});
            }
        }
        first += static_cast<std::uint32_t>(primitive.mesh.positions.size());
    }
    for (const Attachment* garment : garments_) {
        for (const auto [a, b, c] : garment->item->mesh.triangles) {
            triangles.push_back({first + a, first + b, first + c});
        }
        first += static_cast<std::uint32_t>(garment->item->mesh.positions.size());
    }
    if (!triangles.empty() && !attachment.item->mesh.triangles.empty()) {
        meshes_.emplace(attachment.item->mesh, std::move(triangles));
    }
}

SkinGap::Nearest SkinGap::at(const Pose& pose, double enough) {
    if (!meshes_ || is_put_away(attachment_, pose)) {
        return {.nested = true};
    }
    const Mat4 placed = world_from_item(attachment_, pose);
    const Mat4 item_from_world = glm::inverse(placed);
    std::vector<Vec3> skin;
    for (const Primitive& primitive : body_.primitives) {
        for (const Vec3& point : posed_positions(body_, primitive, pose)) {
            skin.push_back(transform_point(item_from_world, point));
        }
    }
    for (const Attachment* garment : garments_) {
        for (const Vec3& point : posed_positions(*garment, pose)) {
            skin.push_back(transform_point(item_from_world, point));
        }
    }
    // Well within, so that the same two points will do for the poses that follow.
    const MeshGap::Nearest found = meshes_->nearest(skin, 0.7 * enough / axis_scales(placed).x);
    Nearest nearest{.corners = meshes_->moving_triangle(found.on_moving.triangle),
                    .weights = found.on_moving.weights};
    const auto [a, b, c] = nearest.corners;
    Gap& gap = nearest.gap;
    gap.on_item = transform_point(placed, found.on_still);
    gap.anchor = transform_point(placed, Mat3(skin[a], skin[b], skin[c]) * nearest.weights);
    gap.distance = glm::distance(gap.on_item, gap.anchor);
    nearest.nested = gap.distance > enough && meshes_->is_nested(skin, found);
    gap.distance = nearest.nested ? 0 : gap.distance;
    return nearest;
}

}  // namespace haft

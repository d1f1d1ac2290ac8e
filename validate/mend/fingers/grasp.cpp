#include "validate/mend/fingers/grasp.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace haft::validate {
namespace {

// A pad gives by this much of the finger's radius. Skin that only grazed would seem to hover.
constexpr double kPadGive = 0.2;
// In a human fist, from the knuckle outward.
constexpr std::array kFistDegrees{90.0, 105.0, 75.0};
// Tendons tie the last joint of a finger to the one before it, at about this ratio.
constexpr double kTipCoupling = 0.65;

using GraspAngles = std::array<double, 5>;  // Radians.

double squared_of(double value) {
    return value * value;
}

// A compass search, since the cost has corners wherever the nearest point of skin changes.
GraspAngles descend_to_grasp(GraspAngles angles, std::size_t count,
                             const std::function<double(const GraspAngles&)>& cost) {
    double least = cost(angles);
    for (double step = radians(12); step > radians(0.5);) {
        const double before = least;
        for (std::size_t at = 0; at < count; ++at) {
            // One joint alone, and one against the next, which slides a finger along the solid.
            for (const Vec2& move : {Vec2(1, 0), Vec2(-1, 0), Vec2(1, -1), Vec2(-1, 1)}) {
                GraspAngles trial = angles;
                trial[at] += move.x * step;
                trial[(at + 1) % count] += move.y * step;
                if (const double value = cost(trial); value < least - 1e-4) {
                    least = value;
                    angles = trial;
                }
            }
        }
        step /= least < before ? 1 : 2;
    }
    return angles;
}

// The cost of a bone that does not lie on the solid. `pull` weighs a gap, which counts for less and
// less as it grows, so that a finger would rather stay away than go in.
double pad_cost(const Finger& finger, std::size_t at, const Mat4& world, const GraspedSolid& solid,
                double pull) {
    const Phalanx& bone = finger.bones[at];
    double nearest = kInfinity;
    double inside = 0;
    for (const Vec3& point : bone.skin) {
        // The skin at a knuckle's root is the palm's, and no curl takes it out of the solid.
        if (at > 0 || glm::dot(point, bone.end) > 0.5 * glm::dot(bone.end, bone.end)) {
            const double distance = solid.distance(transform_point(world, point));
            nearest = std::min(nearest, distance);
            inside += distance < 0 ? 1.0 / static_cast<double>(bone.skin.size()) : 0;
        }
    }
    // Something thin, such as a trigger, could slip between those points and into the flesh.
    double pierced = 0;
    for (const double along : {0.15, 0.4, 0.65, 0.9}) {
        const double room =
            solid.distance(transform_point(world, along * bone.end)) / finger.radius;
        pierced += (at == 0 ? 1 : 60) * squared_of(std::clamp(1 - 2 * kPadGive - room, 0.0, 1.0));
    }
    const double gap = nearest == kInfinity ? 0 : nearest / finger.radius + kPadGive;
    if (gap > 0) {
        return pierced + 2 * pull * std::log1p(gap * gap / 2);
    }
    // An item of many shells has faces inside it, so depth alone would let a finger through.
    return pierced +
           (at == 0 ? 0.1 : 1) * (20 * gap * gap + 80 * squared_of(std::max(0.0, inside - 0.15)));
}

double beyond_range(double angle, double least_degrees, double most_degrees) {
    return 1000 *
           squared_of(angle - std::clamp(angle, radians(least_degrees), radians(most_degrees)));
}

Mesh placed_shells(const ItemSurface& item, const Mat4& world_from_item) {
    Mesh mesh{.positions = item.positions};
    for (const std::vector<Triangle>& shell : item.shells) {
        mesh.triangles.insert(mesh.triangles.end(), shell.begin(), shell.end());
    }
    return transformed(mesh, world_from_item);
}

}  // namespace

GraspedSolid::GraspedSolid(const ItemSurface& item, const Mat4& world_from_item,
                           const Cylinder& grip)
    : mesh_(placed_shells(item, world_from_item)),
      tree_(mesh_.positions, mesh_.triangles),
      grip_(grip) {}

double GraspedSolid::distance(const Vec3& point) const {
    // The winding number along both halves of a line, so that a sheet casts no shadow.
    constexpr Vec3 kSkewLine(0.4683, 0.7316, 0.4954);
    std::array<int, 2> winding{};
    for (const LineHit& hit : tree_.line_hits(point, kSkewLine, -100, 100)) {
        const Vec3 normal = area_normal(mesh_.positions, mesh_.triangles[hit.point.triangle]);
        winding[hit.along > 0 ? 1 : 0] += glm::dot(normal, kSkewLine) > 0 ? 1 : -1;
    }
    const double gap = std::sqrt(tree_.nearest(point).squared_distance);
    constexpr double kBerth = 4 * kMillimetre;
    return (winding[0] != 0 && winding[1] != 0 ? -gap : gap) -
           std::min(kBerth, glm::distance(point, nearest_in(grip_, point)));
}

std::vector<Mat4> pose_finger(const Model& model, const Pose& rest, const Finger& finger,
                              const FingerPose& pose) {
    std::vector<Mat4> worlds;
    Mat4 world = rest.world_from_node[model.nodes[finger.bones.front().node].parent];
    for (std::size_t at = 0; at < pose.size(); ++at) {
        Transform local = model.nodes[finger.bones[at].node].rest;
        local.rotation = pose[at];
        worlds.push_back(world *= to_matrix(local));
    }
    return worlds;
}

FingerPose wrap_finger(const Model& model, const Pose& rest, const Finger& finger,
                       const GraspedSolid& solid) {
    const std::size_t count = finger.bones.size();
    const auto pose_of = [&](const GraspAngles& curls) {
        FingerPose pose;
        for (std::size_t at = 0; at < count; ++at) {
            const Phalanx& bone = finger.bones[at];
            pose.push_back(model.nodes[bone.node].rest.rotation *
                           rotation_about(bone.hinge, curls[at] - bone.rest_curl));
        }
        return pose;
    };
    const auto cost = [&](const GraspAngles& curls) {
        const std::vector<Mat4> worlds = pose_finger(model, rest, finger, pose_of(curls));
        double sum = count == 3 ? 2 * squared_of(curls[2] - kTipCoupling * curls[1]) : 0;
        for (std::size_t at = 0; at < count; ++at) {
            sum += pad_cost(finger, at, worlds[at], solid, 1) +
                   0.3 * squared_of(curls[at] - radians(kFistDegrees[at])) +
                   beyond_range(curls[at], at == 0 ? -15 : 0, kFistDegrees[at]);
        }
        return sum;
    };
    GraspAngles start{};
    double least = kInfinity;
    for (int knuckle = -15; knuckle <= 90; knuckle += 15) {
        for (int middle = 0; middle <= 105; middle += 15) {
            const GraspAngles curls{radians(knuckle), radians(middle),
                                    kTipCoupling * radians(middle)};
            if (const double value = cost(curls); value < least) {
                least = value;
                start = curls;
            }
        }
    }
    return pose_of(descend_to_grasp(start, count, cost));
}

FingerPose oppose_thumb(const Model& model, const Pose& rest, const HandRig& hand,
                        const std::vector<FingerPose>& wrapped, const FingerPose& natural,
                        const GraspedSolid& solid) {
    const Finger& thumb = *hand.thumb;
    const std::size_t count = thumb.bones.size();
    std::vector<Cylinder> others;
    for (std::size_t at = 0; at < std::min<std::size_t>(2, wrapped.size()); ++at) {
        const Finger& finger = hand.fingers[at];
        const std::vector<Mat4> worlds = pose_finger(model, rest, finger, wrapped[at]);
        for (std::size_t bone = 0; bone < worlds.size(); ++bone) {
            others.push_back({Vec3(worlds[bone][3]),
                              transform_point(worlds[bone], finger.bones[bone].end),
                              finger.radius});
        }
    }
    // The first finger's tip, unless that lies along a gun's frame and the second's is on the grip.
    const auto off_axis = [&](const Cylinder& bone) {
        return glm::distance(bone.to, nearest_in({solid.grip().from, solid.grip().to, 0}, bone.to));
    };
    const Cylinder& first = others[wrapped.front().size() - 1];
    const Cylinder& tip =
        off_axis(first) > off_axis(others.back()) + 2 * thumb.radius ? others.back() : first;
    const Vec3 goal = (tip.from + tip.to) / 2.0;

    // The root is a saddle joint, which swings two ways and rolls a little. The rest are hinges.
    const Phalanx& root = thumb.bones.front();
    const Vec3 along = glm::normalize(root.end);
    const auto pose_of = [&](const GraspAngles& angles) {
        FingerPose pose = natural;
        pose[0] = pose[0] * rotation_about(root.hinge, angles[0]) *
                  rotation_about(glm::cross(along, root.hinge), angles[1]) *
                  rotation_about(along, angles[2]);
        for (std::size_t at = 1; at < count; ++at) {
            const Phalanx& bone = thumb.bones[at];
            pose[at] = model.nodes[bone.node].rest.rotation *
                       rotation_about(bone.hinge, angles[2 + at] - bone.rest_curl);
        }
        return pose;
    };
    const auto cost = [&](const GraspAngles& angles) {
        const std::vector<Mat4> worlds = pose_finger(model, rest, thumb, pose_of(angles));
        double sum =
            2 * (squared_of(angles[0]) + squared_of(angles[1])) + 4 * squared_of(angles[2]);
        for (std::size_t at = 1; at < count; ++at) {
            sum += pad_cost(thumb, at, worlds[at], solid, 0.3) +
                   2 * squared_of(angles[2 + at] - radians(35)) +
                   beyond_range(angles[2 + at], 0, 70);
            for (const double part : {0.3, 0.7}) {
                const Vec3 point = transform_point(worlds[at], part * thumb.bones[at].end);
                for (const Cylinder& other : others) {
                    const double apart =
                        glm::distance(point, nearest_in({other.from, other.to, 0}, point));
                    sum +=
                        30 * squared_of(std::max(0.0, 0.9 - apart / (other.radius + thumb.radius)));
                }
            }
        }
        const Vec3 pad = transform_point(worlds.back(), 0.7 * thumb.bones.back().end);
        return sum + 0.15 * squared_of(glm::distance(pad, goal) / thumb.radius);
    };
    GraspAngles start{};
    double least = kInfinity;
    for (int across = -45; across <= 45; across += 15) {
        for (int out = -45; out <= 45; out += 15) {
            const GraspAngles angles{radians(across), radians(out), 0, radians(25), radians(35)};
            if (const double value = cost(angles); value < least) {
                least = value;
                start = angles;
            }
        }
    }
    return pose_of(descend_to_grasp(start, count + 2, cost));
}

}  // namespace haft::validate

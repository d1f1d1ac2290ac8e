#include "bake/refit/motion.h"

#include <optional>

#include "bake/refit/bind_pose.h"
#include "bake/refit/vectors.h"
#include "bake/texture/texels.h"
#include "core/parallel.h"

namespace haft::bake::refit {
namespace {

constexpr double kPosesPerSecond = 30;
constexpr double kMostCandidatePoses = 3000;
constexpr std::size_t kMostPoses = 48;
constexpr double kSamePoseTurn = 0.06;  // About 3.5 degrees.

constexpr double kPosedClearanceMetres = 0.002;
constexpr double kDeepestShowMetres = 0.03;
constexpr double kGreatestLiftMetres = 0.008;  // At one go.
// Cloth from further away than this is on another limb. No fit keeps an elbow out of a coat.
constexpr double kOwnClothMetres = 0.07;
constexpr double kPosedStiffness = 10;

/// How each of `joints` is bent from the bind pose, and then each morph target's weight.
std::vector<Mat3> joint_bends(const Model& body, std::span<const int> joints, const Pose& bind,
                              const Pose& pose) {
    const std::vector<Mat4> motion = motion_between(bind, pose);
    std::vector<Mat3> bends;
    bends.reserve(joints.size());
    for (const int node : joints) {
        bends.emplace_back(inverse_or_identity(motion[body.nodes[node].parent]) * motion[node]);
    }
    for (const std::vector<double>& weights : pose.morph_weights) {
        for (const double weight : weights) {
            bends.emplace_back(weight);
        }
    }
    return bends;
}

double bend_difference(std::span<const Mat3> one, std::span<const Mat3> other) {
    double most = 0;
    for (std::size_t at = 0; at < one.size(); ++at) {
        const Mat3 change = one[at] - other[at];
        most = std::max(most, glm::dot(change[0], change[0]) + glm::dot(change[1], change[1]) +
                                  glm::dot(change[2], change[2]));
    }
    return std::sqrt(most / 2);
}

/// The joints that bend the cloth: those between two bones that move it.
std::vector<int> bending_joints(const Model& body, const Cloth& cloth) {
    std::vector<bool> moves(body.nodes.size());
    for (const BoneWeights& weights : cloth.weights) {
        for (const BoneWeight& bone : weights) {
            moves[bone.node] = true;
        }
    }
    std::vector<int> joints;
    for (int node = 0; node < std::ssize(body.nodes); ++node) {
        const int parent = body.nodes[node].parent;
        if (parent != kNone && moves[parent]) {
            moves[node] = true;
            joints.push_back(node);
        }
    }
    return joints;
}

struct PosedScene {
    std::vector<Mat3> motion;  ///< Of each of the cloth's vertices.
    std::vector<Vec3> cloth;
    std::vector<Vec3> skin;
    std::vector<Vec3> normals;  ///< The skin's.
};

PosedScene posed_scene(const Cloth& cloth, const Model& body, const OuterSkin& skin,
                       const Pose& bind, const Pose& pose) {
    PosedScene scene{.skin = body_positions(body, pose)};
    scene.normals = vertex_normals(scene.skin, skin.mesh.triangles);
    const std::vector<Mat4> motion = motion_between(bind, pose);
    for (std::size_t at = 0; at < cloth.positions.size(); ++at) {
        const Mat4 matrix = blended_matrix(cloth.weights[at], motion);
        scene.motion.emplace_back(matrix);
        scene.cloth.push_back(transform_point(matrix, cloth.positions[at]));
    }
    return scene;
}

std::vector<Constraint> lifts_in_pose(const Cloth& cloth, TriangleTree cloth_tree,
                                      const OuterSkin& skin, const PosedScene& scene) {
    cloth_tree.move_to(scene.cloth, cloth.triangles);
    TriangleTree skin_tree = skin.tree;
    skin_tree.move_to(scene.skin, skin.mesh.triangles);
    std::vector<Constraint> constraints;
    const double clearance = kPosedClearanceMetres * skin.size;
    const auto probe = [&](const Triangle& triangle, const Vec3& weights) {
        const Vec3 point = blended_at(scene.skin, triangle, weights);
        const Vec3 normal = unit_or_zero(blended_at(scene.normals, triangle, weights));
        const Vec3 home = blended_at(skin.mesh.positions, triangle, weights);
        std::optional<LineHit> top;
        for (const LineHit& hit : cloth_tree.line_hits(
                 point, normal, -kDeepestShowMetres * skin.size, kOwnClothMetres * skin.size)) {
            if ((!top || hit.along > top->along) && !cloth.lids[hit.point.triangle] &&
                glm::distance(cloth.position_at(hit.point), home) < kOwnClothMetres * skin.size) {
                top = hit;
            }
        }
        if (!top || top->along >= clearance) {
            return;
        }
        const Constraint lift =
            unposed(push_at(cloth, top->point, normal,
                            std::min(clearance - top->along, kGreatestLiftMetres * skin.size),
                            kPosedStiffness),
                    cloth, scene.motion);
        const Vec3 direction = lift.directions[0] + lift.directions[1] + lift.directions[2];
        if (glm::dot(direction, cloth.outward_at(top->point)) > 0.3 &&
            sees_out(skin_tree, point, normal, skin.size)) {
            constraints.push_back(lift);
        }
    };
    std::vector<bool> probed(scene.skin.size());
    for (const Triangle& triangle : skin.mesh.triangles) {
        probe(triangle, Vec3(1.0 / 3));
        for (int corner = 0; corner < 3; ++corner) {
            if (!probed[triangle[corner]]) {
                probed[triangle[corner]] = true;
                probe(triangle, Mat3(1)[corner]);
            }
        }
    }
    return constraints;
}

}  // namespace

std::vector<Pose> telling_poses(const Model& body, std::span<const int> clips, const Pose& bind,
                                const Cloth& cloth) {
    struct Candidate {
        const Clip* clip = nullptr;
        double time = 0;
        std::vector<Mat3> bends;
        double novelty = kInfinity;
    };
    double seconds = 0;
    for (const int clip : clips) {
        seconds += body.clips[clip].duration - body.clips[clip].start;
    }
    const double rate = std::min(kPosesPerSecond, kMostCandidatePoses / std::max(seconds, 1.0));
    const Clip rest;
    std::vector<Candidate> candidates{{&rest}};
    for (const int index : clips) {
        const Clip& clip = body.clips[index];
        const int steps =
            std::max(static_cast<int>(std::round((clip.duration - clip.start) * rate)), 1);
        for (int step = 0; step <= steps; ++step) {
            candidates.push_back({&clip, glm::mix(clip.start, clip.duration, 1.0 * step / steps)});
        }
    }
    const std::vector<int> joints = bending_joints(body, cloth);
    for_each_index(candidates.size(), [&](std::size_t at) {
        Candidate& candidate = candidates[at];
        candidate.bends =
            joint_bends(body, joints, bind, pose_at(body, *candidate.clip, candidate.time));
    });
    std::vector<Pose> poses;
    while (poses.size() < kMostPoses) {
        const Candidate& next = *std::ranges::max_element(candidates, {}, &Candidate::novelty);
        if (next.novelty < kSamePoseTurn) {
            break;
        }
        poses.push_back(pose_at(body, *next.clip, next.time));
        for (Candidate& candidate : candidates) {
            candidate.novelty =
                std::min(candidate.novelty, bend_difference(candidate.bends, next.bends));
        }
    }
    return poses;
}

std::vector<Constraint> clear_in_poses(const Cloth& cloth, std::span<const LayerLink> links,
                                       const Model& body, const OuterSkin& skin, const Pose& bind,
                                       std::span<const Pose> poses) {
    const TriangleTree tree(cloth.positions, cloth.triangles);
    std::vector<std::vector<Constraint>> by_pose(poses.size());
    for_each_index(poses.size(), [&](std::size_t at) {
        const PosedScene scene = posed_scene(cloth, body, skin, bind, poses[at]);
        by_pose[at] = uncross_layers(cloth, links, scene.cloth, scene.motion, skin.size);
        add_constraints(by_pose[at], lifts_in_pose(cloth, tree, skin, scene));
    });
    std::vector<Constraint> all;
    for (const std::vector<Constraint>& constraints : by_pose) {
        add_constraints(all, constraints);
    }
    return all;
}

}  // namespace haft::bake::refit

#include "bake/refit/motion.h"

#include <optional>
#include <set>

#include "bake/refit/bind_pose.h"
#include "bake/refit/vectors.h"
#include "bake/texture/texels.h"
#include "core/parallel.h"
#include "geometry/cover/skin_rays.h"

namespace haft::bake::refit {
namespace {

constexpr double kTellingPosesPerSecond = 30;
constexpr double kMostCandidatePoses = 3000;
constexpr std::size_t kMostPoses = 48;
constexpr double kSamePoseTurn = 0.06;  // About 3.5 degrees.
constexpr double kClosePosesPerSecond = 360;
constexpr double kMostCloseCandidates = 12000;
constexpr double kClosePoseTurn = 0.025;
constexpr std::size_t kMostClosePoses = 4000;

constexpr double kPosedClearanceMetres = 0.0025;
constexpr double kDeepestShowMetres = 0.03;
constexpr double kGreatestLiftMetres = 0.006;  // At one go.
constexpr double kLeastGain = 0.2;  // Of height in the pose, for each unit of lift at rest.
constexpr double kProbeSpacingMetres = 0.012;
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

struct ClipSample {
    const Clip* clip = nullptr;  ///< None at rest.
    double time = 0;
    std::vector<Mat3> bends;

    [[nodiscard]] Pose pose(const Model& body) const {
        return clip != nullptr ? pose_at(body, *clip, time) : rest_pose(body);
    }
};

/// The rest pose, and then each clip at `rate`, or less often if that makes over `most`.
std::vector<ClipSample> clip_samples(const Model& body, std::span<const int> clips,
                                     const Pose& bind, const Cloth& cloth, double rate,
                                     double most) {
    double seconds = 0;
    for (const int clip : clips) {
        seconds += body.clips[clip].duration - body.clips[clip].start;
    }
    rate = std::min(rate, most / std::max(seconds, 1.0));
    std::vector<ClipSample> samples(1);
    for (const int index : clips) {
        const Clip& clip = body.clips[index];
        const int steps =
            std::max(static_cast<int>(std::round((clip.duration - clip.start) * rate)), 1);
        for (int step = 0; step <= steps; ++step) {
            samples.push_back({&clip, glm::mix(clip.start, clip.duration, 1.0 * step / steps)});
        }
    }
    const std::vector<int> joints = bending_joints(body, cloth);
    for_each_index(samples.size(), [&](std::size_t at) {
        samples[at].bends = joint_bends(body, joints, bind, samples[at].pose(body));
    });
    return samples;
}

/// The first sample, and then each time the one that is least like any so far.
std::vector<std::size_t> most_different(std::span<const ClipSample> samples) {
    std::vector<double> novelty(samples.size(), kInfinity);
    std::vector<std::size_t> chosen;
    while (chosen.size() < kMostPoses) {
        const auto next =
            static_cast<std::size_t>(std::ranges::max_element(novelty) - novelty.begin());
        if (novelty[next] < kSamePoseTurn) {
            break;
        }
        chosen.push_back(next);
        for (std::size_t at = 0; at < samples.size(); ++at) {
            novelty[at] =
                std::min(novelty[at], bend_difference(samples[at].bends, samples[next].bends));
        }
    }
    return chosen;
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

/// A point of the skin that has cloth near it.
struct Probe {
    Triangle triangle{};
    Vec3 weights{0};
};

std::vector<Probe> skin_probes(const OuterSkin& skin, const TriangleTree& cloth) {
    const double spacing = kProbeSpacingMetres * skin.size;
    const double reach = kOwnClothMetres * skin.size;
    std::set<std::array<long long, 3>> taken;
    std::vector<Probe> probes;
    std::uint32_t guess = 0;
    // Where the skin is finer than this, one probe stands for its neighbours.
    const auto add = [&](const Triangle& triangle, const Vec3& weights) {
        const Vec3 point = blended_at(skin.mesh.positions, triangle, weights);
        const Vec3 cell = point / (spacing / 2);
        if (taken.insert({std::llround(cell.x), std::llround(cell.y), std::llround(cell.z)})
                .second) {
            const TriangleTree::Nearest nearest = cloth.nearest(point, guess, reach * reach / 4);
            guess = nearest.triangle;
            if (nearest.squared_distance <= reach * reach / 4) {
                probes.push_back({triangle, weights});
            }
        }
    };
    for (const Triangle& triangle : skin.mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            add(triangle, Mat3(1)[corner]);
        }
    }
    for (const Triangle& triangle : skin.mesh.triangles) {
        for (const Vec3& weights : points_inside(skin.mesh.positions, triangle, spacing)) {
            add(triangle, weights);
        }
    }
    return probes;
}

/// Whether a point of cloth belongs over a probe's skin. No fit keeps an elbow out of a coat, or
/// one ankle out of the other's boot.
bool is_own_cloth(const Cloth& cloth, const MeshPoint& place, const OuterSkin& skin,
                  const Probe& probe) {
    const auto& [triangle, weights] = probe;
    return !cloth.lids[place.triangle] &&
           glm::distance(cloth.position_at(place),
                         blended_at(skin.mesh.positions, triangle, weights)) <
               kOwnClothMetres * cloth.size_at(place) &&
           glm::dot(cloth.outward_at(place), blended_at(skin.mesh.normals, triangle, weights)) >
               0.1;
}

/// Finds where cloth is under the skin, or too close over it, in one pose.
class LiftFinder {
public:
    LiftFinder(const Cloth& cloth, TriangleTree cloth_tree, const OuterSkin& skin,
               const PosedScene& scene)
        : cloth_(cloth),
          skin_(skin),
          scene_(scene),
          cloth_tree_(std::move(cloth_tree)),
          skin_tree_(skin.tree),
          clearance_(kPosedClearanceMetres * skin.size),
          deepest_(kDeepestShowMetres * skin.size) {
        cloth_tree_.move_to(scene.cloth, cloth.triangles);
        skin_tree_.move_to(scene.skin, skin.mesh.triangles);
    }

    void look_under(const Probe& probe, std::vector<Constraint>& lifts) const {
        const Vec3 point = blended_at(scene_.skin, probe.triangle, probe.weights);
        const Vec3 normal = unit_or_zero(blended_at(scene_.normals, probe.triangle, probe.weights));
        std::optional<LineHit> top;
        for (const LineHit& hit : cloth_tree_.line_hits(point, normal, -deepest_, clearance_)) {
            if ((!top || hit.along > top->along) && hit.along <= clearance_at(hit.point) &&
                is_own_cloth(cloth_, hit.point, skin_, probe)) {
                top = hit;
            }
        }
        if (top) {
            add_lift(probe, normal, *top, lifts);
        }
    }

    /// An edge of the cloth can dip into a face of the skin between its probes.
    void look_across(const Triangle& face, std::vector<Constraint>& lifts) {
        const Vec3 normal = unit_or_zero(area_normal(scene_.skin, face));
        const Vec3 margin = normal * (clearance_ / 3);
        const TreeTriangle raised{scene_.skin[face[0]] + margin, scene_.skin[face[1]] + margin,
                                  scene_.skin[face[2]] + margin};
        cloth_tree_.find_in_box(bounds(raised), found_);
        for (const std::uint32_t triangle : found_) {
            const TreeTriangle& corners = cloth_tree_.corners(triangle);
            const std::optional<Vec3> peak = peak_over(raised, corners);
            if (!peak) {
                continue;
            }
            const std::optional<LineHit> on_skin = line_through_triangle(raised, *peak, normal);
            std::optional<LineHit> on_cloth =
                line_through_triangle(corners, *peak - margin, normal);
            if (on_skin && on_cloth && on_cloth->along > -clearance_) {
                on_cloth->point.triangle = cloth_tree_.given_number(triangle);
                if (const Probe probe{face, on_skin->point.weights};
                    is_own_cloth(cloth_, on_cloth->point, skin_, probe) &&
                    moves_with(on_cloth->point, probe)) {
                    add_lift(probe, normal, *on_cloth, lifts);
                }
            }
        }
    }

private:
    [[nodiscard]] double clearance_at(const MeshPoint& place) const {
        return kPosedClearanceMetres * cloth_.size_at(place);
    }

    /// Rims and other limbs' cloth cross the skin all the time, and are no holes.
    [[nodiscard]] bool moves_with(const MeshPoint& place, const Probe& probe) const {
        const Triangle& triangle = cloth_.triangles[place.triangle];
        return cloth_.facing(place.triangle) > 0.3 &&
               angle_between(area_normal(cloth_.positions, triangle),
                             area_normal(skin_.mesh.positions, probe.triangle)) < radians(60) &&
               weight_difference(weights_at(cloth_.weights, triangle, place.weights),
                                 weights_at(skin_.weights, probe.triangle, probe.weights)) < 0.3;
    }

    void add_lift(const Probe& probe, const Vec3& normal, const LineHit& hit,
                  std::vector<Constraint>& lifts) const {
        const Vec3 eye =
            blended_at(scene_.skin, probe.triangle, probe.weights) + normal * clearance_;
        // A lining may sink in, so long as the face of the cloth is still over the skin.
        if (cloth_.facing(hit.point.triangle) < 0 &&
            cloth_tree_.any_hit(eye, normal, 0, deepest_)) {
            return;
        }
        // In a crotch the bones are a poor guide to which way is out, and over a wrinkle the skin
        // is.
        const Vec3 outward =
            unit_or_zero(cloth_.outward_at(hit.point) +
                         2.0 * blended_at(skin_.mesh.normals, probe.triangle, probe.weights));
        Constraint lift = unposed(push_at(cloth_, hit.point, normal,
                                          clearance_at(hit.point) - hit.along, kPosedStiffness),
                                  outward, scene_.motion);
        const double gain =
            glm::dot(lift.directions[0] + lift.directions[1] + lift.directions[2], outward);
        // Skin that is only just through may be in sight a moment later, whatever cloth hides it
        // now.
        if (gain > kLeastGain &&
            (hit.along > -clearance_
                 ? sees_out({&skin_tree_}, eye, normal, skin_.size)
                 : sees_out({&cloth_tree_, &skin_tree_}, eye, normal, skin_.size))) {
            lift.least =
                std::min(lift.least, gain * kGreatestLiftMetres * cloth_.size_at(hit.point));
            lifts.push_back(lift);
        }
    }

    const Cloth& cloth_;
    const OuterSkin& skin_;
    const PosedScene& scene_;
    TriangleTree cloth_tree_;
    TriangleTree skin_tree_;
    double clearance_;
    double deepest_;
    std::vector<std::uint32_t> found_;
};

}  // namespace

std::vector<Pose> telling_poses(const Model& body, std::span<const int> clips, const Pose& bind,
                                const Cloth& cloth) {
    const std::vector<ClipSample> samples =
        clip_samples(body, clips, bind, cloth, kTellingPosesPerSecond, kMostCandidatePoses);
    std::vector<Pose> poses;
    for (const std::size_t at : most_different(samples)) {
        poses.push_back(samples[at].pose(body));
    }
    return poses;
}

ClosePoses close_poses(const Model& body, std::span<const int> clips, const Pose& bind,
                       const Cloth& cloth) {
    const std::vector<ClipSample> samples =
        clip_samples(body, clips, bind, cloth, kClosePosesPerSecond, kMostCloseCandidates);
    std::vector<ClipSample> kept;
    double turn = kClosePoseTurn;
    while (kept.empty() || kept.size() > kMostClosePoses) {
        kept = {samples.front()};
        for (const ClipSample& sample : samples) {
            if (bend_difference(sample.bends, kept.back().bends) > turn) {
                kept.push_back(sample);
            }
        }
        turn *= 1.25;
    }
    ClosePoses close{std::vector<Pose>(kept.size()), most_different(kept)};
    for_each_index(kept.size(), [&](std::size_t at) { close.poses[at] = kept[at].pose(body); });
    return close;
}

std::vector<Constraint> clear_in_poses(const Cloth& cloth, std::span<const LayerLink> links,
                                       const Model& body, const OuterSkin& skin, const Pose& bind,
                                       std::span<const Pose> poses) {
    const TriangleTree tree(cloth.positions, cloth.triangles);
    const std::vector<Probe> probes = skin_probes(skin, tree);
    std::vector<bool> probed(skin.mesh.positions.size());
    for (const Probe& probe : probes) {
        for (const std::uint32_t vertex : probe.triangle) {
            probed[vertex] = true;
        }
    }
    std::vector<Triangle> faces = skin.mesh.triangles;
    std::erase_if(faces, [&](const Triangle& face) {
        return !probed[face[0]] && !probed[face[1]] && !probed[face[2]];
    });
    std::vector<std::vector<Constraint>> by_pose(poses.size());
    for_each_index(poses.size(), [&](std::size_t at) {
        const PosedScene scene = posed_scene(cloth, body, skin, bind, poses[at]);
        by_pose[at] = uncross_layers(cloth, links, scene.cloth, scene.motion, skin.size);
        LiftFinder finder(cloth, tree, skin, scene);
        for (const Probe& probe : probes) {
            finder.look_under(probe, by_pose[at]);
        }
        for (const Triangle& face : faces) {
            finder.look_across(face, by_pose[at]);
        }
    });
    std::vector<Constraint> all;
    for (const std::vector<Constraint>& constraints : by_pose) {
        add_constraints(all, constraints);
    }
    return all;
}

}  // namespace haft::bake::refit

#include "validate/mend/arm_depth.h"

#include <algorithm>
#include <cmath>

namespace haft::validate {
namespace {

// How far off a surface a point is moved, to be clearly on one side of it.
constexpr double kOffSurface = 0.5 * kMillimetre;
// An arm that is turned meets the body a little sooner or later than it did.
constexpr int kMomentFrames = 5;
constexpr double kMomentRate = 30;
constexpr double kLacedFingers = 6 * kMillimetre;
constexpr std::size_t kMostCandidateFaces = 1200;
// An edge this long, as a fraction of an arm, is cut into this many steps.
constexpr double kLongEdge = 0.3;
constexpr int kLongEdgeSteps = 24;

// Of a face's corners. Those are deepest in a flat trunk, its middle in a round one, and a long
// edge where it lies across a ridge.
std::vector<Vec3> probe_weights(const Mat3& face, double reach) {
    const Mat3 corners(1);
    std::vector<Vec3> weights{corners[0], corners[1], corners[2], Vec3(1.0 / 3)};
    for (int from = 0; from < 3; ++from) {
        const int to = (from + 1) % 3;
        if (glm::distance(face[from], face[to]) > kLongEdge * reach) {
            for (int step = 1; step < kLongEdgeSteps; ++step) {
                weights.push_back(
                    glm::mix(corners[from], corners[to], 1.0 * step / kLongEdgeSteps));
            }
        }
    }
    return weights;
}

}  // namespace

ArmDepth::ArmDepth(const Model& model, const BodySurface& body, std::span<const Arm> arms,
                   const Playback& played, std::optional<double> ground)
    : model_(model),
      arms_(arms),
      played_(played),
      ground_(ground),
      deformers_(body.deformers),
      tree_(body.tree),
      posed_(tree_, body.deformers),
      shells_(arms.size()),
      own_faces_(arms.size(), std::vector<int>(tree_.shells.size(), 0)) {
    std::vector<int> arm_of_deformer;
    arm_of_deformer.reserve(deformers_.size());
    for (const Deformer& deformer : deformers_) {
        arm_of_deformer.push_back(arm_of_node(model, arms, deformer.node));
    }
    for (TreeNode& node : tree_.nodes) {
        for (int lane = 0; lane < kLanes; ++lane) {
            node.label[lane] = (node.blocks >> lane & 1U) != 0 ? 0 : kMixedLabels;
        }
    }
    std::vector<std::vector<FaceId>> faces(arms.size());
    std::vector<int> all_faces(tree_.shells.size(), 0);
    for_each_tree_face(body.tree, [&](FaceId face, int) {
        const TreeBlock& block = tree_.block_of(face);
        std::vector<double> weights(arms.size() + 1, 0);
        for (const BlockTerm& term : tree_.terms_of(block)) {
            weights[arm_of_deformer[term.deformer] + 1] += term.weight[0][face.block_lane];
        }
        const auto label = static_cast<int>(std::ranges::max_element(weights) - weights.begin());
        if (label > 0) {
            tree_.nodes[face.node].label[face.lane] = label;
        }
        if (label > 0 && (block.caps >> face.block_lane & 1U) == 0) {
            faces[label - 1].push_back(face);
        }
        ++all_faces[block.shell];
        if (label > 0) {
            ++own_faces_[label - 1][block.shell];
        }
    });
    set_pose(rest_pose(model));
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        choose_probes(arms[arm], faces[arm]);
        for (int shell = 0; shell < std::ssize(all_faces); ++shell) {
            if (own_faces_[arm][shell] < 0.6 * all_faces[shell] &&
                is_solid(tree_.shells[shell].solidity)) {
                shells_[arm].push_back(shell);
            }
        }
    }
}

void ArmDepth::choose_probes(const Arm& arm, std::span<const FaceId> faces) {
    const Vec3 shoulder = node_origin(pose_, arm.shoulder);
    std::vector<SkinProbe> candidates;
    std::vector<Vec3> points;
    const std::size_t stride = faces.size() / kMostCandidateFaces + 1;
    for (std::size_t at = 0; at < faces.size(); at += stride) {
        const FaceId face = faces[at];
        const TreeBlock& block = tree_.block_of(face);
        const auto [a, b, c] = face_corners(tree_, face, matrices_);
        Vec3 normal = glm::cross(b - a, c - a);
        normal /= glm::length(normal) + 1e-30;
        if (posed_.contains(block.shell, (a + b + c) / 3.0 + kOffSurface * normal)) {
            normal = -normal;
        }
        for (const Vec3& corners : probe_weights(Mat3(a, b, c), arm.reach)) {
            const Vec3 point = Mat3(a, b, c) * corners;
            if (glm::distance(point, shoulder) < 0.25 * arm.reach) {
                continue;
            }
            SkinProbe probe;
            double heaviest = 0;
            for (const BlockTerm& term : tree_.terms_of(block)) {
                Vec4 value(0);
                for (int corner = 0; corner < 3; ++corner) {
                    value += corners[corner] * Vec4(point_in(term.point[corner], face.block_lane),
                                                    term.weight[corner][face.block_lane]);
                }
                if (value != Vec4(0)) {
                    probe.terms.push_back({term.deformer, value});
                }
                if (value.w > heaviest) {
                    heaviest = value.w;
                    probe.node = deformers_[term.deformer].node;
                }
            }
            if (is_under(model_, probe.node, arm.shoulder)) {
                probe.outward = glm::transpose(node_axes(pose_, probe.node)) * normal;
                candidates.push_back(std::move(probe));
                points.push_back(point);
            }
        }
    }
    // Each next probe is the furthest from all before it.
    std::vector<SkinProbe>& chosen = probes_.emplace_back();
    std::vector<double> gaps(points.size(), kInfinity);
    while (chosen.size() < std::min(kAllProbes, points.size())) {
        const std::size_t next = std::ranges::max_element(gaps) - gaps.begin();
        if (gaps[next] < 1e-8) {
            break;
        }
        chosen.push_back(candidates[next]);
        for (std::size_t at = 0; at < points.size(); ++at) {
            const Vec3 offset = points[at] - points[next];
            gaps[at] = std::min(gaps[at], glm::dot(offset, offset));
        }
    }
}

void ArmDepth::set_pose(const Pose& pose) {
    pose_ = pose;
    posed_.set_pose(pose);
    matrices_.clear();
    for (const Deformer& deformer : deformers_) {
        matrices_.push_back(world_from_deformer(deformer, pose));
    }
}

Vec3 ArmDepth::position_of(const SkinProbe& probe) const {
    Vec4 sum(0);
    for (const auto& [deformer, value] : probe.terms) {
        sum += matrices_[deformer] * value;
    }
    return Vec3(sum);
}

std::vector<Contact> ArmDepth::contacts(int arm, std::size_t probes) {
    const auto used = std::span(probes_[arm]).first(std::min(probes, probes_[arm].size()));
    std::vector<std::uint8_t> is_other(probes_.size() + 1, 1);
    is_other[arm + 1] = 0;
    std::vector<Vec3> points;
    points.reserve(used.size());
    for (const SkinProbe& probe : used) {
        points.push_back(position_of(probe));
    }
    const Box box = bounds(points);
    std::vector<Contact> found;
    for (const int shell : shells_[arm]) {
        if (box.empty() || !posed_.is_near(shell, box.centre(), glm::length(box.size()) / 2)) {
            continue;
        }
        for (std::size_t at = 0; at < used.size(); ++at) {
            const bool own = own_faces_[arm][shell] > 0;
            if (!posed_.is_near(shell, points[at], 0)) {
                continue;
            }
            const Vec3 lift =
                own ? node_axes(pose_, used[at].node) * used[at].outward * kOffSurface : Vec3(0);
            if (!posed_.contains(shell, points[at] + lift)) {
                continue;
            }
            const ShellPoint nearest = posed_.nearest(shell, points[at], is_other.data());
            const Vec3 normal = (nearest.point - points[at]) / nearest.distance;
            // In the crease of its own elbow it is inside the shell, but outside the trunk's skin.
            if (nearest.face.exists() && nearest.distance > 0 &&
                (!own || (nearest.distance < 0.2 * arms_[arm].reach &&
                          posed_.contains(shell, nearest.point - kOffSurface * normal) &&
                          posed_.contains(shell, (nearest.point + points[at]) / 2.0) &&
                          !posed_.contains(shell, nearest.point + kOffSurface * normal)))) {
                found.push_back({.on_item = points[at],
                                 .on_other = nearest.point,
                                 .normal = normal,
                                 .depth = nearest.distance,
                                 .item_node = used[at].node,
                                 .other_nodes = posed_.nodes_at(nearest)});
            }
        }
    }
    return found;
}

Contact ArmDepth::lowest(int arm, std::size_t probes) const {
    Contact low{.on_item = Vec3(kInfinity)};
    for (const SkinProbe& probe :
         std::span(probes_[arm]).first(std::min(probes, probes_[arm].size()))) {
        if (const Vec3 point = position_of(probe); point.y < low.on_item.y) {
            low.on_item = point;
            low.item_node = probe.node;
        }
    }
    return low;
}

Vec3 ArmDepth::depths(int arm) {
    Vec3 deepest(0);
    for (const Contact& contact : contacts(arm, kAllProbes)) {
        double& depth = deepest[arm_of_node(model_, arms_, contact.other_nodes[0].node) != kNone];
        depth = std::max(depth, contact.depth);
    }
    deepest.z = ground_ ? std::max(*ground_ - lowest(arm, kAllProbes).on_item.y, 0.0) : 0;
    return deepest;
}

Vec3 ArmDepth::own_depths_around(int arm, double time) {
    const auto own_at = [&](double at) {
        const auto [entry, is_new] =
            own_depths_.try_emplace({arm, std::clamp(at, played_.from, played_.to)});
        if (is_new) {
            set_pose(pose_at(model_, *played_.keys, entry->first.second));
            entry->second = depths(arm);
        }
        return entry->second;
    };
    Vec3 deepest = own_at(time);
    for (int frame = -kMomentFrames; frame <= kMomentFrames; ++frame) {
        deepest = glm::max(deepest, own_at((std::round(time * kMomentRate) + frame) / kMomentRate));
    }
    // Fingers that are already laced through each other show no more for a little more.
    deepest.y += std::min(deepest.y, kLacedFingers);
    return deepest;
}

}  // namespace haft::validate

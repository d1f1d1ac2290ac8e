#include "asset/pairing/fist.h"

#include <algorithm>
#include <cmath>

#include "geometry/animation/bone_faces.h"

namespace haft {
namespace {

constexpr int kFistStepsPerClip = 8;
constexpr std::size_t kFistProbeVertices = 512;
// A later pose must be this much tighter to win, so that rounding never picks among equals.
constexpr double kClearlyTighter = 0.99;
// A mitten that only bends at the wrist, or whose socket slides, keeps more of its spread than
// this.
constexpr double kCurledFraction = 0.85;

struct HandCorner {
    Vec3 position{0};   // In the socket's space.
    double weight = 0;  // On the hand's bones.
};

using HandPolygon = std::vector<HandCorner>;

std::vector<Triangle> fist_triangles(const Primitive& primitive,
                                     const std::vector<double>& weights) {
    std::vector<Triangle> triangles = primitive.mesh.triangles;
    std::erase_if(triangles, [&](const Triangle& corners) {
        return weights[corners[0]] + weights[corners[1]] + weights[corners[2]] <
               3 * kLeastBoneWeight;
    });
    return triangles;
}

Mat4 socket_from_world_in(const HandSocket& socket, const Pose& pose) {
    return glm::inverse(pose.world_from_node[socket.bone] * socket.bone_from_socket);
}

std::vector<HandPolygon> posed_hand(const Model& model, int hand, const Pose& pose,
                                    const Mat4& socket_from_world) {
    std::vector<HandPolygon> polygons;
    for (const Primitive& primitive : model.primitives) {
        const std::vector<double> weights = weight_under(model, primitive, hand);
        const std::vector<Triangle> triangles = fist_triangles(primitive, weights);
        if (triangles.empty()) {
            continue;
        }
        const std::vector<Vec3> positions = posed_positions(model, primitive, pose);
        for (const Triangle& triangle : triangles) {
            HandPolygon& polygon = polygons.emplace_back();
            for (const std::uint32_t at : triangle) {
                polygon.push_back({transform_point(socket_from_world, positions[at]), weights[at]});
            }
        }
    }
    return polygons;
}

// Keeps what lies where `margin`, which is linear over a polygon, is not negative. Cutting, where
// dropping whole vertices would be simpler, gives a coarse hand the same span as a fine one.
template <typename Margin>
void trim_hand(std::vector<HandPolygon>& polygons, Margin margin) {
    for (HandPolygon& polygon : polygons) {
        HandPolygon kept;
        for (std::size_t at = 0; at < polygon.size(); ++at) {
            const HandCorner& from = polygon[at];
            const HandCorner& to = polygon[(at + 1) % polygon.size()];
            if (margin(from) >= 0) {
                kept.push_back(from);
            }
            if ((margin(from) >= 0) != (margin(to) >= 0)) {
                const double fraction = margin(from) / (margin(from) - margin(to));
                kept.push_back({glm::mix(from.position, to.position, fraction),
                                glm::mix(from.weight, to.weight, fraction)});
            }
        }
        polygon = std::move(kept);
    }
}

template <typename Measure>
double greatest_on_hand(const std::vector<HandPolygon>& polygons, Measure measure) {
    double greatest = -kInfinity;
    for (const HandPolygon& polygon : polygons) {
        for (const HandCorner& corner : polygon) {
            greatest = std::max(greatest, measure(corner));
        }
    }
    return greatest;
}

// Skin that follows the forearm more than the hand swings along the haft as the wrist bends.
void trim_forearm_blend(std::vector<HandPolygon>& hand) {
    const double fullest =
        greatest_on_hand(hand, [](const HandCorner& corner) { return corner.weight; });
    trim_hand(hand, [&](const HandCorner& corner) { return corner.weight - fullest / 2; });
}

// A cuff may be wider than the fist, but it covers none of the haft.
void trim_behind_wrist(std::vector<HandPolygon>& hand, const Vec3& wrist) {
    const Vec3 across(0, wrist.y, wrist.z);
    const double distance = glm::length(across);
    if (distance < kMillimetre) {
        return;
    }
    const auto toward_wrist = [&](const HandCorner& corner) {
        return glm::dot(corner.position, across) / distance;
    };
    const double finger_reach =
        greatest_on_hand(hand, [&](const HandCorner& corner) { return -toward_wrist(corner); });
    // Some rigs put the joint inside the fist, which reaches as far behind the haft as before it.
    const double limit = std::max(distance, std::abs(finger_reach));
    trim_hand(hand, [&](const HandCorner& corner) { return limit - toward_wrist(corner); });
}

// An even sample of the vertices that follow the hand most fully, as a primitive to pose.
Primitive fist_probe(const Primitive& whole, const std::vector<double>& weights, double least) {
    std::vector<std::size_t> chosen;
    for (std::size_t vertex = 0; vertex < weights.size(); ++vertex) {
        if (weights[vertex] >= least) {
            chosen.push_back(vertex);
        }
    }
    Primitive probe{.node = whole.node,
                    .skin = whole.skin,
                    .influences_per_vertex = whole.influences_per_vertex};
    probe.morph_targets.resize(whole.morph_targets.size());
    for (std::size_t at = 0; at < chosen.size(); at += 1 + chosen.size() / kFistProbeVertices) {
        const std::size_t vertex = chosen[at];
        probe.mesh.positions.push_back(whole.mesh.positions[vertex]);
        for (std::size_t k = 0; k < whole.influences_per_vertex; ++k) {
            probe.influences.push_back(whole.influences[vertex * whole.influences_per_vertex + k]);
        }
        for (std::size_t target = 0; target < whole.morph_targets.size(); ++target) {
            probe.morph_targets[target].push_back(whole.morph_targets[target][vertex]);
        }
    }
    return probe;
}

std::vector<Primitive> fist_probes(const Model& model, int hand) {
    std::vector<std::vector<double>> weights;
    double fullest = kLeastBoneWeight;
    for (const Primitive& primitive : model.primitives) {
        for (const double weight : weights.emplace_back(weight_under(model, primitive, hand))) {
            fullest = std::max(fullest, weight);
        }
    }
    std::vector<Primitive> probes;
    for (std::size_t at = 0; at < weights.size(); ++at) {
        Primitive probe = fist_probe(model.primitives[at], weights[at], 0.95 * fullest);
        if (!probe.mesh.positions.empty()) {
            probes.push_back(std::move(probe));
        }
    }
    return probes;
}

// Bones on the way to the socket are the wrist's, and bending them closes nothing.
bool can_curl(const Model& model, const HandSocket& socket, const Primitive& probe) {
    if (!probe.morph_targets.empty()) {
        return true;
    }
    if (probe.skin == kNone) {
        return !is_under(model, socket.bone, probe.node);
    }
    return std::ranges::any_of(probe.influences, [&](const Influence& influence) {
        const int joint = model.skins[probe.skin].joints[influence.joint];
        return influence.weight > 0 && is_under(model, joint, socket.hand) &&
               !is_under(model, socket.bone, joint);
    });
}

// Mean squared distances, which are not numbers where a clip scales the socket to nothing.
struct HandSpread {
    double about_itself = 0;  // Falls as fingers curl.
    double about_socket = 0;  // Also rises where a clip moves the socket out of the hand.
};

HandSpread hand_spread(const Model& model, const HandSocket& socket,
                       const std::vector<Primitive>& probes, const Pose& pose) {
    const Mat4 socket_from_world = socket_from_world_in(socket, pose);
    Vec3 sum(0);
    double squares = 0;
    double count = 0;
    for (const Primitive& probe : probes) {
        for (const Vec3& position : posed_positions(model, probe, pose)) {
            const Vec3 offset = transform_point(socket_from_world, position);
            sum += offset;
            squares += glm::dot(offset, offset);
            ++count;
        }
    }
    const Vec3 centre = sum / count;
    return {squares / count - glm::dot(centre, centre), squares / count};
}

}  // namespace

Pose pose_at(const Model& model, const Instant& instant) {
    return instant.clip == kNone ? rest_pose(model)
                                 : pose_at(model, model.clips[instant.clip], instant.time);
}

std::optional<Fist> measure_fist(const Model& model, const HandSocket& socket, const Pose& pose) {
    if (socket.hand == kNone) {
        return std::nullopt;
    }
    const Mat4 socket_from_world = socket_from_world_in(socket, pose);
    std::vector<HandPolygon> hand = posed_hand(model, socket.hand, pose, socket_from_world);
    trim_forearm_blend(hand);
    trim_behind_wrist(hand, Vec3(socket_from_world * pose.world_from_node[socket.hand][3]));
    const double to = greatest_on_hand(hand, [](const HandCorner& at) { return at.position.x; });
    const double from =
        -greatest_on_hand(hand, [](const HandCorner& at) { return -at.position.x; });
    if (!std::isfinite(to - from) || to <= from) {
        return std::nullopt;
    }
    return Fist{.width = to - from, .middle = (from + to) / 2};
}

Instant most_closed_instant(const Model& model, const HandSocket& socket) {
    const std::vector<Primitive> probes = fist_probes(model, socket.hand);
    Instant tightest;
    if (std::ranges::none_of(
            probes, [&](const Primitive& probe) { return can_curl(model, socket, probe); })) {
        return tightest;
    }
    const HandSpread rest = hand_spread(model, socket, probes, rest_pose(model));
    double least = rest.about_socket;
    for (int clip = 0; clip < std::ssize(model.clips); ++clip) {
        for (int step = 0; step <= kFistStepsPerClip; ++step) {
            const Clip& keys = model.clips[clip];
            const Instant instant{
                clip, keys.start + (keys.duration - keys.start) * step / kFistStepsPerClip};
            const HandSpread spread = hand_spread(model, socket, probes, pose_at(model, instant));
            if (spread.about_itself < kCurledFraction * rest.about_itself &&
                spread.about_socket < kClearlyTighter * least) {
                least = spread.about_socket;
                tightest = instant;
            }
        }
    }
    return tightest;
}

std::vector<double> hand_spreads(const Model& model, const HandSocket& socket,
                                 std::span<const Pose> poses) {
    const std::vector<Primitive> probes = fist_probes(model, socket.hand);
    std::vector<double> spreads(poses.size());
    std::ranges::transform(poses, spreads.begin(), [&](const Pose& pose) {
        return hand_spread(model, socket, probes, pose).about_socket;
    });
    return spreads;
}

}  // namespace haft

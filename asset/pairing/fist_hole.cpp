#include "asset/pairing/fist_hole.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "asset/pairing/fist_tunnel.h"
#include "core/names.h"
#include "geometry/animation/heaviest_node.h"
#include "geometry/math/transform.h"

namespace haft {
namespace {

constexpr std::size_t kJointsInFinger = 3;  // A bone before these lies in the palm.

constexpr int kCurlStepsPerClip = 8;
constexpr int kCurlGrid = 48;
constexpr double kPalmPadding = 0.12;      // Its flesh beyond a finger's, over the finger's length.
constexpr double kNearestKnuckle = 0.3;    // From the wrist, over the length to the fingertip.
constexpr double kLeastCurlDepth = 0.25;   // Off the line of the palm, over the finger's length.
constexpr double kLeastCurlCosine = 0.35;  // One of its bones has turned by 70 degrees.
constexpr double kClearlyCurled = 0.99;    // So that rounding never picks among equal poses.

// As fractions of the length from the wrist to the knuckles.
constexpr double kLeastCurl = 0.1;
constexpr double kOpenHoleDepth = 0.25;
constexpr double kOpenHoleSetback = 0.15;

constexpr std::array kSlotNames{"*[Ss]lot*", "*[Ww]eapon*", "*[Ss]ocket*", "*[Gg]rip*"};

using FingerBones = std::vector<int>;  // From the knuckle to the tip.

/// The bones of a hand that move skin, and that skin in one pose.
class HandShape {
public:
    HandShape(const Model& model, int hand, const Pose& pose)
        : model_(model), pose_(pose), own_(model.nodes.size()), children_(model.nodes.size()) {
        // A rigid mesh under a bone is that bone's skin, and no finger.
        std::vector<bool> is_bone(model.nodes.size());
        is_bone[hand] = true;
        for (const Skin& skin : model.skins) {
            for (const int joint : skin.joints) {
                is_bone[joint] = true;
            }
        }
        for (const Clip& clip : model.clips) {
            for (const Channel& channel : clip.channels) {
                is_bone[channel.node] = true;
            }
        }
        for (const Primitive& primitive : model.primitives) {
            const std::vector<double> weights = weight_under(model, primitive, hand);
            const std::vector<Vec3> positions = posed_positions(model, primitive, pose);
            for (std::size_t vertex = 0; vertex < weights.size(); ++vertex) {
                int node = weights[vertex] > 0 ? heaviest_node(model_, primitive, vertex) : kNone;
                if (is_under(model, node, hand)) {
                    while (!is_bone[node]) {
                        node = model.nodes[node].parent;
                    }
                    own_[node].push_back(positions[vertex]);
                }
            }
        }
        for (int node = static_cast<int>(model.nodes.size()) - 1; node > hand; --node) {
            if (has_skin(node)) {
                children_[model.nodes[node].parent].push_back(node);
            }
        }
    }

    [[nodiscard]] bool has_skin(int node) const {
        return !own_[node].empty() || !children_[node].empty();
    }
    [[nodiscard]] Vec3 joint(int node) const { return Vec3(pose_.world_from_node[node][3]); }

    /// The last bone before the fingers. A recipe may name the wrist or the forearm as the hand.
    [[nodiscard]] int palm(int hand, int socket_bone) const {
        while (children_[hand].size() < 3) {
            const auto next = std::ranges::find_if(children_[hand], [&](int child) {
                return is_under(model_, socket_bone, child) ||
                       (children_[hand].size() == 1 && digits(child).size() > 1);
            });
            if (next == children_[hand].end()) {
                break;
            }
            hand = *next;
        }
        return hand;
    }

    [[nodiscard]] std::vector<FingerBones> digits(int root) const {
        std::vector<FingerBones> found;
        for (int tip = root + 1; tip < std::ssize(own_); ++tip) {
            if (!own_[tip].empty() && children_[tip].empty() && is_under(model_, tip, root)) {
                FingerBones& digit = found.emplace_back(1, tip);
                for (int node = model_.nodes[tip].parent;
                     node != root && children_[node].size() == 1 && digit.size() < kJointsInFinger;
                     node = model_.nodes[node].parent) {
                    digit.insert(digit.begin(), node);
                }
            }
        }
        return found;
    }

    /// The middle of the skin of `root` and the bones below it, on the axes of `root`. Where that
    /// is long and ends far from its joint, it is a limb, and only its end counts.
    [[nodiscard]] Vec3 middle(int root, bool may_be_limb) const {
        const std::vector<Vec3> skin = skin_on_axes(root);
        return transform_point(world_from_axes(root),
                               may_be_limb ? middle_of_end(skin) : bounds(skin).centre());
    }

    /// The joint of `root`, those from the knuckle to `tip`, and the middle of the fingertip.
    [[nodiscard]] std::vector<Vec3> line_to(int tip, int root) const {
        std::vector<Vec3> line{middle(tip, false)};
        double length = 0;
        for (int node = tip; node >= root; node = model_.nodes[node].parent) {
            length += glm::distance(line.front(), joint(node));
            line.insert(line.begin(), joint(node));
        }
        while (line.size() > 3 && glm::distance(line[0], line[1]) < kNearestKnuckle * length) {
            line.erase(line.begin() + 1);  // A bone of the palm.
        }
        return line;
    }

    /// A bone inside the hand that moves no skin is where the rig's author put the haft.
    [[nodiscard]] std::optional<Vec3> slot(int palm, int socket_bone) const {
        const Box box = bounds(skin_on_axes(palm));
        std::optional<Vec3> found;
        for (int node = palm + 1; node < std::ssize(own_); ++node) {
            const auto is_named = [&](const char* glob) {
                return glob_matches(glob, model_.nodes[node].name);
            };
            if (has_skin(node) || !is_under(model_, node, palm) ||
                (node != socket_bone && (found || std::ranges::none_of(kSlotNames, is_named)))) {
                continue;
            }
            const Vec3 at = transform_point(glm::inverse(world_from_axes(palm)), joint(node));
            if (at == glm::clamp(at, box.min, box.max) && joint(node) != joint(palm)) {
                found = joint(node);
            }
        }
        return found;
    }

private:
    [[nodiscard]] Mat4 world_from_axes(int node) const {
        const Mat4& world_from_node = pose_.world_from_node[node];
        return world_from_node * scale_matrix(1.0 / axis_scales(world_from_node));
    }

    [[nodiscard]] std::vector<Vec3> skin_on_axes(int root) const {
        const Mat4 axes_from_world = glm::inverse(world_from_axes(root));
        std::vector<Vec3> skin;
        for (int node = root; node < std::ssize(own_); ++node) {
            if (is_under(model_, node, root)) {
                for (const Vec3& point : own_[node]) {
                    skin.push_back(transform_point(axes_from_world, point));
                }
            }
        }
        return skin;
    }

    // The end of a limb is as long as the limb is thick.
    static Vec3 middle_of_end(std::vector<Vec3> skin) {
        const Vec3 centre = bounds(skin).centre();
        if (glm::length(centre) < 0.15 * bounds(skin).longest_side()) {
            return centre;
        }
        const Vec3 along = glm::normalize(centre);
        const Vec3 across = glm::normalize(
            glm::cross(along, std::abs(along.x) < 0.5 ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
        const Mat3 axes(along, across, glm::cross(along, across));
        for (Vec3& point : skin) {
            point = point * axes;
        }
        const Box whole = bounds(skin);
        const double thickness = std::max(whole.size().y, whole.size().z);
        if (whole.size().x < 1.5 * thickness) {
            return centre;
        }
        std::erase_if(skin, [&](const Vec3& point) { return point.x < whole.max.x - thickness; });
        const Vec3 end = bounds(skin).centre();
        return axes * Vec3(whole.max.x - thickness / 2, end.y, end.z);
    }

    const Model& model_;
    const Pose& pose_;
    std::vector<std::vector<Vec3>> own_;      ///< By node: the vertices that follow it most.
    std::vector<std::vector<int>> children_;  ///< By node: those that move skin.
};

/// The centre of the largest circle inside a finger's curl and clear of its bones and of the
/// palm's. Nothing where it is too straight to hold anything.
std::optional<Vec3> inside_curl(const HandShape& hand, const FingerBones& finger, int root) {
    std::vector<Vec3> line = hand.line_to(finger.back(), root);
    double length = 0;
    for (std::size_t at = 2; at < line.size(); ++at) {
        length += glm::distance(line[at], line[at - 1]);
    }
    const Vec3 knuckle = line[1];
    const double palm = glm::distance(knuckle, line[0]);
    const Vec3 along = (knuckle - line[0]) / palm;
    double cosine = 1;
    for (std::size_t at = 2; at < line.size(); ++at) {
        cosine = std::min(cosine, glm::dot(glm::normalize(line[at] - line[at - 1]), along));
    }

    const auto aside = [&](const Vec3& point) {
        return point - knuckle - along * glm::dot(point - knuckle, along);
    };
    const Vec3 deepest =
        aside(std::ranges::max(line, {}, [&](const Vec3& at) { return glm::length(aside(at)); }));
    if (!(glm::length(deepest) > kLeastCurlDepth * length && cosine < kLeastCurlCosine)) {
        return std::nullopt;
    }
    const Vec3 inward = glm::normalize(deepest);
    const Mat3 axes(along, inward, glm::cross(along, inward));
    for (Vec3& point : line) {
        point = (point - knuckle) * axes;
    }
    // What lies behind the fingertip is outside the curl.
    const Box box = bounds(std::span(line).subspan(1));
    Vec2 sum(0);
    double total = 0;
    for (int cell = 0; cell < kCurlGrid * kCurlGrid; ++cell) {
        const int row = cell / kCurlGrid;
        const Vec2 at = Vec2(box.min) +
                        Vec2(box.size()) * (Vec2(cell % kCurlGrid, row) + 0.5) / (1.0 * kCurlGrid);
        double clear = kInfinity;
        bool is_inside = false;
        for (std::size_t side = 0; side < line.size(); ++side) {
            const Vec2 from(line[side]);
            const Vec2 run = Vec2(line[(side + 1) % line.size()]) - from;
            if ((from.y > at.y) != (from.y + run.y > at.y) &&
                at.x < from.x + run.x * (at.y - from.y) / run.y) {
                is_inside = !is_inside;
            }
            // The side from the fingertip back to the palm is open.
            if (side + 1 < line.size() && run != Vec2(0)) {
                const double nearest =
                    std::clamp(glm::dot(at - from, run) / glm::dot(run, run), 0.0, 1.0);
                clear = std::min(clear, glm::distance(at, from + run * nearest) -
                                            (side == 0 ? kPalmPadding * length : 0));
            }
        }
        // A steep weight finds the widest place, and the middle of it where it is a channel.
        const double weight = is_inside && clear > 0 ? std::pow(clear / length, 12) : 0;
        sum += at * weight;
        total += weight;
    }
    return total > 0 ? std::optional(knuckle + axes * Vec3(sum / total, 0)) : std::nullopt;
}

/// The mean over the fingers that curl, if at least half of them do.
std::optional<Vec3> inside_fingers(const HandShape& hand, std::span<const FingerBones> fingers,
                                   int root) {
    Vec3 sum(0);
    std::size_t count = 0;
    for (const FingerBones& finger : fingers) {
        if (const std::optional<Vec3> inside = inside_curl(hand, finger, root)) {
            sum += *inside;
            ++count;
        }
    }
    return count > 0 && 2 * count >= fingers.size()
               ? std::optional(sum / static_cast<double>(count))
               : std::nullopt;
}

// `digits` has the thumb first. An open hand may not show which side its palm is, and then the
// socket says.
Vec3 hole_before_open_hand(const HandShape& hand, std::span<const FingerBones> digits, int root,
                           const Vec3& socket_origin) {
    const std::span<const FingerBones> fingers = digits.subspan(1);
    Vec3 ring(0);
    double count = 0;
    Vec3 knuckles(0);
    for (const FingerBones& finger : fingers) {
        knuckles += hand.joint(finger.front()) / static_cast<double>(fingers.size());
        ring += hand.middle(finger.back(), false);
        for (const int node : finger) {
            ring += hand.joint(node);
        }
        count += static_cast<double>(finger.size()) + 1;
    }
    ring /= count;

    const Vec3 palm = knuckles - hand.joint(root);
    const Vec3 thumb = hand.middle(digits[0].back(), false) - knuckles;
    Vec3 across = fingers.size() > 1 ? Vec3(0) : thumb;
    for (const FingerBones& one : fingers) {
        for (const FingerBones& other : fingers) {
            const Vec3 apart = hand.joint(one.front()) - hand.joint(other.front());
            across = glm::length(apart) > glm::length(across) ? apart : across;
        }
    }
    const Vec3 normal = glm::cross(palm, across);
    if (!(glm::length(normal) > 0)) {
        return ring;
    }
    const Vec3 inward = glm::normalize(normal);
    const double length = glm::length(palm);
    // A single finger bends at its far joints, and its ring is near enough either way.
    if (fingers.size() == 1 || std::abs(glm::dot(ring - knuckles, inward)) > kLeastCurl * length) {
        return ring;
    }
    const double side = glm::dot(std::abs(glm::dot(thumb, inward)) > 2 * kLeastCurl * length
                                     ? thumb
                                     : socket_origin - knuckles,
                                 inward);
    return knuckles + inward * std::copysign(kOpenHoleDepth * length, side) -
           palm * kOpenHoleSetback;
}

}  // namespace

Instant most_curled_instant(const Model& model, const HandSocket& socket) {
    Instant best;
    if (socket.hand == kNone) {
        return best;
    }
    const Pose rest = rest_pose(model);
    const HandShape hand(model, socket.hand, rest);
    const int palm = hand.palm(socket.hand, socket.bone);
    const int root = hand.digits(palm).size() > 1 ? palm : socket.hand;
    std::vector<std::pair<int, Vec3>> tips;  // Each in the space of its bone.
    for (const FingerBones& digit : hand.digits(root)) {
        // Bones on the way to the socket are the wrist's, and bending them closes nothing.
        if (const int tip = digit.back(); !is_under(model, socket.bone, tip)) {
            tips.emplace_back(tip, transform_point(glm::inverse(rest.world_from_node[tip]),
                                                   hand.middle(tip, false)));
        }
    }
    const auto spread = [&](const Pose& pose) {
        const Mat4 root_from_world = glm::inverse(pose.world_from_node[root]);
        double sum = 0;
        for (const auto& [bone, tip] : tips) {
            sum += glm::length(transform_point(root_from_world * pose.world_from_node[bone], tip));
        }
        return sum;
    };
    double least = spread(rest);
    for (int clip = 0; clip < std::ssize(model.clips) && !tips.empty(); ++clip) {
        for (int step = 0; step <= kCurlStepsPerClip; ++step) {
            const Clip& keys = model.clips[clip];
            const Instant instant{
                clip, glm::mix(keys.start, keys.duration, 1.0 * step / kCurlStepsPerClip)};
            if (const double now = spread(pose_at(model, instant)); now < kClearlyCurled * least) {
                least = now;
                best = instant;
            }
        }
    }
    return best;
}

std::optional<FistHole> measure_hole(const Model& model, const HandSocket& socket,
                                     const Pose& pose) {
    if (socket.hand == kNone) {
        return std::nullopt;
    }
    const HandShape hand(model, socket.hand, pose);
    if (!hand.has_skin(socket.hand)) {
        return std::nullopt;
    }
    const int palm = hand.palm(socket.hand, socket.bone);
    // Some rigs hang the thumb from the forearm, beside the palm.
    const int root = hand.digits(palm).size() > 1 ? palm : socket.hand;
    std::vector<FingerBones> digits = hand.digits(root);
    const Pose rest = rest_pose(model);
    std::ranges::stable_sort(digits, {}, [&](const FingerBones& digit) {
        const auto reach = [&](int node) {
            return glm::distance(rest.world_from_node[root][3], rest.world_from_node[node][3]);
        };
        return glob_matches("*[Tt]humb*", model.nodes[digit.back()].name)
                   ? 0
                   : reach(digit.front()) + reach(digit.back());
    });
    const Vec3 origin((pose.world_from_node[socket.bone] * socket.bone_from_socket)[3]);
    std::optional<Vec3> hole = digits.size() > 1 ? std::nullopt : hand.slot(palm, socket.bone);
    if (!hole) {
        hole = inside_fingers(hand, std::span(digits).subspan(digits.size() > 1 ? 1 : 0), root);
    }
    if (!hole && digits.size() < 2) {
        hole = tunnel_through_fist(model, socket, pose);
    }
    if (!hole) {
        hole = digits.size() > 1 ? hole_before_open_hand(hand, digits, root, origin)
                                 : hand.middle(palm, true);
    }
    const Vec3 centre = transform_point(glm::inverse(pose.world_from_node[palm]), *hole);
    if (!std::isfinite(glm::length(centre))) {
        return std::nullopt;
    }
    return FistHole{.hand = palm, .centre = centre};
}

}  // namespace haft

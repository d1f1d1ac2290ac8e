#include "validate/mend/arms.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

#include "geometry/math/direction.h"

namespace haft::validate {
namespace {

// A node with less of a hand's skin than this is a finger, or only a place for a socket.
constexpr double kLeastSkinOfFist = 0.3;
// Joints this near the fist, as a fraction of the arm, are all its wrist.
constexpr double kWristLength = 0.17;
constexpr int kTimesForSwing = 6;

// A skeleton at rest, with how much skin each node moves.
class SkeletonShape {
public:
    explicit SkeletonShape(const Model& model)
        : model_(model),
          rest_(rest_pose(model)),
          area_(model.nodes.size(), 0),
          moment_(model.nodes.size(), Vec3(0)),
          children_(model.nodes.size()) {
        for (const Primitive& primitive : model.primitives) {
            add_skin(primitive);
        }
        for (int node = static_cast<int>(model.nodes.size()) - 1; node >= 0; --node) {
            if (const int above = parent(node); above != kNone) {
                area_[above] += area_[node];
                moment_[above] += moment_[node];
                children_[above].push_back(node);
            }
        }
    }

    // The lowest node from a socket's bone up to its hand that takes the hand's skin along.
    [[nodiscard]] int fist_of(int bone, int hand) const {
        int node = is_under(model_, bone, hand) ? bone : hand;
        while (node != hand && !(area_[node] > kLeastSkinOfFist * area_[hand])) {
            node = parent(node);
        }
        return node;
    }

    // Down from a node, until the skin parts into fingers.
    [[nodiscard]] int fist_below(int node) const {
        node = is_joint(node) || parent(node) == kNone ? node : parent(node);
        while (!children_[node].empty()) {
            const int child = std::ranges::max(
                children_[node], {}, [&](int one) { return is_joint(one) ? area_[one] : 0; });
            if (!(area_[child] > 0.25 * area_[node]) || !is_joint(child)) {
                break;
            }
            node = child;
        }
        return node;
    }

    // The nodes from the fist up to the trunk, which is left out.
    [[nodiscard]] std::vector<int> chain_above(int fist) const {
        std::vector<int> chain{fist};
        const auto is_mapped_top = [&](int node) {
            return model_.nodes[node].humanoid.ends_with("UpperArm");
        };
        bool mapped = false;
        for (int node = fist; node != kNone; node = parent(node)) {
            mapped = mapped || is_mapped_top(node);
        }
        while (parent(chain.back()) != kNone &&
               !(mapped ? is_mapped_top(chain.back()) : leaves_trunk(chain.back(), fist))) {
            chain.push_back(parent(chain.back()));
        }
        return chain;
    }

    // The node in another branch of the trunk whose bones are as long as this one's, or kNone.
    [[nodiscard]] int opposite_of(int fist) const {
        const std::vector<int> chain = chain_above(fist);
        const int trunk = parent(chain.back());
        int best = kNone;
        double least = 0.25;
        for (int node = 0; node < std::ssize(model_.nodes) && trunk != kNone; ++node) {
            double unlike = std::abs(area_[node] - area_[fist]) / (area_[node] + area_[fist]) / 2;
            double length = 1e-9;
            double differences = 0;
            int twin = node;
            for (const int own : chain) {
                if (twin == kNone || twin == own || !is_joint(twin)) {
                    unlike = kInfinity;
                    break;
                }
                length += bone_length(own);
                differences += std::abs(bone_length(own) - bone_length(twin));
                twin = parent(twin);
            }
            unlike += differences / length;
            if (twin == trunk && unlike < least) {
                least = unlike;
                best = node;
            }
        }
        return best;
    }

    [[nodiscard]] Vec3 middle_of_skin(int node) const {
        return area_[node] > 0 ? moment_[node] / area_[node] : origin(node);
    }

    [[nodiscard]] bool could_be_hand(int node) const {
        return chain_above(node).size() >= 3 && opposite_of(node) != kNone &&
               origin(node).y > bounds_.min.y + 0.2 * bounds_.size().y;
    }

    // `grip` is how far from the fist's joint the hand closes.
    [[nodiscard]] Arm arm_above(int fist, double grip) const {
        std::vector<int> chain = chain_above(fist);
        std::vector<double> along{0};
        for (std::size_t at = 1; at < chain.size(); ++at) {
            along.push_back(along.back() + bone_length(chain[at - 1]));
        }
        Arm arm{.shoulder = chain.back(), .fist = fist};
        std::size_t first = 0;
        // A last bone that is as long as those before it is a forearm, with no joint in its hand.
        if (grip < 0.8 * along.back() / (chain.size() > 2 ? 2 : 1)) {
            while (along[first] < kWristLength * along.back()) {
                arm.wrists.insert(arm.wrists.begin(), chain[first++]);
            }
        }
        const double wrist = first > 0 ? along[first - 1] : -grip;
        // Collar bones and twist bones lie in the chain too. The arm's own two bones are of about
        // one length, take up most of it, and swing.
        std::vector<double> swings;
        swings.reserve(chain.size());
        for (const int node : chain) {
            swings.push_back(0.2 + swing_of(node, fist));
        }
        double best = 0;
        double length = along.back();
        for (std::size_t elbow = first; elbow < chain.size(); ++elbow) {
            for (std::size_t shoulder = elbow + 1; shoulder < chain.size(); ++shoulder) {
                const double upper = along[shoulder] - along[elbow];
                const double fore = along[elbow] - wrist;
                const double balance = std::min(upper, fore) / std::max(upper, fore);
                const double score =
                    balance * balance * (upper + fore) * swings[elbow] * swings[shoulder];
                if (score > best) {
                    best = score;
                    arm.elbow = chain[elbow];
                    arm.shoulder = chain[shoulder];
                    length = along[shoulder];
                }
            }
        }
        arm.reach = std::max(length + grip, 0.1 * bounds_.longest_side());
        arm.palm = transform_point(glm::inverse(rest_.world_from_node[fist]), middle_of_skin(fist));
        arm.rest_forearm_from_fist =
            glm::transpose(node_axes(rest_, arm.forearm())) * node_axes(rest_, fist);
        return arm;
    }

    [[nodiscard]] const Pose& rest() const { return rest_; }
    [[nodiscard]] Vec3 origin(int node) const { return node_origin(rest_, node); }

private:
    [[nodiscard]] int parent(int node) const { return model_.nodes[node].parent; }

    [[nodiscard]] double bone_length(int node) const {
        return parent(node) == kNone ? 0 : glm::distance(origin(node), origin(parent(node)));
    }

    // Not a mesh that sits where its bone does.
    [[nodiscard]] bool is_joint(int node) const {
        return !children_[node].empty() || bone_length(node) > 0.02 * bounds_.longest_side();
    }

    void add_skin(const Primitive& primitive) {
        const std::vector<Vec3> points = posed_positions(model_, primitive, rest_);
        const std::size_t count = primitive.influences_per_vertex;
        for (const Triangle& triangle : primitive.mesh.triangles) {
            const double third = glm::length(area_normal(points, triangle)) / 6;
            total_area_ += 3 * third;
            for (const std::uint32_t vertex : triangle) {
                const auto add = [&](int node, double area) {
                    area_[node] += area;
                    moment_[node] += area * points[vertex];
                };
                bounds_.add(points[vertex]);
                if (primitive.skin == kNone) {
                    add(primitive.node, third);
                    continue;
                }
                for (const auto& [joint, weight] :
                     std::span(primitive.influences).subspan(vertex * count, count)) {
                    add(model_.skins[primitive.skin].joints[joint], third * weight);
                }
            }
        }
    }

    // Whether a node's parent also carries a head, another arm or most of the body.
    [[nodiscard]] bool leaves_trunk(int node, int fist) const {
        const int above = parent(node);
        if (parent(above) == kNone) {
            return true;
        }
        if (area_[above] > 0.5 * total_area_ && area_[above] > 2.5 * area_[node] && node != fist) {
            return true;
        }
        const Vec3 middle = (origin(above) + origin(fist)) / 2.0;
        const double length = glm::distance(origin(above), origin(fist));
        return std::ranges::any_of(children_[above], [&](int other) {
            return other != node && area_[other] > 0.5 * area_[node] && length > 0 &&
                   glm::distance(middle_of_skin(other), middle) > 0.7 * length &&
                   area_[other] > 0.03 * total_area_;
        });
    }

    // How far the body's clips swing a node's limb, from 0 to 1. Twist does not count.
    [[nodiscard]] double swing_of(int node, int fist) const {
        const Vec3 limb = glm::transpose(node_axes(rest_, node)) *
                          unit_or_zero(middle_of_skin(fist) - origin(node));
        const Vec3 at_rest = model_.nodes[node].rest.rotation * limb;
        double most = 0;
        for (const Clip& clip : model_.clips) {
            for (const Channel& channel : clip.channels) {
                if (channel.node != node || channel.property != Property::kRotation) {
                    continue;
                }
                for (int step = 0; step <= kTimesForSwing; ++step) {
                    Transform turned;
                    apply_property(turned, Property::kRotation,
                                   sample(channel, clip.duration * step / kTimesForSwing));
                    most = std::max(most, glm::distance(turned.rotation * limb, at_rest));
                }
            }
        }
        return std::min(most, 1.0);
    }

    const Model& model_;
    Pose rest_;
    std::vector<double> area_;  // Of each node and those below it.
    std::vector<Vec3> moment_;
    std::vector<std::vector<int>> children_;
    double total_area_ = 0;
    Box bounds_;
};

Vec3 end_of_forearm(const Arm& arm, const Pose& pose) {
    return arm.wrists.empty() ? palm_at(arm, pose) : node_origin(pose, arm.wrists[0]);
}

}  // namespace

std::vector<int> Arm::joints() const {
    std::vector<int> all{shoulder};
    if (elbow != kNone) {
        all.push_back(elbow);
    }
    all.insert(all.end(), wrists.begin(), wrists.end());
    return all;
}

Mat3 node_axes(const Pose& pose, int node) {
    if (node == kNone) {
        return Mat3(1);
    }
    const Mat3 axes(pose.world_from_node[node]);
    return {unit_or_zero(axes[0]), unit_or_zero(axes[1]), unit_or_zero(axes[2])};
}

int arm_of_node(const Model& model, std::span<const Arm> arms, int node) {
    for (int arm = 0; arm < std::ssize(arms); ++arm) {
        if (is_under(model, node, arms[arm].shoulder)) {
            return arm;
        }
    }
    return kNone;
}

std::vector<Arm> find_arms(const Pairing& pairing, std::span<const int> bones) {
    const Model& model = pairing.body->model;
    const SkeletonShape shape(model);
    std::vector<Arm> arms;
    std::vector<double> grips;
    const auto add = [&](int fist, double grip, bool holds) {
        if (fist == kNone || model.nodes[fist].parent == kNone ||
            arm_of_node(model, arms, fist) != kNone) {
            return;
        }
        Arm arm = shape.arm_above(fist, grip);
        arm.holds = holds;
        if (std::ranges::none_of(arms, [&](const Arm& other) {
                return is_under(model, other.shoulder, arm.shoulder);
            })) {
            arms.push_back(std::move(arm));
            grips.push_back(grip);
        }
    };
    const auto add_empty_hand = [&](int fist) {
        add(fist, glm::distance(shape.middle_of_skin(fist), shape.origin(fist)), false);
    };
    for (const Attachment& held : pairing.attachments) {
        if (held.hand != kNone && !held.worn) {
            const int fist = shape.fist_of(held.bone, held.hand);
            const Vec3 grip((shape.rest().world_from_node[held.bone] * held.bone_from_item)[3]);
            // An item's origin need not be in the hand, nor a hand have skin of its own.
            const double to_skin = glm::distance(shape.middle_of_skin(fist), shape.origin(fist));
            const double to_grip = glm::distance(grip, shape.origin(fist));
            add(fist, to_skin > 0 ? std::min(to_grip, 2 * to_skin) : to_grip, true);
        }
    }
    for (std::size_t at = 0; at < bones.size() && arms.empty(); ++at) {
        if (const int fist = shape.fist_below(bones[at]); shape.could_be_hand(fist)) {
            add_empty_hand(fist);
        }
    }
    for (std::size_t at = 0, count = arms.size(); at < count; ++at) {
        add(shape.opposite_of(arms[at].fist), grips[at], false);
    }
    for (const Attachment& held : pairing.attachments) {
        for (const SecondHand& second : held.second_hands) {
            add_empty_hand(second.hole.hand);
        }
    }
    return arms;
}

Vec3 elbow_bend(const Arm& arm, const Pose& pose) {
    const Vec3 elbow = node_origin(pose, arm.elbow);
    return glm::cross(unit_or_zero(elbow - node_origin(pose, arm.shoulder)),
                      unit_or_zero(end_of_forearm(arm, pose) - elbow));
}

double elbow_angle(const Arm& arm, const Pose& pose, const Vec3& hinge) {
    const Vec3 elbow = node_origin(pose, arm.elbow);
    const Vec3 upper = unit_or_zero(elbow - node_origin(pose, arm.shoulder));
    const Vec3 fore = unit_or_zero(end_of_forearm(arm, pose) - elbow);
    const double angle =
        std::atan2(glm::dot(glm::cross(upper, fore), hinge),
                   glm::dot(upper, fore) - glm::dot(upper, hinge) * glm::dot(fore, hinge));
    return angle < -0.75 * kPi ? angle + 2 * kPi : angle;
}

WristAngles wrist_angles(const Arm& arm, const Pose& pose) {
    const Vec3 forearm = unit_or_zero(end_of_forearm(arm, pose) - node_origin(pose, arm.forearm()));
    const Quat turn = glm::normalize(
        glm::quat_cast(node_axes(pose, arm.fist) * glm::transpose(node_axes(pose, arm.forearm()) *
                                                                  arm.rest_forearm_from_fist)));
    const Vec3 hand = turn * forearm;
    const double twist = 2 * std::atan(glm::dot(Vec3(turn.x, turn.y, turn.z), forearm) /
                                       (turn.w == 0 ? 1e-30 : turn.w));
    const double cosine = std::clamp(glm::dot(forearm, hand), -1.0, 1.0);
    return {.bend = std::acos(cosine),
            .bend_axis = unit_or_zero(glm::cross(forearm, hand)),
            .twist = std::abs(twist),
            .twist_axis = (forearm + hand) / std::copysign(std::max(1 + cosine, 0.1), twist)};
}

}  // namespace haft::validate

#include "bake/guess/anatomy.h"

#include <algorithm>
#include <cmath>

#include "bake/guess/words.h"

namespace haft::bake {
namespace {

// As fractions of an arm's length. A person's elbow is at 0.5, and the wrist at 0.77.
constexpr double kLatestElbow = 0.58;
constexpr double kUsualWrist = 0.76;
constexpr double kShortestArmBone = 0.22;
constexpr double kLongestCollarbone = 0.27;
constexpr double kLongestHand = 0.36;

constexpr double kFootLevel = 0.12;  // Of the height. What reaches lower is stood on.

bool is_hand_name(const std::string& name) {
    return has_word(name,
                    {"hand", "wrist", "fist", "palm", "lhand", "rhand", "lefthand", "righthand"}) &&
           !has_word(name, {"thumb", "index", "middle", "ring", "pinky", "little", "finger",
                            "twist", "pole", "target"});
}

/// 1 for the left, -1 for the right, or 0.
int side_named(const std::string& name) {
    return static_cast<int>(has_word(name, {"l", "left", "lhand", "lefthand"})) -
           static_cast<int>(has_word(name, {"r", "right", "rhand", "righthand"}));
}

int humanoid_bone(const Model& model, std::string_view role) {
    const auto found = std::ranges::find(model.nodes, role, &Node::humanoid);
    return found == model.nodes.end() ? kNone : static_cast<int>(found - model.nodes.begin());
}

/// The bones from `root` to the farthest of its flesh.
std::vector<int> limb_from(const Flesh& flesh, int root) {
    std::vector<int> limb;
    for (int node = root; node != kNone; node = flesh.onward[node]) {
        limb.push_back(node);
    }
    return limb;
}

/// Two like limbs on one bone, side by side.
struct LimbPair {
    int one = kNone;
    int other = kNone;
    double score = 0;  ///< As arms.
};

double score_as_arm(const Model& model, const Flesh& flesh, int root) {
    const auto level = [&](double y) { return (y - flesh.whole.min.y) / flesh.height(); };
    const double attached = std::max(level(flesh.joint(root).y), 0.1);
    double score = flesh.reach[root] * std::sqrt(flesh.area[root]) * attached * attached;
    score *= level(flesh.under[root].min.y) < kFootLevel ? 0.1 : 1;
    score *= attached > 0.89 ? 0.2 : 1;  // Ears, horns and pigtails.
    double by_name = 1;
    bool has_fingers = false;
    bool moves = false;
    for (const int node : limb_from(flesh, root)) {
        const std::string& name = model.nodes[node].name;
        has_fingers = has_fingers || flesh.children[node].size() >= 3;
        moves = moves || flesh.moves[node];
        if (model.nodes[node].humanoid.ends_with("Hand")) {
            return kInfinity;
        }
        if (is_hand_name(name)) {
            by_name = 40;
        } else if (by_name == 1 && has_word(name, {"arm", "forearm", "upperarm", "lowerarm"})) {
            by_name = 4;
        }
    }
    return score * by_name * (has_fingers ? 4 : 1) * (moves ? 3 : 1);
}

std::vector<LimbPair> limb_pairs(const Model& model, const Flesh& flesh) {
    std::vector<LimbPair> pairs;
    const auto alike = [](double a, double b, double by) { return a < by * b && b < by * a; };
    for (const std::vector<int>& children : flesh.children) {
        for (const int one : children) {
            for (const int other : children) {
                const Vec3 apart = flesh.under[one].centre() - flesh.under[other].centre();
                const Vec3 joints = flesh.joint(one) - flesh.joint(other);
                const Vec3 aside =
                    (flesh.joint(one) + flesh.joint(other)) / 2.0 - flesh.whole.centre();
                // Two fingers are a pair too, but not about the middle of the body.
                if (one < other && alike(flesh.area[one], flesh.area[other], 3) &&
                    alike(flesh.reach[one], flesh.reach[other], 1.4) &&
                    std::abs(joints.y) < 0.08 * flesh.height() &&
                    std::hypot(apart.x, apart.z) > 0.06 * flesh.height() &&
                    std::abs(aside.x * apart.x + aside.z * apart.z) <
                        0.5 * (apart.x * apart.x + apart.z * apart.z)) {
                    pairs.push_back({one, other,
                                     std::min(score_as_arm(model, flesh, one),
                                              score_as_arm(model, flesh, other))});
                }
            }
        }
    }
    std::ranges::stable_sort(pairs, std::greater(), &LimbPair::score);
    return pairs;
}

/// A twist bone's skin lies around the limb, and a finger's beside it.
bool wraps_bone(const Flesh& flesh, int leaf, int bone) {
    const Vec3 along = flesh.joint(flesh.onward[bone]) - flesh.joint(bone);
    const Vec3 offset = flesh.own[leaf].centre() - flesh.joint(bone);
    const Vec3 size = flesh.own[leaf].size();
    return flesh.children[leaf].empty() &&
           glm::length(glm::cross(offset, along)) <
               0.3 * std::min({size.x, size.y, size.z}) * glm::length(along);
}

int slot_in_hand(const Model& model, const Flesh& flesh, int hand) {
    const std::vector<bool> is_bone = bone_flags(model);
    const auto holds_a_prop = [&](int node) {
        return is_bone[node] && flesh.under[node].empty() &&
               std::ranges::any_of(model.primitives, [&](const Primitive& mesh) {
                   return is_under(model, mesh.node, node);
               });
    };
    for (int node = hand + 1; node < std::ssize(model.nodes); ++node) {
        if (is_under(model, node, hand) && (flesh.under[node].empty() || model.skins.empty()) &&
            std::ranges::count(model.primitives, node, &Primitive::node) == 0 &&
            (has_word(model.nodes[node].name,
                      {"handslot", "slot", "socket", "weapon", "grip", "attach", "prop"}) ||
             holds_a_prop(node))) {
            return node;
        }
    }
    return kNone;
}

HandBones hand_at(const Model& model, const Flesh& flesh, int hand, int palm) {
    const int slot = slot_in_hand(model, flesh, hand);
    return {.hand = hand,
            .bone = slot == kNone ? palm : slot,
            .has_slot = slot != kNone,
            .arm = hand,
            .shoulder = hand,
            .digits = flesh.children[palm],
            .named = is_hand_name(model.nodes[palm].name) || !model.nodes[hand].humanoid.empty()};
}

HandBones hand_of_arm(const Model& model, const Flesh& flesh, int root) {
    const std::vector<int> limb = limb_from(flesh, root);
    const double length = flesh.reach[root];
    const Vec3 tip = flesh.own[limb.back()].centre();
    const auto place = [&](int node) { return 1 - flesh.reach[node] / length; };
    const auto is_long = [&](int node) {
        return flesh.onward[node] == kNone ||
               place(flesh.onward[node]) - place(node) > kShortestArmBone;
    };
    const auto digits_on = [&](int node) {
        std::vector<int> digits = flesh.children[node];
        std::erase_if(digits, [&](int child) {
            return child != flesh.onward[node] &&
                   (glm::distance(flesh.under[child].centre(), tip) > kLongestHand * length ||
                    wraps_bone(flesh, child, node));
        });
        return digits;
    };
    const auto mapped = std::ranges::find_if(
        limb, [&](int node) { return model.nodes[node].humanoid.ends_with("Hand"); });
    const auto fork =
        std::ranges::find_if(limb, [&](int node) { return digits_on(node).size() > 1; });
    const auto is_named = [&](int node) { return is_hand_name(model.nodes[node].name); };
    const auto named = std::ranges::find_if(limb, is_named);

    HandBones hand;
    if (mapped != limb.end()) {
        hand = hand_at(model, flesh, *mapped, *mapped);
    } else if (fork == limb.end()) {
        const int wrist = named != limb.end() ? *named : std::ranges::min(limb, {}, [&](int node) {
            return std::abs(place(node) - kUsualWrist);
        });
        const int next = flesh.onward[wrist];
        hand = hand_at(model, flesh, wrist, next != kNone && is_named(next) ? next : wrist);
    } else if (!is_named(*fork) && place(*fork) < kLatestElbow && is_long(*fork)) {
        // The digits hang from the forearm. One is a thumb beside the palm; more are all the hand.
        std::vector<int> digits = digits_on(*fork);
        const Vec3 middle = flesh.under[flesh.onward[*fork]].centre();
        const auto aside = [&](int digit) {
            double sum = 0;
            for (const int other : digits) {
                sum += glm::distance(flesh.under[digit].centre(), flesh.under[other].centre());
            }
            return sum + glm::distance(flesh.under[digit].centre(), middle);
        };
        const int palm = std::ranges::min(digits, {}, aside);
        hand = hand_at(model, flesh, digits.size() == 2 ? palm : *fork, palm);
        if (digits.size() == 2 && !hand.digits.empty()) {
            std::erase(digits, palm);
            digits.insert(digits.end(), hand.digits.begin(), hand.digits.end());
        }
        hand.digits = digits;
    } else {
        const int wrist = named < fork && !is_named(*fork) ? *named : *fork;
        hand = hand_at(model, flesh, wrist, wrist);
    }
    hand.arm = root;
    hand.shoulder = root;
    while (hand.shoulder != hand.hand && place(flesh.onward[hand.shoulder]) < kLongestCollarbone) {
        hand.shoulder = flesh.onward[hand.shoulder];
    }
    return hand;
}

/// For a hand that has no fellow, or whose skeleton is no tree of limbs.
std::vector<HandBones> named_hands(const Model& model, const Flesh& flesh) {
    std::vector<HandBones> hands;
    for (const bool left : {false, true}) {
        int best = humanoid_bone(model, left ? "leftHand" : "rightHand");
        const bool mapped = best != kNone;
        for (int node = 0; !mapped && node < std::ssize(model.nodes); ++node) {
            const std::string& name = model.nodes[node].name;
            const int side = side_named(name);
            // A hand needs an arm above it, which rules out a lone item called "hand_axe".
            if (model.nodes[node].parent != kNone &&
                flesh.area[node] > (best == kNone ? 0 : flesh.area[best]) &&
                (!model.skins.empty() || side != 0 || !model.clips.empty()) && is_hand_name(name) &&
                (side == 0 ? flesh.joint(node).x > flesh.whole.centre().x : side > 0) == left) {
                best = node;
            }
        }
        if (best != kNone) {
            hands.push_back(hand_at(model, flesh, best, best));
            hands.back().left = left;
        }
    }
    return hands;
}

/// From -1 to 1: how plainly the feet stick out from the shins along `forward`.
double toes_along(const Flesh& flesh, const Vec3& forward) {
    Box feet;
    Box shins;
    for (const auto& [a, b, c] : flesh.mesh.triangles) {
        for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
            const auto own = [&](std::uint32_t vertex) {
                const Vec3& at = flesh.mesh.positions[vertex];
                return Vec3(glm::dot(at, forward), (at.y - flesh.whole.min.y) / flesh.height(), 0);
            };
            const Vec3 low = own(from);
            const Vec3 high = own(to);
            if (low.y < 0.04) {
                feet.add(low);
            }
            if (low.y < kFootLevel && high.y >= kFootLevel) {
                shins.add(glm::mix(low, high, (kFootLevel - low.y) / (high.y - low.y)));
            }
        }
    }
    return shins.empty() || !(feet.size().x > 0)
               ? 0
               : std::clamp(6 * (feet.centre().x - shins.centre().x) / feet.size().x, -1.0, 1.0);
}

/// Puts the right hand first, and gives the way that the figure faces.
void tell_sides(Anatomy& anatomy, const Model& model, const Flesh& flesh) {
    std::vector<HandBones>& hands = anatomy.hands;
    Vec3 left = (flesh.joint(hands[1].shoulder) - flesh.joint(hands[0].shoulder)) * Vec3(1, 0, 1);
    if (glm::length(left) < 0.02 * flesh.height()) {
        left = (flesh.under[hands[1].arm].centre() - flesh.under[hands[0].arm].centre()) *
               Vec3(1, 0, 1);
    }
    left = glm::normalize(left);
    left = std::max(std::abs(left.x), std::abs(left.z)) > 0.95 ? glm::round(left) : left;
    const Vec3 forward = glm::cross(left, Vec3(0, 1, 0));
    const Node& second = model.nodes[hands[1].hand];
    const int named = side_named(second.name) - side_named(model.nodes[hands[0].hand].name);
    // Names may be mirrored, and not every figure faces +z as glTF asks. Feet outweigh either.
    double votes = 2 * toes_along(flesh, forward) + 0.75 * named + 0.6 * forward.z;
    if (second.humanoid.ends_with("Hand")) {
        votes = second.humanoid == "leftHand" ? 1 : -1;
    }
    if (votes < 0) {
        std::swap(hands[0], hands[1]);
        left = -left;
    }
    hands[1].left = true;
    anatomy.axes = Mat3(left, {0, 1, 0}, glm::cross(left, Vec3(0, 1, 0)));
}

int find_head(const Model& model, const Flesh& flesh, const Anatomy& anatomy) {
    int head = humanoid_bone(model, "head");
    double best = head == kNone ? 0 : kInfinity;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const Box& own = flesh.own[node];
        if (!own.empty() && own.centre().y > flesh.joint(anatomy.hands[0].shoulder).y &&
            std::ranges::none_of(anatomy.hands, [&](const HandBones& hand) {
                return is_under(model, node, hand.arm) || is_under(model, hand.arm, node);
            })) {
            const double score = own.size().x * own.size().y * own.size().z *
                                 (has_word(model.nodes[node].name, {"head"}) ? 10 : 1);
            head = score > best ? node : head;
            best = std::max(best, score);
        }
    }
    // Automatic weights may give most of the skull to the bone that marks the head's tip.
    if (head != kNone && model.nodes[head].humanoid.empty()) {
        const int parent = model.nodes[head].parent;
        if (parent != kNone && has_word(model.nodes[parent].name, {"head"}) &&
            !flesh.own[parent].empty() && !is_under(model, anatomy.hands[0].arm, parent)) {
            return parent;
        }
    }
    return head;
}

}  // namespace

Anatomy guess_anatomy(const Model& model, const Flesh& flesh) {
    Anatomy anatomy;
    const std::vector<LimbPair> pairs =
        flesh.height() > 0 ? limb_pairs(model, flesh) : std::vector<LimbPair>{};
    if (!pairs.empty()) {
        anatomy.hands = {hand_of_arm(model, flesh, pairs[0].one),
                         hand_of_arm(model, flesh, pairs[0].other)};
        tell_sides(anatomy, model, flesh);
        anatomy.head = find_head(model, flesh, anatomy);
        anatomy.chest = anatomy.hips = model.nodes[pairs[0].one].parent;
        anatomy.hip_level = glm::mix(flesh.whole.min.y, flesh.joint(pairs[0].one).y, 0.6);
    }
    double leg_area = 0;
    for (const LimbPair& legs : pairs) {
        if (const double level = flesh.joint(legs.one).y;
            level < flesh.joint(pairs[0].one).y && flesh.area[legs.one] > leg_area &&
            level > flesh.whole.min.y + kFootLevel * flesh.height()) {
            leg_area = flesh.area[legs.one];
            anatomy.hips = model.nodes[legs.one].parent;
            anatomy.hip_level = level;
        }
    }
    const bool is_named = !pairs.empty() && anatomy.hands[0].named;
    // A rigged crossbow has a pair of limbs too, but no head, and it does not stand.
    const bool is_figure = (!model.skins.empty() || !model.clips.empty()) &&
                           anatomy.head != kNone &&
                           (leg_area > 0 || flesh.height() > 0.6 * flesh.whole.longest_side());
    if (!is_named) {
        if (std::vector<HandBones> named = named_hands(model, flesh);
            !is_figure || std::ranges::any_of(named, [&](const HandBones& hand) {
                return flesh.under[hand.hand].min.y >
                           flesh.whole.min.y + kFootLevel * flesh.height() &&
                       !is_under(model, hand.hand, pairs[0].one) &&
                       !is_under(model, hand.hand, pairs[0].other);
            })) {
            return {.hands = std::move(named)};
        }
    }
    return anatomy;
}

Anatomy anatomy_of_a_limb(const Model& model, const Flesh& flesh) {
    std::vector<int> depth(model.nodes.size());
    int deepest = kNone;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const int parent = model.nodes[node].parent;
        depth[node] = parent == kNone ? 0 : depth[parent] + 1;
        if (!flesh.own[node].empty() && depth[node] > (deepest == kNone ? 0 : depth[deepest])) {
            deepest = node;
        }
    }
    return deepest == kNone ? Anatomy{} : Anatomy{{hand_at(model, flesh, deepest, deepest)}};
}

}  // namespace haft::bake

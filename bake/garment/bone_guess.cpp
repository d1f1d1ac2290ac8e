#include "bake/garment/bone_guess.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "bake/guess/words.h"
#include "bake/pairing/lookup.h"
#include "bake/pairing/rig_binding.h"
#include "geometry/animation/pose.h"

namespace haft::bake {
namespace {

enum class BoneKind {
    kUnknown,
    kHips,
    kSpine,
    kNeck,
    kHead,
    kCollar,
    kUpperArm,
    kForearm,
    kHand,
    kThumb,
    kIndex,
    kMiddle,
    kRing,
    kLittle,
    kThigh,
    kShin,
    kFoot,
    kToe
};

// By the words of Unreal's, Mixamo's, Rigify's, Biped's and VRM's rigs. The order settles a name
// with two of them, such as "LeftHandThumb1".
BoneKind kind_of_bone(const std::string& name) {
    const std::initializer_list<std::pair<bool, BoneKind>> kinds{
        {has_part(name, {"toe"}) || has_word(name, {"ball"}), BoneKind::kToe},
        {has_part(name, {"thumb", "finger0"}), BoneKind::kThumb},
        {has_part(name, {"index", "finger1"}), BoneKind::kIndex},
        {has_part(name, {"middle", "finger2"}), BoneKind::kMiddle},
        {has_word(name, {"ring"}) || has_part(name, {"finger3"}), BoneKind::kRing},
        {has_part(name, {"pinky", "little", "finger4"}), BoneKind::kLittle},
        {has_word(name, {"hand", "wrist", "palm"}), BoneKind::kHand},
        {has_part(name, {"forearm", "lowerarm", "lower_arm", "elbow"}), BoneKind::kForearm},
        {has_word(name, {"arm", "upperarm"}), BoneKind::kUpperArm},
        {has_part(name, {"clavicle", "shoulder", "collar"}), BoneKind::kCollar},
        {has_part(name, {"foot", "ankle"}), BoneKind::kFoot},
        {has_part(name, {"thigh", "upleg", "upperleg", "upper_leg"}), BoneKind::kThigh},
        {has_word(name, {"leg", "lowerleg", "calf", "shin", "knee"}), BoneKind::kShin},
        {has_word(name, {"head"}), BoneKind::kHead},
        {has_part(name, {"neck"}), BoneKind::kNeck},
        {has_part(name, {"spine", "chest", "torso", "abdomen"}), BoneKind::kSpine},
        {has_word(name, {"hips", "pelvis"}), BoneKind::kHips}};
    const auto* const found = std::ranges::find(kinds, true, &std::pair<bool, BoneKind>::first);
    return found == kinds.end() ? BoneKind::kUnknown : found->second;
}

/// A kind of bone, and its side: 1 for the left, -1 for the right, or 0.
using BoneRole = std::pair<BoneKind, int>;

BoneRole role_of_bone(const std::string& name) {
    return {kind_of_bone(name), side_of_bone(name)};
}

/// Some of a skeleton's nodes.
struct NamedSkeleton {
    std::vector<int> bones;
    std::map<BoneRole, std::vector<int>> chains;  ///< From the root outward.
    std::vector<Vec3> places;                     ///< By node, with the highest at a height of 1.
    std::vector<BoneRole> roles;                  ///< By node.
};

// A limb whose bones all have one word, as "leg_1" and "leg_2" do, has them in the usual order.
void spread_chain(NamedSkeleton& skeleton, BoneRole named, const std::vector<BoneKind>& kinds) {
    const auto found = skeleton.chains.find(named);
    if (found == skeleton.chains.end()) {
        return;
    }
    const std::vector<int> chain = std::move(found->second);
    skeleton.chains.erase(found);
    for (std::size_t at = 0; at < chain.size(); ++at) {
        const BoneRole role{kinds[std::min(at, kinds.size() - 1)], named.second};
        std::vector<int>& bones = skeleton.chains[role];
        bones.insert(std::ranges::upper_bound(bones, chain[at]), chain[at]);
        skeleton.roles[chain[at]] = role;
    }
}

void spread_chains(NamedSkeleton& skeleton, const Model& model) {
    using enum BoneKind;
    const auto lacks = [&](BoneKind kind, int side) {
        return !skeleton.chains.contains({kind, side});
    };
    for (const int side : {-1, 1}) {
        if (lacks(kThigh, side) && !lacks(kShin, side)) {
            const std::string& first = model.nodes[skeleton.chains[{kShin, side}].front()].name;
            if (has_word(first, {"leg"}) && !has_word(first, {"lower"})) {
                spread_chain(skeleton, {kShin, side}, {kThigh, kShin, kFoot, kToe});
            }
        }
        if (lacks(kForearm, side)) {
            spread_chain(skeleton, {kUpperArm, side}, {kUpperArm, kForearm, kHand});
        }
    }
    if (lacks(kHips, 0)) {
        spread_chain(skeleton, {kSpine, 0}, {kHips, kSpine});
    }
    if (lacks(kHead, 0)) {
        spread_chain(skeleton, {kNeck, 0}, {kNeck, kHead});
    }
}

// A rigid mesh under a joint is no bone, whatever it is called, and a joint that is named for a
// part of the body is one even where it has no weights.
std::vector<bool> bones_to_offer(const Model& body) {
    const RigRoles roles = rig_roles(body);
    std::vector<bool> offered(body.nodes.size());
    std::vector<bool> is_under_joint(body.nodes.size());
    for (std::size_t node = 0; node < offered.size(); ++node) {
        const int parent = body.nodes[node].parent;
        is_under_joint[node] =
            parent != kNone && (roles.is_joint[parent] || is_under_joint[parent]);
        offered[node] =
            roles.is_joint[node]
                ? roles.carries[node] || (roles.moves_surface[node] &&
                                          kind_of_bone(body.nodes[node].name) != BoneKind::kUnknown)
                : roles.carries[node] && !is_under_joint[node];
    }
    return std::ranges::count(offered, true) > 0 ? offered : roles.carries;
}

NamedSkeleton named_skeleton(const Model& model, const std::vector<bool>& is_bone) {
    NamedSkeleton skeleton;
    double height = 0;
    for (const Mat4& world_from_node : rest_pose(model).world_from_node) {
        height = std::max(height, skeleton.places.emplace_back(world_from_node[3]).y);
    }
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        skeleton.places[node] /= height > 0 ? height : 1;
        skeleton.roles.push_back(role_of_bone(model.nodes[node].name));
        if (is_bone[node]) {
            skeleton.bones.push_back(node);
            skeleton.chains[skeleton.roles.back()].push_back(node);
        }
    }
    spread_chains(skeleton, model);
    return skeleton;
}

int nearest_bone(const NamedSkeleton& skeleton, const std::vector<int>& bones, const Vec3& place) {
    return std::ranges::min(bones, {},
                            [&](int bone) { return glm::distance(skeleton.places[bone], place); });
}

}  // namespace

int side_of_bone(const std::string& name) {
    return static_cast<int>(has_word(name, {"l", "left"})) -
           static_cast<int>(has_word(name, {"r", "right"}));
}

std::vector<int> guess_garment_bones(const Model& body, const Model& garment,
                                     std::vector<int> bound) {
    NamedSkeleton own = named_skeleton(garment, std::vector(garment.nodes.size(), true));
    const NamedSkeleton theirs = named_skeleton(body, bones_to_offer(body));
    std::vector<bool> is_sure(bound.size());
    for (int node = 0; node < std::ssize(bound); ++node) {
        const BoneRole role = own.roles[node];
        const auto alike = theirs.chains.find(role);
        const int parent = garment.nodes[node].parent;
        if (bound[node] != kNone) {
            is_sure[node] = std::ranges::count(theirs.bones, bound[node]) > 0;
        } else if (role.first != BoneKind::kUnknown && alike != theirs.chains.end()) {
            // Limbs may rest in any pose, so their bones go by order. A spine's go by height where
            // the body has more, and are otherwise shared out evenly.
            const std::vector<int>& chain = own.chains[role];
            const std::vector<int>& bones = alike->second;
            const auto rank = std::ranges::find(chain, node) - chain.begin();
            if (role.first != BoneKind::kSpine) {
                bound[node] = bones[std::min(rank, std::ssize(bones) - 1)];
            } else if (bones.size() > chain.size()) {
                bound[node] = nearest_bone(theirs, bones, own.places[node]);
            } else {
                bound[node] = bones[rank * std::ssize(bones) / std::ssize(chain)];
            }
            is_sure[node] = true;
        } else if (parent != kNone && is_sure[parent] &&
                   (role.first != BoneKind::kUnknown ||
                    theirs.chains.contains(own.roles[parent])) &&
                   kind_of_bone(body.nodes[bound[parent]].name) != BoneKind::kUnknown) {
            // The body's names can be read, and it has no such bone, as for a cape or a toe.
            bound[node] = bound[parent];
            is_sure[node] = true;
        } else if (has_word(garment.nodes[node].name, {"root"}) && !body.skins.empty()) {
            bound[node] = std::ranges::min(body.skins.front().joints);
        } else {
            bound[node] = nearest_bone(theirs, theirs.bones, own.places[node]);
        }
    }
    return bound;
}

}  // namespace haft::bake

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
    return {kind_of_bone(name), static_cast<int>(has_word(name, {"l", "left"})) -
                                    static_cast<int>(has_word(name, {"r", "right"}))};
}

/// Some of a skeleton's nodes.
struct NamedSkeleton {
    std::vector<int> bones;
    std::map<BoneRole, std::vector<int>> chains;  ///< From the root outward.
    std::vector<Vec3> places;                     ///< By node, with the highest at a height of 1.
};

NamedSkeleton named_skeleton(const Model& model, const std::vector<bool>& is_bone) {
    NamedSkeleton skeleton;
    double height = 0;
    for (const Mat4& world_from_node : rest_pose(model).world_from_node) {
        height = std::max(height, skeleton.places.emplace_back(world_from_node[3]).y);
    }
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        skeleton.places[node] /= height > 0 ? height : 1;
        if (is_bone[node]) {
            skeleton.bones.push_back(node);
            skeleton.chains[role_of_bone(model.nodes[node].name)].push_back(node);
        }
    }
    return skeleton;
}

int nearest_bone(const NamedSkeleton& skeleton, const std::vector<int>& bones, const Vec3& place) {
    return std::ranges::min(bones, {},
                            [&](int bone) { return glm::distance(skeleton.places[bone], place); });
}

}  // namespace

std::vector<int> guess_garment_bones(const Model& body, const Model& garment,
                                     std::vector<int> bound) {
    NamedSkeleton own = named_skeleton(garment, std::vector(garment.nodes.size(), true));
    const NamedSkeleton theirs = named_skeleton(body, rig_roles(body).carries);
    std::vector<bool> is_sure(bound.size());
    for (int node = 0; node < std::ssize(bound); ++node) {
        const BoneRole role = role_of_bone(garment.nodes[node].name);
        const auto alike = theirs.chains.find(role);
        const int parent = garment.nodes[node].parent;
        if (bound[node] != kNone) {
            is_sure[node] = std::ranges::count(theirs.bones, bound[node]) > 0;
        } else if (role.first != BoneKind::kUnknown && alike != theirs.chains.end()) {
            // Limbs may rest in any pose, so their bones go by order, and a spine's by height
            // unless the two have as many.
            const std::vector<int>& chain = own.chains[role];
            const std::vector<int>& bones = alike->second;
            const auto rank = std::ranges::find(chain, node) - chain.begin();
            bound[node] = role.first == BoneKind::kSpine && chain.size() != bones.size()
                              ? nearest_bone(theirs, bones, own.places[node])
                              : bones[std::min(rank, std::ssize(bones) - 1)];
            is_sure[node] = true;
        } else if (parent != kNone && is_sure[parent] &&
                   (role.first != BoneKind::kUnknown ||
                    theirs.chains.contains(role_of_bone(garment.nodes[parent].name))) &&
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

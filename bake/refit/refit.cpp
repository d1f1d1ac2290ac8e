#include "bake/refit/refit.h"

#include <algorithm>

#include "bake/pairing/lookup.h"
#include "bake/pairing/rig_binding.h"

namespace haft::bake {

std::vector<int> bind_garment_bones(const Model& body, const GarmentRig& rig,
                                    const BoneNames& names) {
    Model donor;
    donor.nodes = rig.nodes;
    donor.skins = {rig.skinning.skin};
    std::vector<int> bound = bind_nodes(body, donor, {});
    for (const auto& [own, theirs] : names) {
        const std::vector<int> targets = bones_named(body, theirs);
        for (const int node : bones_named(donor, own)) {
            bound[node] = targets.empty() ? kNone : targets.front();
        }
    }
    return bound;
}

std::vector<FittedGarment> fit_garments(const Body& body, std::span<const GarmentToFit> pieces,
                                        const BoneNames& names, std::span<const int> /*clips*/) {
    const Skin skin = body.model.skins.empty() ? Skin{{0}, {Mat4(1)}} : body.model.skins.front();
    std::vector<FittedGarment> fitted;
    for (const GarmentToFit& piece : pieces) {
        BakedItem item = *piece.item;
        const GarmentRig& rig = *item.garment;
        const std::vector<int> bound = bind_garment_bones(body.model, rig, names);
        Skinning skinning{skin, rig.skinning.influences};
        for (Influence& influence : skinning.influences) {
            int node = rig.skinning.skin.joints[influence.joint];
            while (bound[node] == kNone && rig.nodes[node].parent != kNone) {
                node = rig.nodes[node].parent;
            }
            const auto joint = std::ranges::find(skin.joints, bound[node]) - skin.joints.begin();
            influence.joint = static_cast<std::uint32_t>(joint % std::ssize(skin.joints));
        }
        for (std::size_t at = skinning.influences.size();
             at < item.mesh.positions.size() * kGarmentInfluences; ++at) {
            skinning.influences.push_back({0, at % kGarmentInfluences == 0 ? 1.0F : 0.0F});
        }
        item.finish = nullptr;
        item.original = nullptr;
        fitted.push_back({std::make_shared<BakedItem>(std::move(item)),
                          std::make_shared<Skinning>(std::move(skinning))});
    }
    return fitted;
}

}  // namespace haft::bake

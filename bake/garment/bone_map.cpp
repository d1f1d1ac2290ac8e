#include "bake/garment/bone_map.h"

#include <algorithm>

#include <fmt/format.h>

#include "bake/garment/bone_guess.h"
#include "bake/pairing/lookup.h"
#include "core/figure_text.h"
#include "core/names.h"
#include "geometry/animation/pose.h"

namespace haft::bake {
namespace {

Model skeleton_of_garment(const GarmentRig& rig) {
    return {.nodes = rig.nodes, .skins = {rig.skinning.skin}};
}

// The shortest end of a bone's path that selects it alone, as JSON.
std::string bone_to_paste(const Model& model, int bone) {
    std::string name = model.nodes[bone].name;
    for (int above = model.nodes[bone].parent;
         above != kNone && bones_named(model, name).size() > 1; above = model.nodes[above].parent) {
        name.insert(0, model.nodes[above].name + "/");
    }
    return fmt::format("{:?}", name);
}

// Some rigs have their sides misnamed, so the bones' places must agree with their names.
void refuse_crossed_bones(const BodyRecipe& recipe, const Body& body, const Model& skeleton) {
    const Pose own_rest = rest_pose(skeleton);
    const Pose body_rest = rest_pose(body.model);
    for (const auto& [own, theirs] : recipe.bones) {
        const int bone = find_bone(body, theirs);
        for (const int node : bones_named(skeleton, own)) {
            const int side = side_of_bone(skeleton.nodes[node].name);
            if (side * side_of_bone(body.model.nodes[bone].name) < 0 &&
                own_rest.world_from_node[node][3].x * body_rest.world_from_node[bone][3].x < 0) {
                throw InputError(
                    theirs.where,
                    fmt::format(R"("{}" is on the {} and "{}" is not, which would twist the )"
                                "garment; name the bone on the same side",
                                own, side > 0 ? "left" : "right", theirs.value));
            }
        }
    }
}

}  // namespace

BoneNames checked_bone_names(const BodyRecipe& recipe, const Body& body, const std::string& set,
                             std::span<const GarmentToFit> pieces) {
    BoneNames names;
    for (const auto& [own, theirs] : recipe.bones) {
        static_cast<void>(find_bone(body, theirs));
        names[own] = theirs.value;
    }
    std::vector<std::string> missing;
    std::vector<std::string> guesses;
    for (const GarmentToFit& piece : pieces) {
        const GarmentRig& rig = *piece.item->garment;
        const std::vector<int>& joints = rig.skinning.skin.joints;
        const Model skeleton = skeleton_of_garment(rig);
        refuse_crossed_bones(recipe, body, skeleton);
        const std::vector<int> bound = bind_garment_bones(body.model, rig, names);
        if (std::ranges::none_of(joints, [&](int node) { return bound[node] == kNone; })) {
            continue;
        }
        const std::vector<int> guessed = guess_garment_bones(body.model, skeleton, bound);
        for (const int node : joints) {
            const std::string own = bone_to_paste(skeleton, node);
            if (bound[node] == kNone && std::ranges::count(missing, own) == 0) {
                missing.push_back(own);
                guesses.push_back(own + ": " + bone_to_paste(body.model, guessed[node]));
            }
        }
    }
    if (!missing.empty()) {
        const std::string entries = fmt::to_string(fmt::join(guesses, ", "));
        throw InputError(
            recipe.where,
            fmt::format("{} has weights on {} that {} lacks; check this guess, and add it to {}",
                        set, counted(missing.size(), "bone"), body.name,
                        recipe.bones.empty() ? R"(the body: "bones": {)" + entries + "}"
                                             : R"(its "bones": )" + entries));
    }
    return names;
}

void report_unused_bone_names(const BodyRecipe& recipe, std::span<const GarmentRig* const> garments,
                              Warnings& warnings) {
    std::vector<Model> skeletons;
    std::vector<std::string> known;
    for (const GarmentRig* rig : garments) {
        skeletons.push_back(skeleton_of_garment(*rig));
        std::ranges::copy(names_in(rig->nodes), std::back_inserter(known));
    }
    for (const auto& entry : recipe.bones) {
        if (std::ranges::all_of(skeletons, [&](const Model& skeleton) {
                return bones_named(skeleton, entry.first).empty();
            })) {
            warnings.push_back(
                {entry.second.where,
                 fmt::format(R"(no garment that {} wears has a bone "{}"{})", recipe.name,
                             entry.first, suggest(entry.first, known))});
        }
    }
}

}  // namespace haft::bake

#pragma once

#include <string>
#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/recipe/recipe.h"

namespace haft::bake {

/// For each node, whether some skin has it as a joint.
[[nodiscard]] std::vector<bool> joint_flags(const Model& model);

/// The nodes that answer to a name or to the end of a path such as "arm.R/hand". Where any of
/// them is a joint, only the joints.
[[nodiscard]] std::vector<int> bones_named(const Model& model, const std::string& name);

/// Throws InputError where the name fits no bone, or several.
[[nodiscard]] int find_bone(const Body& body, const Name& name);

/// A clip "Rig|Idle" also answers to "Idle", as does "mixamo.com" from "Hero@Idle.fbx". A clip
/// also answers to a name that it shared with another in its file.
[[nodiscard]] bool clip_matches(const std::string& glob, const Clip& clip);

/// "Idle" for a clip with an exporter's default name in "Idle.fbx" or "Hero@Idle.fbx", else empty.
[[nodiscard]] std::string alias_of(const Clip& clip);

/// For each clip, the shortest name that selects it alone, for messages.
[[nodiscard]] std::vector<std::string> clip_names_to_type(const Model& model);

/// Says that the body has no such clip, and suggests one.
[[nodiscard]] std::string no_such_clip(const Body& body, const std::string& glob);

/// For each clip, whether a glob matches it.
[[nodiscard]] std::vector<bool> match_clips(const Body& body, const Globs& globs);

/// For each clip, whether an entry's "clips", "moves" and "skip" leave it to be checked.
[[nodiscard]] std::vector<bool> checked_clips(const Body& body, const UsedRecipe& used);

}  // namespace haft::bake

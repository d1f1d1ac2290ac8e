#include "bake/pairing/lookup.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/names.h"
#include "core/unicode.h"

namespace haft::bake {
namespace {

std::string path_of_node(const Model& model, int node) {
    const Node& own = model.nodes[node];
    return own.parent == kNone ? own.name : path_of_node(model, own.parent) + "/" + own.name;
}

std::string short_clip_name(const std::string& clip) {
    return clip.substr(clip.rfind('|') + 1);
}

std::vector<std::string> bone_names(const Model& model) {
    const std::vector<bool> is_joint = joint_flags(model);
    std::vector<std::string> names;
    for (const bool joints : {true, false}) {
        for (std::size_t node = 0; node < model.nodes.size(); ++node) {
            if (is_joint[node] == joints) {
                names.push_back(model.nodes[node].name);
            }
        }
    }
    return names;
}

}  // namespace

std::vector<bool> joint_flags(const Model& model) {
    std::vector<bool> is_joint(model.nodes.size());
    for (const Skin& skin : model.skins) {
        for (const int joint : skin.joints) {
            is_joint[joint] = true;
        }
    }
    return is_joint;
}

std::vector<int> bones_named(const Model& model, const std::string& name) {
    const bool is_path = name.find('/') != std::string::npos;
    const std::string wanted = with_composed_accents(name);
    std::vector<int> found;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (with_composed_accents(model.nodes[node].name) == wanted ||
            (is_path &&
             with_composed_accents("/" + path_of_node(model, node)).ends_with("/" + wanted))) {
            found.push_back(node);
        }
    }
    if (found.size() > 1) {
        const std::vector<bool> is_joint = joint_flags(model);
        if (std::ranges::any_of(found, [&](int node) { return is_joint[node]; })) {
            std::erase_if(found, [&](int node) { return !is_joint[node]; });
        }
    }
    return found;
}

int find_bone(const Body& body, const Name& name) {
    const std::vector<int> found = bones_named(body.model, name.value);
    if (found.empty()) {
        throw InputError(name.where, fmt::format("{} has no bone \"{}\"{}", body.name, name.value,
                                                 suggest(name.value, bone_names(body.model))));
    }
    if (found.size() > 1) {
        std::string paths;
        for (const int node : found) {
            paths += (paths.empty() ? "\"" : ", \"") + path_of_node(body.model, node) + "\"";
        }
        throw InputError(name.where,
                         fmt::format("\"{}\" is ambiguous: {} has {} bones of that name ({}); "
                                     "write one of those paths, or rename a bone",
                                     name.value, body.name, found.size(), paths));
    }
    return found.front();
}

bool clip_matches(const std::string& glob, const Clip& clip) {
    return std::ranges::any_of(
        std::array{clip.name, clip.twin_of, clip.alias, alias_of(clip)},
        [&](const std::string& name) {
            return !name.empty() &&
                   (glob_matches(glob, name) || glob_matches(glob, short_clip_name(name)));
        });
}

std::string alias_of(const Clip& clip) {
    return clip.alias.substr(clip.alias.rfind('@') + 1);
}

std::vector<std::string> clip_names_to_type(const Model& model) {
    std::vector<std::string> names;
    for (const Clip& clip : model.clips) {
        std::string& best = names.emplace_back(clip.name);
        for (const std::string& name : {short_clip_name(clip.name), clip.alias, alias_of(clip)}) {
            const auto answers = [&](const Clip& other) { return clip_matches(name, other); };
            if (!name.empty() && std::ranges::count_if(model.clips, answers) == 1) {
                best = name;
            }
        }
    }
    return names;
}

std::string no_such_clip(const Body& body, const std::string& glob) {
    const std::vector<std::string> known = glob.find('|') == std::string::npos
                                               ? clip_names_to_type(body.model)
                                               : names_in(body.model.clips);
    return fmt::format("{} has no clip \"{}\"{}", body.name, glob,
                       known.empty() ? ", nor any other; list files of clips in its \"animations\""
                                     : suggest(glob, known));
}

std::vector<bool> match_clips(const Body& body, const Globs& globs) {
    std::vector<bool> matched(body.model.clips.size());
    for (std::size_t at = 0; at < matched.size(); ++at) {
        matched[at] = std::ranges::any_of(globs, [&](const Name& glob) {
            return clip_matches(glob.value, body.model.clips[at]);
        });
    }
    return matched;
}

std::vector<bool> checked_clips(const Body& body, const UsedRecipe& used) {
    const std::vector<bool> skipped = match_clips(body, used.skip);
    std::vector<bool> checked =
        used.clips ? match_clips(body, used.clips->value) : std::vector<bool>(skipped.size(), true);
    for (std::size_t at = 0; at < checked.size(); ++at) {
        const bool moves = std::ranges::any_of(used.moves, [&](const MoveRecipe& move) {
            return clip_matches(move.clip.value, body.model.clips[at]);
        });
        checked[at] = (checked[at] || moves) && !skipped[at];
    }
    return checked;
}

}  // namespace haft::bake

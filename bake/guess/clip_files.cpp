#include "bake/guess/clip_files.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "bake/guess/flesh.h"
#include "bake/guess/words.h"
#include "bake/pairing/rig_binding.h"
#include "bake/pairing/rig_conversion.h"

namespace haft::bake {
namespace {

bool has_clips_for(const Model& donor, const Model& body) try {
    const std::vector<int> bound = bind_nodes(body, donor, {});
    std::set<int> moved;
    for (const Clip& clip : donor.clips) {
        for (const Channel& channel : clip.channels) {
            moved.insert(channel.node);
        }
    }
    if (2 * std::ranges::count_if(moved, [&](int node) { return bound[node] != kNone; }) <=
        std::ssize(moved)) {
        return false;
    }
    Warnings repeated_by_the_check;
    require_bound_motion(body, donor, bound, {}, repeated_by_the_check);
    require_similar_rig(body, donor, bound, key_conversions(body, donor, bound), {},
                        repeated_by_the_check);
    return true;
} catch (const InputError&) {
    return false;  // They are another rig's.
}

bool names_a_clip(const OwnModel& own) {
    return std::filesystem::path(own.path).stem().string().find('@') != std::string::npos;
}

bool is_same_character(const OwnModel& own, const OwnModel& other) {
    if (names_a_clip(own) || names_a_clip(other)) {
        return name_of_model_file(own.path) == name_of_model_file(other.path);
    }
    // Mixamo's "Walking.fbx" has only a clip with its default name to show what it is.
    const auto is_download = [](const Model& model) {
        return std::ranges::any_of(model.clips,
                                   [](const Clip& clip) { return !clip.alias.empty(); });
    };
    return is_download(own.model) && (is_download(other.model) || other.model.clips.empty()) &&
           triangles_of_model(own.model) == triangles_of_model(other.model);
}

}  // namespace

std::size_t triangles_of_model(const Model& model) {
    std::size_t count = 0;
    for (const Primitive& primitive : model.primitives) {
        count += primitive.mesh.triangles.size();
    }
    return count;
}

std::string name_of_model_file(const std::string& path) {
    const std::filesystem::path file(path);
    const std::string stem = file.stem().string();
    std::string folder = file.parent_path().filename().string();
    if ((stem == "scene" || stem == "model") && !folder.empty() && folder != "..") {
        return folder;
    }
    return stem.substr(0, stem.find('@', 1));
}

bool repeats_a_body(std::span<const OwnModel> models, std::size_t at) {
    const auto rank = [&](std::size_t one) {
        return std::tuple(names_a_clip(models[one]), !models[one].model.clips.empty(), one);
    };
    const bool is_library =
        has_part(name_of_model_file(models[at].path), {"anim", "clips", "motion"});
    for (std::size_t other = 0; other < models.size(); ++other) {
        const bool serves = is_same_character(models[at], models[other])
                                ? rank(other) < rank(at)
                                : is_library && models[other].model.clips.empty();
        if (serves && !models[other].model.skins.empty() &&
            has_clips_for(models[at].model, models[other].model)) {
            return true;
        }
    }
    return false;
}

bool is_garment_for(const Model& model, const Model& body) {
    if (model.skins.empty() || !model.clips.empty() ||
        !std::ranges::all_of(model.skins[0].joints, [&](int joint) {
            return std::ranges::count(body.nodes, model.nodes[joint].name, &Node::name) > 0;
        })) {
        return false;
    }
    // Against its own skeleton, so that a short figure on a shared rig is no garment.
    const Flesh flesh = flesh_of(model);
    Box skeleton;
    for (const int joint : model.skins[0].joints) {
        skeleton.add(flesh.joint(joint));
    }
    return flesh.height() < 0.7 * skeleton.size().y && flesh_of(body).height() > skeleton.size().y;
}

std::vector<std::size_t> clip_files_of(std::span<const OwnModel> models, std::size_t body) {
    const OwnModel& own = models[body];
    std::vector<std::size_t> files;
    for (std::size_t at = 0; at < models.size(); ++at) {
        const OwnModel& donor = models[at];
        const bool has_own_body = std::ranges::any_of(models, [&](const OwnModel& other) {
            return &other != &donor && !other.model.skins.empty() &&
                   is_same_character(donor, other);
        });
        const bool lends = has_own_body
                               ? is_same_character(donor, own) &&
                                     (donor.model.skins.empty() || repeats_a_body(models, at))
                               : donor.model.primitives.empty() || own.model.clips.empty();
        if (at != body && lends && has_clips_for(donor.model, own.model)) {
            files.push_back(at);
        }
    }
    return files;
}

}  // namespace haft::bake

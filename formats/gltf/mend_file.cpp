#include "formats/gltf/mend_file.h"

#include <algorithm>
#include <set>
#include <utility>

#include "asset/report/baseline.h"
#include "core/model_fault.h"
#include "formats/gltf/reader.h"
#include "formats/gltf/write/shared_parts.h"
#include "formats/import/normalise.h"

namespace haft::formats {
namespace {

// Clips are bound by name. Without its mesh, a node that is named like a bone would pass for it.
std::vector<bool> nodes_of_mend_file(const Model& body, const std::vector<Clip>& clips) {
    std::vector<bool> kept(body.nodes.size());
    std::set<std::string> joints;
    for (const Skin& skin : body.skins) {
        for (const int joint : skin.joints) {
            kept[joint] = true;
            joints.insert(body.nodes[joint].name);
        }
    }
    for (const Clip& clip : clips) {
        for (const Channel& channel : clip.channels) {
            kept[channel.node] = true;
        }
    }
    for (std::size_t node = kept.size(); node-- > 0;) {
        kept[node] = kept[node] || !joints.contains(body.nodes[node].name);
        if (const int parent = body.nodes[node].parent; kept[node] && parent != kNone) {
            kept[parent] = true;
        }
    }
    return kept;
}

// By their paths of names, since reading may reorder them, and the body may have gained others.
std::vector<int> body_nodes_of_mend_file(const Model& file, const Model& body) {
    std::vector<int> found;
    std::vector<bool> taken(body.nodes.size());
    for (const Node& node : file.nodes) {
        const int parent = node.parent == kNone ? kNone : found[node.parent];
        int best = kNone;
        double least = kInfinity;
        for (int at = parent + 1; at < std::ssize(body.nodes); ++at) {
            const Node& own = body.nodes[at];
            // Siblings of one name are told apart by where they stand, and then by their order.
            const double apart = glm::distance(Vec3(glm::vec3(own.rest.translation)),
                                               Vec3(glm::vec3(node.rest.translation)));
            if (!taken[at] && own.parent == parent && apart < least &&
                (parent != kNone || node.parent == kNone) && recorded_name(own.name) == node.name) {
                best = at;
                least = apart;
            }
        }
        found.push_back(best);
        if (best != kNone) {
            taken[best] = true;
        }
    }
    return found;
}

void put_on_body(std::vector<Clip>& clips, const Model& file, const Model& body) {
    const std::vector<int> nodes = body_nodes_of_mend_file(file, body);
    for (Clip& clip : clips) {
        const auto source = std::ranges::find_if(
            body.clips, [&](const Clip& own) { return recorded_name(own.name) == clip.name; });
        if (source != body.clips.end()) {
            clip.name = source->name;
            clip.start = source->start;
            clip.duration = source->duration;
        }
        for (Channel& channel : clip.channels) {
            const int node = nodes[channel.node];
            if (node == kNone ||
                (channel.property == Property::kWeight &&
                 channel.morph_target >= std::ssize(body.nodes[node].morph_weights))) {
                throw ModelFault("the body's \"" + file.nodes[channel.node].name + "\" has changed",
                                 "run haft mend");
            }
            channel.node = node;
            for (double& time : channel.times) {
                time += clip.start;  // glTF has no times before 0.
            }
        }
    }
}

}  // namespace

std::string mend_glb(const Model& body, std::vector<Clip> clips) {
    const std::vector<bool> kept = nodes_of_mend_file(body, clips);
    std::vector<int> kept_as(kept.size(), kNone);
    Model file{.skins = body.skins, .clips = std::move(clips)};
    for (std::size_t at = 0; at < kept.size(); ++at) {
        if (kept[at]) {
            kept_as[at] = static_cast<int>(file.nodes.size());
            Node& node = file.nodes.emplace_back(body.nodes[at]);
            node.parent = node.parent == kNone ? kNone : kept_as[node.parent];
            node.extras.clear();
        }
    }
    for (Skin& skin : file.skins) {
        for (int& joint : skin.joints) {
            joint = kept_as[joint];
        }
    }
    for (Clip& clip : file.clips) {
        for (Channel& channel : clip.channels) {
            channel.node = kept_as[channel.node];
            // glTF keys morph targets only on a mesh, so a triangle of no size stands in for it.
            if (channel.property == Property::kWeight &&
                std::ranges::count(file.primitives, channel.node, &Primitive::node) == 0) {
                const std::vector<Vec3> corners(3, Vec3(0));
                Primitive& stand_in = file.primitives.emplace_back(
                    Primitive{.node = channel.node,
                              .mesh = {.positions = corners, .triangles = {{0, 1, 2}}}});
                stand_in.morph_targets.assign(file.nodes[channel.node].morph_weights.size(),
                                              corners);
            }
        }
    }
    GlbBuilder glb("");
    glb.json()["asset"]["extras"]["format"] = "haft-mends";
    if (!body.notice.empty()) {
        glb.json()["asset"]["copyright"] = body.notice;
    }
    add_model(glb, file);
    return std::move(glb).finish();
}

MendKeys read_mend_glb(std::string bytes, const std::filesystem::path& path,
                       const Model& body) try {
    ImportedModel imported = read_gltf(std::move(bytes), path, {});
    MendKeys keys{imported.model.clips};
    normalise(imported);
    keys.played = std::move(imported.model.clips);
    put_on_body(keys.stored, imported.model, body);
    put_on_body(keys.played, imported.model, body);
    return keys;
} catch (const ModelFault& fault) {
    throw InputError({path.string()}, fault.what());
}

}  // namespace haft::formats

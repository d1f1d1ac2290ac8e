#include "formats/gltf/write/preview_glb.h"

#include <algorithm>

#include "asset/pairing/playing.h"
#include "asset/pairing/posing.h"
#include "core/files.h"
#include "formats/gltf/container.h"
#include "formats/gltf/edit/whole_gltf.h"
#include "formats/gltf/write/model_writer.h"

namespace haft::formats {
namespace {

// Keys that scale an item's node to nothing outside the stretches in which it is there.
Channel presence_channel(int node, const Vec3& scale, const Clip& clip,
                         const std::vector<Playback>& stretches) {
    Channel keys{node, Property::kScale, 0, Interpolation::kStep, {clip.start}, {Vec4(0)}};
    const auto set = [&](double time, const Vec3& value) {
        if (static_cast<float>(time) > static_cast<float>(keys.times.back())) {
            keys.times.push_back(time);
            keys.values.emplace_back();
        }
        keys.values.back() = Vec4(value, 0);
    };
    for (const Playback& played : stretches) {
        set(played.from, scale);
        if (played.to < clip.duration) {
            set(played.to, Vec3(0));
        }
    }
    return keys;
}

void add_garment_node(Model& model, const Attachment& garment, int material) {
    Primitive& primitive =
        model.primitives.emplace_back(garment_primitive(garment, shipped_mesh(*garment.item)));
    primitive.node = static_cast<int>(model.nodes.size());
    primitive.material = material;
    primitive.skin = static_cast<int>(model.skins.size());
    model.nodes.push_back({garment.item->name});
    model.skins.push_back(garment.skinning->skin);
}

}  // namespace

Model holding_model(const Pairing& pairing) {
    Model model = pairing.body->model;
    model.clips.clear();
    for (const int clip : pairing.clips) {
        model.clips.push_back(pairing.body->model.clips[clip]);
    }
    // Duller than the shipped material, which is black in a viewer with nothing to mirror.
    const int plain = static_cast<int>(model.materials.size());
    model.materials.push_back({.name = "held item", .metallic = 0.5, .roughness = 0.35});
    for (const Attachment& held : pairing.attachments) {
        int material = plain;
        if (held.item->finish) {
            material = static_cast<int>(model.materials.size());
            model.materials.push_back(held.item->finish->looks.front().material);
        }
        if (held.skinning) {
            add_garment_node(model, held, material);
            continue;
        }
        model.primitives.push_back(
            {static_cast<int>(model.nodes.size()), material, shipped_mesh(*held.item)});
        model.nodes.push_back({held.item->name, held.bone, decompose(held.bone_from_item)});
        Vec3& scale = model.nodes.back().rest.scale;
        for (std::size_t at = 0; at < pairing.clips.size(); ++at) {
            const int clip = pairing.clips[at];
            if (!held.home.empty() ||
                (!held.worn && std::ranges::count(pairing.spans, clip, &ClipSpan::clip) > 0)) {
                model.clips[at].channels.push_back(
                    presence_channel(model.primitives.back().node, scale, model.clips[at],
                                     playbacks(pairing, held, clip)));
            }
        }
        if (!is_there_at(held, kNone, 0)) {
            scale = Vec3(0);
        }
    }
    return model;
}

std::string textured_glb(const Model& model, const std::filesystem::path& source,
                         const Folders& allowed, Warnings& warnings) {
    std::string plain = model_glb(model);
    std::string bytes = read_file(source);
    const std::size_t first = bytes.find_first_not_of(" \t\r\n\xef\xbb\xbf");
    if (!bytes.starts_with(kGlbMagic) && (first == std::string::npos || bytes[first] != '{')) {
        return plain;
    }
    try {
        WholeGltf document(plain, source);
        document.restore_materials(WholeGltf(std::move(bytes), source, allowed));
        return document.glb();
    } catch (const InputError& error) {
        warnings.push_back({error.where(), error.message() + "; the preview has no textures"});
        return plain;
    }
}

}  // namespace haft::formats

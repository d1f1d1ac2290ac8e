#include "formats/import/material_sources.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/files.h"
#include "core/model_fault.h"
#include "formats/image/texture.h"
#include "formats/import/materials.h"
#include "formats/import/uv_layout.h"
#include "geometry/mesh/material_maps.h"

namespace haft::formats {
namespace {

std::string map_bytes(const MapSource& map, const ReferenceScope& scope, ImportedModel& imported) {
    if (map.embedded) {
        return map.embedded();
    }
    std::string name = map.file;
    // Exporters often write a path on the artist's own machine.
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path file = std::filesystem::path(name).filename();
    const std::filesystem::path& folder = scope.folder();
    std::string refusal;
    for (const auto& candidate : {folder / name, folder / file, folder / "textures" / file}) {
        if (std::error_code ignored; !is_regular_file(candidate, ignored)) {
            imported.missed.push_back(candidate);
        } else if (scope.holds(candidate)) {
            imported.files.push_back(candidate);
            if (const std::string fault = why_unfit_to_read(candidate); !fault.empty()) {
                throw ModelFault(fmt::format("texture \"{}\": {}", name, fault));
            }
            return read_file(candidate);
        } else if (refusal.empty()) {
            refusal = ReferenceScope::refusal(candidate, name);
        }
    }
    if (!refusal.empty()) {
        throw ModelFault::whole(refusal);
    }
    throw_missing_texture(name);
}

// Blender writes a normal map as an OBJ's bump map. A real bump map is grey.
bool looks_like_normals(const Texture& texture) {
    const auto blue = std::ranges::count_if(texture.texels, [](const Rgba8& texel) {
        return texel[2] > texel[0] + 32 && texel[2] > texel[1] + 32;
    });
    return 2 * blue > std::ssize(texture.texels);
}

bool has_clear_texels(const Texture& texture) {
    return std::ranges::any_of(texture.texels, [](const Rgba8& texel) { return texel[3] < 255; });
}

// Copies one channel of `from` into another of `to`, which grows to the larger size.
void copy_texture_channel(const Texture& from, int from_channel, Texture& to, int to_channel) {
    Texture joined{std::max(from.width, to.width), std::max(from.height, to.height)};
    const auto texel_near = [&](const Texture& texture, std::size_t column, std::size_t row) {
        return texture.texels[row * texture.height / joined.height * texture.width +
                              column * texture.width / joined.width];
    };
    for (int row = 0; row < joined.height; ++row) {
        for (int column = 0; column < joined.width; ++column) {
            joined.texels.emplace_back(texel_near(to, column, row))[to_channel] =
                texel_near(from, column, row)[from_channel];
        }
    }
    to = std::move(joined);
}

Texture white_texel() {
    return {1, 1, {Rgba8{255, 255, 255, 255}}};
}

// The source's v runs up the image, and ours down.
UvMapping mapping_of(const MapSource& map) {
    return {map.uv_set, Mat3(Vec3(map.scale.x, 0, 0), Vec3(0, map.scale.y, 0),
                             Vec3(map.offset.x, 1 - map.scale.y - map.offset.y, 1))};
}

// A map that names a set which the mesh lacks reads the first, as it does in the source's program.
void lay_out_uvs(const UvLayout& layout, Mesh& mesh) {
    layout.fill(mesh, [&](int set) {
        return set == 0 || mesh.second_uvs.empty() ? mesh.uvs : mesh.second_uvs;
    });
}

// Two maps can share an image's channels only if they lie alike.
bool lie_alike(const TextureMap& first, const TextureMap& second) {
    return first.on_second_uvs == second.on_second_uvs &&
           first.image_from_uv == second.image_from_uv;
}

/// Makes glTF's materials, reading each image once.
class MaterialConverter {
public:
    MaterialConverter(const ReferenceScope& scope, ImportedModel& imported)
        : scope_(scope), imported_(imported) {}

    void complete(int index, const MaterialSource& source) {
        Material& material = imported_.model.materials[index];
        name_ = material.name;
        layout_ = {};
        is_rotated_ = false;
        dropped_.clear();
        material.color_map = map(source.color_map, "colour map");
        // In these formats a texture stands in place of the colour, where glTF's multiplies it.
        material.base_color = material.color_map.image ? Vec4(1) : material.base_color;
        read_opacity(source, material);
        read_normals(source, material);
        read_surface(source, material);
        material.emissive_map = map(source.emissive_map, "emissive map");
        material.emissive = material.emissive_map.image ? Vec3(1) : source.emissive;
        material.occlusion_map = map(source.occlusion_map, "occlusion map");
        dropped_.insert(dropped_.end(), source.unusable.begin(), source.unusable.end());
        if (is_rotated_) {
            dropped_.emplace_back("texture rotation");
        }
        for (Primitive& primitive : imported_.model.primitives) {
            if (primitive.material == index) {
                lay_out_uvs(layout_, primitive.mesh);
                // glTF wants UVs wherever there is a map.
                if (has_maps(material)) {
                    primitive.mesh.uvs.resize(primitive.mesh.positions.size(), Vec2(0));
                }
            }
        }
        normalise_material(material, dropped_, imported_.warnings);
    }

private:
    TextureMap map(const std::optional<MapSource>& source, const std::string& name) {
        if (!source) {
            return {};
        }
        if (source->uv_set > 1 || !layout_.add(mapping_of(*source))) {
            dropped_.push_back(name + " (on a third UV set)");
            return {};
        }
        if (source->file.find_first_not_of("./\\") == std::string::npos) {
            throw ModelFault(fmt::format("the {} of material \"{}\" names no file", name, name_),
                             "export the model with its textures, or paint by rules");
        }
        is_rotated_ = is_rotated_ || source->is_rotated;
        std::shared_ptr<const std::string>& image = images_[source->file];
        if (!image) {
            image = portable_image(map_bytes(*source, scope_, imported_), source->file);
        }
        return layout_.placed({image, source->wrap_u, source->wrap_v}, mapping_of(*source));
    }

    static Texture decoded(const TextureMap& map) {
        return map.image ? decode_texture(*map.image, "") : white_texel();
    }

    void read_opacity(const MaterialSource& source, Material& material) {
        // Some exporters write 0 for a surface that is opaque.
        if (source.opacity > 0 && source.opacity < 1) {
            material.base_color.a = source.opacity;
            material.alpha_mode = AlphaMode::kBlend;
        }
        const TextureMap opacity = map(source.opacity_map, "opacity map");
        if (!opacity.image) {
            return;
        }
        if (material.color_map.image && !lie_alike(opacity, material.color_map)) {
            dropped_.emplace_back("opacity map (on other UVs than the colour map)");
            return;
        }
        const Texture mask = decoded(opacity);
        const bool in_alpha = has_clear_texels(mask);
        if (opacity.image != material.color_map.image) {
            Texture colors = decoded(material.color_map);
            copy_texture_channel(mask, in_alpha ? 3 : 0, colors, 3);
            material.color_map = opacity;
            material.color_map.image = png_image(colors);
        } else if (!in_alpha) {
            return;
        }
        material.alpha_mode = AlphaMode::kBlend;
    }

    void read_normals(const MaterialSource& source, Material& material) {
        material.normal_map = map(source.normal_map, "normal map");
        if (material.normal_map.image) {
            return;
        }
        const TextureMap bump = map(source.bump_map, "bump map");
        if (bump.image && looks_like_normals(decoded(bump))) {
            material.normal_map = bump;
        } else if (bump.image) {
            dropped_.emplace_back("bump map");
        }
    }

    void read_surface(const MaterialSource& source, Material& material) {
        material.roughness = source.roughness;
        material.metallic = source.metallic;
        Texture surface = white_texel();
        const auto add = [&](const std::optional<MapSource>& from, const char* name, int channel,
                             double& factor) {
            const TextureMap grey = map(from, name);
            if (grey.image && material.surface_map.image &&
                !lie_alike(grey, material.surface_map)) {
                dropped_.push_back(fmt::format("{} (on other UVs than the roughness map)", name));
            } else if (grey.image) {
                copy_texture_channel(decoded(grey), channel, surface, channel);
                material.surface_map = grey;
                factor = 1;
            }
        };
        add(source.roughness_map, "roughness map", 1, material.roughness);
        add(source.metal_map, "metal map", 2, material.metallic);
        if (material.surface_map.image) {
            material.surface_map.image = png_image(surface);
        }
    }

    const ReferenceScope& scope_;
    ImportedModel& imported_;
    std::map<std::string, std::shared_ptr<const std::string>> images_;
    std::string name_;  ///< This and what follows are of the material in hand.
    UvLayout layout_;
    bool is_rotated_ = false;
    std::vector<std::string> dropped_;
};

void multiply_by_color_maps(std::span<const MaterialSource> sources, const ReferenceScope& scope,
                            bool optional, ImportedModel& imported) {
    std::map<std::string, Texture> textures;
    for (Primitive& primitive : imported.model.primitives) {
        if (primitive.material == kNone || !sources[primitive.material].color_map) {
            continue;
        }
        const MapSource& map = *sources[primitive.material].color_map;
        const auto [entry, is_new] = textures.try_emplace(map.file);
        Texture& texture = entry->second;
        try {
            if (is_new) {
                texture = decode_texture(map_bytes(map, scope, imported), map.file);
            }
        } catch (const ModelFault&) {
            if (!optional) {
                throw;
            }
        }
        if (texture.texels.empty()) {
            continue;
        }
        UvLayout layout;
        layout.add(mapping_of(map));
        lay_out_uvs(layout, primitive.mesh);
        multiply_by_texture(primitive.mesh, texture, map.wrap_u, map.wrap_v);
        // In these formats a texture stands in place of the colour, where glTF's multiplies it.
        imported.model.materials[primitive.material].base_color = Vec4(1);
    }
}

}  // namespace

void apply_material_sources(std::span<const MaterialSource> sources, const ReferenceScope& scope,
                            const ImportSettings& settings, ImportedModel& imported) {
    drop_materials_outside(imported.model, settings.dressed_nodes);
    if (settings.whole_materials) {
        MaterialConverter converter(scope, imported);
        for (const int index : used_materials(imported.model)) {
            converter.complete(index, sources[index]);
        }
    } else if (settings.texture_colors) {
        multiply_by_color_maps(sources, scope, settings.textures_optional, imported);
    }
}

}  // namespace haft::formats

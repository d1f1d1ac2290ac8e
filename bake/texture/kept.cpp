#include "bake/texture/kept.h"

#include <algorithm>

#include <fmt/core.h>

#include "bake/texture/kept_sides.h"
#include "bake/texture/map_sizes.h"
#include "bake/texture/tangents.h"
#include "geometry/mesh/material_maps.h"

namespace haft::bake {
namespace {

// The one material that all can wear, with the lightest of their base colours.
std::optional<Material> common_kept_material(std::span<const ItemToFinish> items) {
    std::optional<Material> common;
    for (const ItemToFinish& one : items) {
        if (!one.item->kept || one.recipe.wanted()) {
            return std::nullopt;
        }
        for (Material material : one.item->kept->materials) {
            // The minimal loader knows one set of UVs, and some engines no transform for each map.
            if (!std::ranges::all_of(kMaterialMaps,
                                     [&](auto map) { return reads_plain_uvs(material.*map); })) {
                return std::nullopt;
            }
            if (!common) {
                common = material;
            }
            material.base_color = common->base_color =
                glm::max(common->base_color, material.base_color);
            if (!looks_alike(*common, material)) {
                return std::nullopt;
            }
        }
    }
    return common;
}

// No vertex is shared between materials.
Mesh tinted_for(const BakedItem& item, const Vec4& base_color) {
    Mesh mesh = item.mesh;
    for (std::size_t at = 0; at < mesh.triangles.size(); ++at) {
        const Vec4& own = item.kept->materials[item.kept->material_of_triangle[at]].base_color;
        const Vec4 fraction = glm::mix(own / base_color, Vec4(1), glm::equal(own, base_color));
        for (const std::uint32_t vertex : mesh.triangles[at]) {
            mesh.colors[vertex] =
                glm::floor(item.mesh.colors[vertex] * fraction * 255.0 + 0.5) / 255.0;
        }
    }
    return mesh;
}

}  // namespace

std::optional<std::vector<Finish>> kept_as_they_are(std::span<const ItemToFinish> items) {
    std::optional<Material> material = common_kept_material(items);
    if (!material) {
        return std::nullopt;
    }
    const Vec4 base_color = material->base_color;
    fold_flat_maps(*material);
    if (const int size =
            std::ranges::max(items, {},
                             [](const ItemToFinish& one) { return one.recipe.texture_size; })
                .recipe.texture_size;
        size > 0) {
        limit_map_sizes(*material, size);
    }
    const bool has_relief = material->normal_map.image || material->normal_map.texture;
    std::vector<Finish> finishes;
    for (const ItemToFinish& one : items) {
        const Mesh mesh = tinted_for(*one.item, base_color);
        finishes.push_back({has_relief ? with_uv_tangents(mesh) : mesh, {Look{"", *material}}});
    }
    return finishes;
}

Material base_material(std::span<const ItemToFinish> items, Warnings& warnings) {
    Material base = mythril_material();
    std::optional<Warning> blending;
    bool all_blend = true;
    for (const ItemToFinish& one : items) {
        if (!one.item->kept) {
            all_blend = false;
            continue;
        }
        base.iridescent = false;
        for (const Material& material : one.item->kept->materials) {
            base.double_sided = base.double_sided || material.double_sided;
            base.alpha_mode = std::max(base.alpha_mode, material.alpha_mode);
            if (material.alpha_mode == AlphaMode::kBlend) {
                blending = {
                    one.recipe.where,
                    fmt::format("material \"{}\" blends, so all that shares its atlas does, "
                                "and an engine may draw far faces over near ones; give it "
                                "an alpha mask, or make it an item of its own",
                                material.name)};
            } else {
                all_blend = false;
            }
        }
    }
    base.double_sided = base.double_sided && !needs_culling(items);
    if (blending && !all_blend) {
        warnings.push_back(*blending);
    }
    return base;
}

}  // namespace haft::bake

#include "bake/texture/finish.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "bake/texture/atlas_size.h"
#include "bake/texture/canvas.h"
#include "bake/texture/glow.h"
#include "bake/texture/item_patterns.h"
#include "bake/texture/kept.h"
#include "bake/texture/kept_sides.h"
#include "bake/texture/normal_error.h"

namespace haft::bake {
namespace {

// Mythril's thin film would turn tarnish pink.
constexpr double kFilmWornAway = 0.25;
// Across a square of an item's area. By its length alone, a stout one would look hairy.
constexpr double kMostVeinsAcross = 39;

/// The items that share an atlas, joined in order.
struct JoinedSurfaces {
    std::vector<ItemPatterns> surfaces;
    std::vector<std::uint32_t> item_of_triangle;
    std::vector<std::uint32_t> first_triangle;  ///< By item.
    Atlas atlas;
};

// One unnamed state where none is asked for.
std::vector<WearState> shared_wear_states(std::span<const ItemToFinish> items) {
    std::vector<WearState> states;
    for (const ItemToFinish& one : items) {
        if (states.empty()) {
            states = one.recipe.states;
        } else if (!one.recipe.states.empty() && one.recipe.states != states) {
            throw InputError(one.recipe.where,
                             R"(the pieces of a set wear together; give each the )"
                             R"(same "wear", or write it once beside "pieces")");
        }
    }
    return states.empty() ? std::vector<WearState>(1) : states;
}

JoinedSurfaces joined_surfaces(std::span<const ItemToFinish> items, bool wears,
                               const Palette& palette, Warnings& warnings) {
    JoinedSurfaces joined;
    ChartSettings settings{.groups = {}};
    Mesh whole;
    for (std::uint32_t at = 0; at < items.size(); ++at) {
        joined.surfaces.emplace_back(items[at], wears, palette, warnings)
            .add_chart_groups(settings);
        joined.first_triangle.push_back(static_cast<std::uint32_t>(whole.triangles.size()));
        append(whole, items[at].item->mesh);
        joined.item_of_triangle.resize(whole.triangles.size(), at);
    }
    joined.atlas = unwrap(whole, settings, atlas_size(items));

    Mesh& mesh = joined.atlas.mesh;
    const std::vector<Vec4> paint = mesh.colors;
    for (std::uint32_t at = 0; at < mesh.triangles.size(); ++at) {
        const std::uint32_t item = joined.item_of_triangle[at];
        for (const std::uint32_t vertex : mesh.triangles[at]) {
            const Vec4 color =
                joined.surfaces[item].vertex_color(at - joined.first_triangle[item], paint[vertex]);
            mesh.colors[vertex] = glm::floor(color * 255.0 + 0.5) / 255.0;
        }
    }
    return joined;
}

void report_lost_veins(const JoinedSurfaces& joined, std::span<const ItemToFinish> items,
                       Warnings& warnings) {
    const Atlas& atlas = joined.atlas;
    bool veined = false;
    for (std::uint32_t at = 0; at < atlas.mesh.triangles.size(); ++at) {
        const std::uint32_t item = joined.item_of_triangle[at];
        const Veins* veins = joined.surfaces[item].veins_on(at - joined.first_triangle[item]);
        veined = veined || veins != nullptr;
        if (veins != nullptr && !items[item].recipe.by_default &&
            veins->lost_at(atlas.planes[atlas.chart_of_triangle[at]].texel_size)) {
            warnings.push_back({items[item].recipe.where,
                                R"(the veins are too fine for the texture, and fade out; raise )"
                                R"("texture_size", or the veins' "spacing")"});
            return;
        }
    }
    const auto by_default = std::ranges::find_if(items, [](const ItemToFinish& one) {
        return one.recipe.veins && one.recipe.veins->parts.empty() && !one.recipe.by_default;
    });
    if (!veined && by_default != items.end()) {
        warnings.push_back({by_default->recipe.where,
                            R"(no part is bare, bright metal, so there are no veins; name their )"
                            R"(parts, as in "veins": {"parts": ["blade"]})"});
    }
}

// Small pieces inherit `detail` from their set, so this warns only if no piece gains from it.
void report_useless_detail(std::span<const ItemToFinish> items, Warnings& warnings) {
    const auto asks = [](const ItemToFinish& one) {
        return one.recipe.detail && !one.recipe.by_default;
    };
    const auto gains = [&](const ItemToFinish& one) {
        return asks(one) && one.item->changes.simplified;
    };
    const auto first = std::ranges::find_if(items, asks);
    if (first != items.end() && std::ranges::none_of(items, gains)) {
        warnings.push_back({first->recipe.where,
                            R"(nothing was simplified, so "detail" has nothing to restore; leave )"
                            R"(it out, or lower "max_triangles")"});
    }
}

Emission joined_emission(const JoinedSurfaces& joined) {
    Emission all;
    for (const ItemPatterns& surface : joined.surfaces) {
        const Emission own = surface.emission();
        all = {glm::max(all.brightest, own.brightest), std::max(all.energy, own.energy),
               std::max(all.depth, own.depth)};
    }
    return all;
}

void paint_atlas(const JoinedSurfaces& joined, std::span<const WearState> states, Canvas& canvas) {
    const Atlas& atlas = joined.atlas;
    const TexelSurface texels(atlas);
    const bool wears = std::ranges::any_of(states, &WearState::is_worn);
    tbb::parallel_for(0, atlas.height, [&](int row) {
        // In a loop of their own, the processor works on several texels' divisions at once.
        std::vector<std::pair<int, SurfacePoint>> points;
        points.reserve(atlas.width);
        for (int column = 0; column < atlas.width; ++column) {
            if (texels.owner(column, row) != kNone) {
                points.emplace_back(column, texels.at(column, row));
            }
        }
        for (auto& [column, point] : points) {
            const Vec3 color =
                blended_at(atlas.mesh.colors, atlas.mesh.triangles[point.triangle], point.weights);
            const std::uint32_t item = joined.item_of_triangle[point.triangle];
            point.triangle -= joined.first_triangle[item];
            const ItemPatterns& surface = joined.surfaces[item];
            const MaterialSample sample = surface.at(point);
            const Weathering weathering = wears ? surface.weathering_at(point) : Weathering{};
            canvas.paint_shared(column, row, point.frame, sample);
            for (std::size_t at = 0; at < states.size(); ++at) {
                canvas.paint_state(at, column, row, color,
                                   states[at].is_worn()
                                       ? worn_sample(sample, weathering, states[at].worn)
                                       : sample);
            }
        }
    });
    canvas.fill_gaps(texels);
}

std::vector<Material> bases_of_states(const Material& base, std::span<const WearState> states) {
    std::vector<Material> bases(states.size(), base);
    for (std::size_t at = 0; at < states.size(); ++at) {
        bases[at].iridescent = base.iridescent && states[at].worn < kFilmWornAway;
    }
    return bases;
}

std::vector<Look> looks_of_states(const std::string& name, std::span<const WearState> states,
                                  std::vector<Material> materials, double depth, bool glow_clips) {
    std::vector<Look> looks;
    for (std::size_t at = 0; at < states.size(); ++at) {
        const WearState& state = states[at];
        Look& look = looks.emplace_back(Look{state.name, std::move(materials[at])});
        look.material.name = state.name.empty() ? name : name + "." + state.name;
        look.material.emissive_strength *= state.light;
        if (depth > 0 && state.light > 0 && look.material.emissive != Vec3(0)) {
            look.glow = glow_curve(state.glow, depth);
            look.glow->has_clip = glow_clips;
        }
    }
    return looks;
}

// The mythril scheme may give a part several tones, and each is a substance of its own.
BakedItem with_parts_of_one_tone(BakedItem item) {
    const auto tone = [&](std::size_t at) { return item.mesh.colors[item.mesh.triangles[at][0]]; };
    std::vector<Part> runs;
    for (const Part& part : item.parts) {
        for (std::size_t at = part.first_triangle; at < part.first_triangle + part.triangles;
             ++at) {
            if (at == part.first_triangle || tone(at) != tone(at - 1)) {
                runs.push_back({part.name, at, 0});
            }
            ++runs.back().triangles;
        }
    }
    item.parts = std::move(runs);
    return item;
}

// Vertices are in order of use, so those of a run of triangles lie together.
Mesh run_of_atlas(const Mesh& whole, std::size_t first, std::size_t count) {
    const std::span triangles = std::span(whole.triangles).subspan(first, count);
    const std::uint32_t begin = triangles.front()[0];
    std::uint32_t end = begin;
    Mesh mesh;
    for (const Triangle& triangle : triangles) {
        end = std::max(end, std::ranges::max(triangle) + 1);
        mesh.triangles.push_back({triangle[0] - begin, triangle[1] - begin, triangle[2] - begin});
    }
    const auto take = [&](auto member) {
        (mesh.*member).assign((whole.*member).begin() + begin, (whole.*member).begin() + end);
    };
    take(&Mesh::positions);
    take(&Mesh::normals);
    take(&Mesh::colors);
    take(&Mesh::uvs);
    take(&Mesh::tangents);
    return mesh;
}

}  // namespace

ItemToFinish item_to_finish(std::shared_ptr<const BakedItem> item, const ItemRecipe& recipe,
                            const Palette& palette) {
    if (recipe.paint.rules.empty() && !recipe.paint.keep_source_colors && !recipe.generate) {
        item = std::make_shared<const BakedItem>(with_parts_of_one_tone(*item));
    }
    ItemToFinish one{std::move(item), recipe.finish};
    if (one.recipe.finds_faces && !recipe.generate) {
        if (const std::optional<FacesKind> kind = faces_that_suit(*one.item, palette)) {
            one.recipe.faces = FacesRecipe{.where = one.recipe.where, .kind = *kind};
            if (one.recipe.by_default) {
                one.recipe.veins.reset();  // They would be too fine for what room the faces leave.
            }
        }
    }
    if (std::optional<VeinsRecipe>& veins = one.recipe.veins;
        veins && !veins->spacing && one.recipe.by_default) {
        veins->spacing = std::max(vein_spacing(*one.item, *veins),
                                  std::sqrt(item_area(*one.item)) / kMostVeinsAcross);
    }
    return one;
}

std::vector<Finish> bake_finish(const std::string& name, std::span<const ItemToFinish> items,
                                const Palette& palette, Warnings& warnings) {
    if (std::optional<std::vector<Finish>> kept = kept_as_they_are(items)) {
        return std::move(*kept);
    }
    const std::vector<WearState> states = shared_wear_states(items);
    const JoinedSurfaces joined =
        joined_surfaces(items, std::ranges::any_of(states, &WearState::is_worn), palette, warnings);
    require_veined_parts(items);
    report_lost_veins(joined, items, warnings);
    report_mixed_depths(items, warnings);
    report_useless_detail(items, warnings);
    const Emission emission = joined_emission(joined);
    Canvas canvas(joined.atlas.width, joined.atlas.height, states.size(), emission);
    paint_atlas(joined, states, canvas);
    const std::vector<Look> looks = looks_of_states(
        name, states, canvas.materials(bases_of_states(base_material(items, warnings), states)),
        emission.depth, items.front().recipe.glow_clips);

    std::vector<Finish> finishes;
    for (std::size_t at = 0; at < items.size(); ++at) {
        const BakedItem& item = *items[at].item;
        Finish& finish = finishes.emplace_back(Finish{
            run_of_atlas(joined.atlas.mesh, joined.first_triangle[at], item.mesh.triangles.size()),
            looks});
        if (items[at].recipe.detail) {
            finish.normal_error = measure_normal_error(item, finish.mesh, canvas.normals());
        }
        if (!looks.front().material.double_sided) {
            add_back_faces(item, finish.mesh);
        }
        if (!looks.front().material.normal_map.texture) {
            finish.mesh.tangents.clear();
        }
    }
    return finishes;
}

}  // namespace haft::bake

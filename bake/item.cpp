#include "bake/item.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "asset/recipe/globs.h"
#include "bake/garment/source_weights.h"
#include "bake/grip/profile.h"
#include "bake/paint/paint.h"
#include "bake/simplify/simplify.h"
#include "bake/source_notices.h"
#include "geometry/mesh/material_maps.h"

namespace haft::bake {
namespace {

WorkMesh addition_piece(const Addition& addition, const Model* model, bool keep_materials) {
    WorkMesh piece;
    if (addition.model) {
        piece = framed(flatten(*model, addition.model->nodes, addition.model->path.where,
                               keep_materials && !addition.tone),
                       addition.frame);
    } else if (addition.box) {
        piece.mesh = box_mesh(addition.box->min, addition.box->max);
        piece.region_of_triangle.resize(piece.mesh.triangles.size(), 0);
        piece.regions.push_back({.names = {"box"}, .part = "box"});
        piece = canonical(std::move(piece));
    }
    for (Region& region : piece.regions) {
        region.tone = addition.tone;
        if (!addition.name.empty()) {
            region.part = addition.name;
            region.names.push_back(addition.name);
        }
    }
    return piece;
}

// Marks the regions that the recipe names, and adds the names that it could have used to `known`.
void mark_closures(WorkMesh& piece, const ClosureRecipe& closure, std::vector<std::string>& known) {
    for (Region& region : piece.regions) {
        if (any_glob_matches(closure.solid, region.names)) {
            region.closure = Closure::kSolid;
        } else if (any_glob_matches(closure.sheet, region.names)) {
            region.closure = Closure::kSheet;
        }
        known.insert(known.end(), region.names.begin(), region.names.end());
    }
}

// What haft paints, such as an added box, is matt, so that it shows its tone.
KeptMaterials kept_materials_of(const WorkMesh& piece) {
    const Material painted{.name = "paint"};
    KeptMaterials kept;
    std::map<std::uint32_t, std::uint32_t> numbers;  // By region.
    for (const std::uint32_t region : piece.region_of_triangle) {
        if (!numbers.contains(region)) {
            const Material& own =
                piece.regions[region].kept ? *piece.regions[region].kept : painted;
            const auto same = std::ranges::find_if(
                kept.materials, [&](const Material& other) { return looks_alike(own, other); });
            numbers[region] = static_cast<std::uint32_t>(same - kept.materials.begin());
            if (same == kept.materials.end()) {
                kept.materials.push_back(own);
            }
        }
        kept.material_of_triangle.push_back(numbers[region]);
    }
    return kept;
}

void take_geometry(BakedItem& item, WorkMesh piece) {
    for (std::size_t at = 0; at < piece.region_of_triangle.size(); ++at) {
        const Region& region = piece.regions[piece.region_of_triangle[at]];
        if (item.parts.empty() || item.parts.back().name != region.part) {
            item.parts.push_back({region.part, at, 0});
        }
        ++item.parts.back().triangles;
        item.closures.push_back(region.closure);
    }
    if (std::ranges::all_of(item.closures, [](Closure is) { return is == Closure::kByHoles; })) {
        item.closures.clear();
    }
    item.mesh = std::move(piece.mesh);
    item.extras = std::move(piece.extras);
}

// With a region for each part and kept material, whose `node` is the part's number.
WorkMesh work_mesh_of(const BakedItem& item) {
    WorkMesh piece{item.mesh};
    std::map<std::pair<int, std::uint32_t>, std::uint32_t> numbers;
    for (int part = 0; part < std::ssize(item.parts); ++part) {
        for (std::size_t left = item.parts[part].triangles; left > 0; --left) {
            const std::uint32_t material =
                item.kept ? item.kept->material_of_triangle[piece.region_of_triangle.size()] : 0;
            const auto [region, is_new] =
                numbers.emplace(std::pair(part, material), numbers.size());
            if (is_new) {
                piece.regions.push_back({.node = part, .part = item.parts[part].name});
                if (item.kept) {
                    piece.regions.back().kept =
                        std::make_shared<const Material>(item.kept->materials[material]);
                }
            }
            piece.region_of_triangle.push_back(region->second);
        }
    }
    return canonical(std::move(piece));
}

void take_sized_marks(BakedItem& item, const ItemRecipe& recipe) {
    const double size = recipe.size;
    if (recipe.grips) {
        for (Grip grip : *recipe.grips) {
            const Cylinder& given = grip.cylinder;
            grip.cylinder = {given.from * size, given.to * size, given.radius * size};
            item.grips.push_back(std::move(grip));
        }
    } else if (const std::optional<Cylinder> haft = find_haft(profile_along_x(item.mesh))) {
        item.grips.push_back({*haft, std::nullopt});
        item.grip_assumed = true;
    }
    if (recipe.fist) {
        item.fist = Fist{recipe.fist->width * size, recipe.fist->middle * size};
    }
    for (const auto& [name, point] : recipe.points) {
        item.points[name] = point * size;
    }
    if (recipe.bore) {
        item.bore = *recipe.bore * size;
    }
}

}  // namespace

WorkMesh unpainted_item(const ItemRecipe& recipe, const Model& source,
                        std::span<const Model* const> added) {
    WorkMesh piece = framed(
        flatten(source, recipe.source.nodes, recipe.source.path.where, recipe.paint.keep_materials),
        recipe.frame);
    for (std::size_t at = 0; at < recipe.additions.size(); ++at) {
        join(piece, addition_piece(recipe.additions[at], added[at], recipe.paint.keep_materials));
    }
    return piece;
}

WorkMesh painted_item(WorkMesh piece, const ItemRecipe& recipe, const Palette& palette,
                      Warnings& warnings) {
    std::vector<std::string> known;
    mark_closures(piece, recipe.closure, known);
    piece = painted(std::move(piece), recipe.paint, palette, recipe.simplify.max_triangles,
                    recipe.where, warnings);
    mark_closures(piece, recipe.closure, known);
    require_matched_globs(recipe.closure.solid, known, "part or node of " + recipe.name);
    report_unmatched_globs(recipe.closure.sheet, known, "part or node", warnings);
    return piece;
}

BakedItem shipped_item(WorkMesh piece, const ItemRecipe& recipe, Warnings& warnings,
                       const Bender& bend) {
    BakedItem item{.name = recipe.name};
    if (recipe.license) {
        item.licenses.push_back(*recipe.license);
        for (const Addition& addition : recipe.additions) {
            if (addition.license) {
                item.licenses.push_back(*addition.license);
            }
        }
    }
    item.source_triangles = piece.mesh.triangles.size();
    if (recipe.finish.detail) {
        item.original = std::make_shared<const Mesh>(framed(piece, Frame{}, recipe.size).mesh);
    }
    // Borders that paint rules drew are all meant. A generator's rig counts on its parts.
    Simplified simple =
        recipe.paint.rules.empty() && !recipe.generate
            ? simplified_past_borders(piece, recipe.simplify, recipe.where, warnings, bend)
            : simplified(std::move(piece), recipe.simplify, recipe.where, warnings, bend);
    item.deviation_mm = simple.deviation * recipe.size / kMillimetre;
    if (recipe.paint.keep_materials) {
        item.kept = std::make_shared<const KeptMaterials>(kept_materials_of(simple.piece));
    }
    take_geometry(item, framed(std::move(simple.piece), Frame{}, recipe.size));
    take_sized_marks(item, recipe);
    item.changes = {.reframed = outer_from_frame(recipe.frame) != Mat4(1),
                    .repainted = !recipe.paint.keep_source_colors,
                    .simplified = simple.changed,
                    .resized = recipe.size != 1,
                    .joined = !recipe.additions.empty(),
                    .generated = recipe.generate != nullptr};
    return item;
}

ItemLod item_lod(const BakedItem& item, std::size_t max_triangles, const Where& where,
                 Warnings& warnings) {
    const WorkMesh piece = work_mesh_of(item);
    Simplified simple;
    // The budget comes first here, so the limit on the error gives way until it is met.
    for (const double max_error : {0.01, 0.02, 0.04, 0.08, 0.16}) {
        Warnings expected;
        simple = simplified_past_borders(piece, {max_triangles, max_error}, where, expected);
        if (simple.piece.mesh.triangles.size() <= max_triangles) {
            break;
        }
    }
    if (const std::size_t left = simple.piece.mesh.triangles.size(); left > max_triangles) {
        warnings.push_back(
            {where, fmt::format(R"(its level of detail stopped at {} triangles, over )"
                                R"(the budget of {}; raise that budget in "lods")",
                                left, max_triangles)});
    }
    ItemLod lod{max_triangles, simple.deviation / kMillimetre, item};
    lod.item.deviation_mm += lod.deviation_mm;
    lod.item.changes.simplified = item.changes.simplified || simple.changed;
    lod.item.closures.clear();
    if (item.kept) {
        lod.item.kept = std::make_shared<const KeptMaterials>(kept_materials_of(simple.piece));
    }
    for (Part& part : lod.item.parts) {
        part.triangles = 0;
    }
    for (const std::uint32_t region : simple.piece.region_of_triangle) {
        ++lod.item.parts[simple.piece.regions[region].node].triangles;
    }
    std::size_t first = 0;
    for (Part& part : lod.item.parts) {
        part.first_triangle = std::exchange(first, first + part.triangles);
    }
    lod.item.mesh = std::move(simple.piece.mesh);
    return lod;
}

BakedItem bake_item(const ItemRecipe& recipe, const Palette& palette, const Model& source,
                    std::span<const Model* const> added, Warnings& warnings) {
    const auto baked_from = [&](const Model& model, const Bender& bend) {
        WorkMesh piece = unpainted_item(recipe, model, added);
        const std::size_t uncut_triangles = piece.mesh.triangles.size();
        BakedItem item = shipped_item(painted_item(std::move(piece), recipe, palette, warnings),
                                      recipe, warnings, bend);
        item.source_triangles = uncut_triangles;
        add_source_notices(item, recipe, &source, added, warnings);
        return item;
    };
    if (!recipe.skinned) {
        return baked_from(source, {});
    }
    const Model bound = in_bind_pose(source, recipe.source);
    const SourceWeights weights(bound, recipe.source);
    if (!weights.empty() && (recipe.size != 1 || outer_from_frame(recipe.frame) != Mat4(1))) {
        throw InputError(recipe.where,
                         R"(this garment has weights, so its bones place it; remove its "frame" )"
                         R"(and "size", and use "refit" to make it fit)");
    }
    BakedItem item = baked_from(bound, [&](const Mesh& mesh) { return weights.bent(mesh); });
    item.garment = std::make_shared<const GarmentRig>(weights.rig_of(item.mesh));
    return item;
}

}  // namespace haft::bake

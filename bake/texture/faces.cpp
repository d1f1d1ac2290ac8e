#include "bake/texture/faces.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "asset/recipe/globs.h"
#include "bake/paint/tones.h"
#include "bake/texture/faces/boards.h"
#include "bake/texture/faces/orientation.h"
#include "bake/texture/faces/pages.h"
#include "bake/texture/faces/plate.h"
#include "bake/texture/substances.h"
#include "core/names.h"
#include "geometry/mesh/weld.h"

namespace haft::bake {
namespace {

// Their texels a metre, over those of a plain part. Script needs more than boards do.
constexpr double kOutsideDensity = 4;
constexpr double kPagesDensity = 3;
constexpr double kBoardsDensity = 2.2;

std::vector<bool> triangles_of_parts(const BakedItem& item, const std::vector<bool>& parts) {
    std::vector<bool> chosen;
    for (std::size_t at = 0; at < parts.size(); ++at) {
        chosen.insert(chosen.end(), item.parts[at].triangles, parts[at]);
    }
    return chosen;
}

std::vector<bool> triangles_for_faces(const BakedItem& item, const FacesRecipe& recipe) {
    std::vector<std::string> names(item.parts.size());
    std::ranges::transform(item.parts, names.begin(), &Part::name);
    require_matched_globs(recipe.parts, names, "part");
    std::vector<bool> parts(names.size());
    for (std::size_t at = 0; at < names.size(); ++at) {
        parts[at] = recipe.parts.empty() || any_glob_matches(recipe.parts, {&names[at], 1});
    }
    return triangles_of_parts(item, parts);
}

// Found by their paint or their names. If that selects the whole book, none counts as paper.
std::vector<bool> paper_triangles(const BakedItem& item, const Palette& palette) {
    const Substances substances(item, palette);
    std::vector<bool> parts(item.parts.size());
    for (std::uint32_t at = 0; at < parts.size(); ++at) {
        const std::string& name = item.parts[at].name;
        parts[at] = substances.of(at) == Substance::kPaper || glob_matches("*[Pp]age*", name) ||
                    glob_matches("*[Pp]aper*", name);
    }
    if (std::ranges::count(parts, false) == 0) {
        parts.flip();
    }
    return triangles_of_parts(item, parts);
}

// Where no part is paper, the sides of the block of leaves are what touches the open pages.
std::vector<bool> triangles_touching(const Mesh& mesh, const std::vector<bool>& pages) {
    const std::vector<std::uint32_t> welded = weld(mesh.positions);
    std::vector<bool> on_page(welded.size());
    for (std::size_t at = 0; at < pages.size(); ++at) {
        for (const std::uint32_t vertex : mesh.triangles[at]) {
            on_page[welded[vertex]] = on_page[welded[vertex]] || pages[at];
        }
    }
    std::vector<bool> touching(pages.size());
    for (std::size_t at = 0; at < pages.size(); ++at) {
        touching[at] = std::ranges::any_of(mesh.triangles[at], [&](std::uint32_t vertex) -> bool {
            return on_page[welded[vertex]];
        });
    }
    return touching;
}

struct BothSides {
    facework::SideLayout outside;
    facework::SideLayout inside;
    std::vector<bool> leaves;    ///< By triangle: it is a book's paper.
    bool painted_paper = false;  ///< The leaves are parts, whose paint is the paper's colour.
};

BothSides lay_out_both_sides(const BakedItem& item, const FacesRecipe& recipe,
                             const Palette& palette) {
    const bool book = recipe.kind == FacesKind::kBook;
    const bool named = !recipe.parts.empty();
    const std::vector<bool> chosen = triangles_for_faces(item, recipe);
    BothSides sides{.leaves =
                        book ? paper_triangles(item, palette) : std::vector<bool>(chosen.size())};
    sides.painted_paper = std::ranges::count(sides.leaves, true) > 0;
    const facework::Orientation orientation =
        facework::find_orientation(item, recipe, sides.leaves);

    facework::FieldSettings outer{.allowed = chosen, .named = named, .halved = orientation.open};
    facework::FieldSettings inner{.allowed = chosen,
                                  .named = named && !book,
                                  .halved = orientation.open,
                                  .pages = book,
                                  .hollow = true};
    for (std::size_t at = 0; sides.painted_paper && at < chosen.size(); ++at) {
        sides.leaves[at] = sides.leaves[at] && chosen[at];
        outer.allowed[at] = chosen[at] && !sides.leaves[at];
        inner.allowed[at] = sides.leaves[at] && orientation.open;
    }
    sides.outside = facework::lay_out_side(item.mesh, orientation.outside, outer);
    sides.inside = facework::lay_out_side(item.mesh, orientation.outside.from_behind(), inner);
    if ((!orientation.flat && !named) ||
        (sides.outside.panels.empty() && sides.inside.panels.empty())) {
        throw InputError(recipe.where,
                         R"(faces need a broad, flat surface, and this item shows none; give the )"
                         R"(way that it faces as "outside" and its flat parts as "parts", or use )"
                         R"("veins" instead)");
    }
    if (book && !sides.painted_paper) {
        sides.leaves = triangles_touching(item.mesh, sides.inside.takes);
    }
    return sides;
}

facework::Boards boards_behind_hand(const BakedItem& item, const facework::SideLayout& side,
                                    const Vec3& wood) {
    const facework::Panel& panel = side.panels[0];
    Vec2 along_grip(1, 0);
    if (!item.grips.empty() && !item.grip_assumed) {
        along_grip =
            glm::abs(side.frame.flat(item.grips[0].cylinder.to - item.grips[0].cylinder.from));
    }
    return {panel, wood,
            (side.frame.flat(facework::hand_position(item)) - panel.origin) / panel.unit,
            along_grip.y > along_grip.x};
}

}  // namespace

struct Faces::Design : BothSides {
    Vec3 inlay{0};
    Vec3 wood{0};
    Vec3 paper{0};
    double size = 0;                      ///< The item's longest side, in metres.
    std::vector<facework::Plate> plates;  ///< By panel.
    std::vector<facework::Page> pages;
    std::optional<facework::Boards> boards;
};

Faces::Faces(const BakedItem& item, const FacesRecipe& recipe, const Palette& palette,
             Warnings& warnings) {
    const auto tone = [&](const char* name) {
        return Vec3(stored_tone({name, recipe.where}, palette));
    };
    Design design{lay_out_both_sides(item, recipe, palette), tone("second"), tone("dark"),
                  tone("paper"), bounds(item.mesh.positions).longest_side()};
    if (design.outside.panels.empty() || design.inside.panels.empty()) {
        const std::string side = design.outside.panels.empty() ? "outside" : "inside";
        warnings.push_back(
            {recipe.where,
             "no surface is in sight to take the " + side +
                 R"(, so only one face is laid; model that side, or check "outside" and "parts")"});
    }

    for (const facework::Panel& panel : design.outside.panels) {
        design.plates.emplace_back(panel, design.inlay);
    }
    for (const facework::Panel& panel : design.inside.panels) {
        if (recipe.kind == FacesKind::kBook) {
            design.pages.emplace_back(panel, panel.origin.x > design.inside.divide);
        } else {
            design.boards = boards_behind_hand(item, design.inside, design.wood);
        }
    }
    design_ = std::make_shared<const Design>(std::move(design));
}

std::optional<FacesKind> faces_that_suit(const BakedItem& item, const Palette& palette) {
    const std::optional<facework::Slab> slab = facework::find_slab(item.mesh);
    if (!slab) {
        return std::nullopt;
    }
    const bool is_shield = facework::names_a_shield(item.name);
    if (!is_shield && (facework::names_a_book(item.name) ||
                       std::ranges::count(paper_triangles(item, palette), true) > 0)) {
        return FacesKind::kBook;
    }
    return is_shield || slab->is_held_in_the_middle ? std::optional(FacesKind::kShield)
                                                    : std::nullopt;
}

facework::FaceFrame outside_of(const BakedItem& item, const FacesRecipe& recipe,
                               const Palette& palette) {
    const std::vector<bool> paper = recipe.kind == FacesKind::kBook
                                        ? paper_triangles(item, palette)
                                        : std::vector<bool>(item.mesh.triangles.size());
    return facework::find_orientation(item, recipe, paper).outside;
}

FaceSide Faces::side_of(std::uint32_t triangle) const {
    if (design_->outside.takes[triangle]) {
        return FaceSide::kOutside;
    }
    if (design_->inside.takes[triangle]) {
        return FaceSide::kInside;
    }
    return design_->leaves[triangle] ? FaceSide::kLeaves : FaceSide::kEdge;
}

ChartGroup Faces::chart_group(FaceSide side) const {
    if (side == FaceSide::kOutside) {
        return {kOutsideDensity, design_->outside.frame.toward};
    }
    if (side == FaceSide::kInside) {
        return {design_->boards ? kBoardsDensity : kPagesDensity, design_->inside.frame.toward};
    }
    return {};
}

Vec3 Faces::lightest(FaceSide side, const Vec3& paint) const {
    if (side == FaceSide::kOutside) {
        return glm::max(paint, design_->inlay);
    }
    if (design_->boards) {
        return glm::max(paint, facework::Boards::lightest(design_->wood));
    }
    return design_->painted_paper ? paint : glm::max(paint, design_->paper);
}

void Faces::lay(FaceSide side, const SurfacePoint& point, MaterialSample& sample) const {
    const Design& design = *design_;
    const facework::SideLayout& layout =
        side == FaceSide::kOutside ? design.outside : design.inside;
    const Vec3 paper = design.painted_paper ? sample.tone : design.paper;
    facework::Work work;
    if (side == FaceSide::kLeaves) {
        work = facework::leaf_edges(glm::dot(point.position, layout.frame.toward) / design.size,
                                    point.texel_size / design.size, paper);
    } else {
        const Vec2 flat = layout.frame.flat(point.position);
        const std::size_t index = layout.panel_at(flat);
        const facework::Panel& panel = layout.panels[index];
        const Vec2 position = (flat - panel.origin) / panel.unit;
        const double texel = point.texel_size / panel.unit;
        if (side == FaceSide::kOutside) {
            work = design.plates[index].at(position, texel, sample.tone);
        } else if (design.boards) {
            work = design.boards->at(position, texel);
        } else {
            work = design.pages[index].at(position, paper);
        }
    }
    sample.tone = work.tone;
    sample.slope = layout.frame.lifted(work.slope);
    sample.roughness = work.roughness;
    sample.metal = work.metal;
    sample.occlusion = work.occlusion;
}

}  // namespace haft::bake

#include "bake/finish/faces.h"

#include <algorithm>
#include <cctype>

#include "bake/finish/faces/bearing.h"
#include "bake/finish/faces/boards.h"
#include "bake/finish/faces/pages.h"
#include "bake/finish/faces/plate.h"
#include "bake/globs.h"
#include "bake/tones.h"

namespace haft {
namespace {

constexpr int kOutsideTexels = 2048;
constexpr int kInsideTexels = 1024;

template <typename Wanted>
std::vector<bool> triangles_of_parts(const BakedItem& item, Wanted wanted) {
    std::vector<bool> chosen;
    for (const Part& part : item.parts) {
        chosen.insert(chosen.end(), part.triangles, part.triangles > 0 && wanted(part));
    }
    return chosen;
}

std::vector<bool> triangles_for_faces(const BakedItem& item, const FacesRecipe& recipe,
                                      Warnings& warnings) {
    std::vector<std::string> names(item.parts.size());
    std::ranges::transform(item.parts, names.begin(), &Part::name);
    report_idle_globs(recipe.parts, names, "part", warnings);
    if (!recipe.parts.empty() && !any_glob_matches(recipe.parts, names)) {
        std::string listed;
        for (const std::string& name : names) {
            listed += (listed.empty() ? "\"" : ", \"") + name + "\"";
        }
        throw InputError(recipe.parts[0].where,
                         "this names no part of the item; choose from " + listed);
    }
    return triangles_of_parts(item, [&](const Part& part) {
        return recipe.parts.empty() || any_glob_matches(recipe.parts, {&part.name, 1});
    });
}

bool is_paper_part(const BakedItem& item, const Part& part, const Vec3& paper) {
    std::string name = part.name;
    std::ranges::transform(name, name.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    const Vec3 paint = item.mesh.colors[item.mesh.triangles[part.first_triangle][0]];
    return name.find("page") != std::string::npos || name.find("paper") != std::string::npos ||
           glm::distance(paint, paper) < 0.02;
}

// A chart lies in its smallest rectangle, which may be turned and so longer than the side is.
ChartGroup face_chart_group(const Mesh& mesh, const facework::SideLayout& side, int texels) {
    ChartGroup group{.facing = side.frame.toward};
    Mesh face{.positions = mesh.positions};
    facework::Rect rect;
    for (std::size_t at = 0; at < mesh.triangles.size(); ++at) {
        if (side.takes[at]) {
            for (const std::uint32_t vertex : face.triangles.emplace_back(mesh.triangles[at])) {
                rect.add(side.frame.flat(mesh.positions[vertex]));
            }
        }
    }
    double longest = rect.longer_side();
    for (const Chart& chart : cut_charts(face, {.groups = {group}})) {
        longest = std::max(longest, chart.size.x);
    }
    group.texels_per_metre = face.triangles.empty() ? 0 : (texels - 2 * kChartBorder) / longest;
    return group;
}

facework::Boards boards_behind_hand(const BakedItem& item, const facework::SideLayout& side,
                                    const Vec3& wood) {
    const facework::Panel& panel = side.panels[0];
    Vec2 along_grip(1, 0);
    if (!item.grips.empty() && !item.grip_assumed) {
        along_grip =
            glm::abs(side.frame.flat(item.grips[0].cylinder.to - item.grips[0].cylinder.from));
    }
    return {panel, wood, (side.frame.flat(facework::hand_place(item)) - panel.origin) / panel.unit,
            along_grip.y > along_grip.x};
}

}  // namespace

struct Faces::Design {
    Vec3 inlay{0};
    Vec3 wood{0};
    Vec3 paper{0};
    double size = 0;             ///< The item's longest side, in metres.
    std::vector<bool> is_paper;  ///< By triangle. Such a part's own paint is its paper's colour.
    facework::SideLayout outside;
    facework::SideLayout inside;
    ChartGroup outside_group;
    ChartGroup inside_group;
    std::vector<facework::Plate> plates;  ///< By panel.
    std::vector<facework::Page> pages;
    std::optional<facework::Boards> boards;
};

Faces::Faces(const BakedItem& item, const FacesRecipe& recipe, const Palette& palette,
             Warnings& warnings) {
    const auto tone = [&](const char* name) {
        return Vec3(stored_tone({name, recipe.where}, palette));
    };
    Design design{.inlay = tone("second"),
                  .wood = tone("dark"),
                  .paper = tone("paper"),
                  .size = bounds(item.mesh.positions).longest_side()};
    const bool book = recipe.kind == FacesKind::kBook;
    const bool named = !recipe.parts.empty();
    const std::vector<bool> chosen = triangles_for_faces(item, recipe, warnings);
    design.is_paper = triangles_of_parts(
        item, [&](const Part& part) { return book && is_paper_part(item, part, design.paper); });
    // A book that is all one part is not all paper.
    if (std::ranges::count(design.is_paper, false) == 0) {
        design.is_paper.flip();
    }
    const facework::Bearing bearing = facework::find_bearing(item, recipe, design.is_paper);

    facework::LayoutSettings outer{chosen, named, bearing.open};
    facework::LayoutSettings inner{chosen, named && !book, bearing.open, book};
    const bool has_paper = std::ranges::count(design.is_paper, true) > 0;
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        design.is_paper[at] = design.is_paper[at] && chosen[at];
        outer.allowed[at] = chosen[at] && !design.is_paper[at];
        inner.allowed[at] = has_paper ? design.is_paper[at] && bearing.open : chosen[at];
    }
    design.outside = facework::lay_out_side(item.mesh, bearing.outside, outer);
    design.inside = facework::lay_out_side(item.mesh, bearing.outside.from_behind(), inner);
    if ((!bearing.flat && !named) ||
        (design.outside.panels.empty() && design.inside.panels.empty())) {
        throw InputError(
            recipe.where,
            R"(faces need a broad, flat surface, and this item shows none; give the way )"
            R"(that it faces as "outside" and its flat parts as "parts", or use "veins" instead)");
    }
    if (design.outside.panels.empty() || design.inside.panels.empty()) {
        const std::string side = design.outside.panels.empty() ? "outside" : "inside";
        warnings.push_back(
            {recipe.where,
             "no surface is in sight to take the " + side +
                 R"(, so only one face is laid; model that side, or check "outside" and "parts")"});
    }

    design.outside_group = face_chart_group(item.mesh, design.outside, kOutsideTexels);
    design.inside_group = face_chart_group(item.mesh, design.inside, kInsideTexels);
    for (const facework::Panel& panel : design.outside.panels) {
        design.plates.emplace_back(panel, design.inlay);
    }
    for (const facework::Panel& panel : design.inside.panels) {
        if (book) {
            design.pages.emplace_back(panel, panel.origin.x > design.inside.divide);
        } else {
            design.boards = boards_behind_hand(item, design.inside, design.wood);
        }
    }
    design_ = std::make_shared<const Design>(std::move(design));
}

FaceSide Faces::side_of(std::uint32_t triangle) const {
    if (design_->outside.takes[triangle]) {
        return FaceSide::kOutside;
    }
    if (design_->inside.takes[triangle]) {
        return FaceSide::kInside;
    }
    return design_->is_paper[triangle] ? FaceSide::kLeaves : FaceSide::kEdge;
}

ChartGroup Faces::chart_group(FaceSide side) const {
    if (side == FaceSide::kOutside) {
        return design_->outside_group;
    }
    return side == FaceSide::kInside ? design_->inside_group : ChartGroup{};
}

Vec3 Faces::lightest(FaceSide side, const Vec3& paint) const {
    if (side == FaceSide::kOutside) {
        return glm::max(paint, design_->inlay);
    }
    if (side == FaceSide::kInside) {
        return glm::max(
            paint, design_->boards ? facework::Boards::lightest(design_->wood) : design_->paper);
    }
    return paint;
}

void Faces::lay(FaceSide side, const SurfacePoint& point, Swatch& swatch) const {
    const Design& design = *design_;
    const facework::SideLayout& layout =
        side == FaceSide::kOutside ? design.outside : design.inside;
    facework::Work work;
    if (side == FaceSide::kLeaves) {
        work = facework::leaf_edges(glm::dot(point.position, layout.frame.toward) / design.size,
                                    point.texel_size / design.size, swatch.tone);
    } else {
        const Vec2 flat = layout.frame.flat(point.position);
        const std::size_t index = layout.panel_at(flat);
        const facework::Panel& panel = layout.panels[index];
        const Vec2 place = (flat - panel.origin) / panel.unit;
        const double texel = point.texel_size / panel.unit;
        if (side == FaceSide::kOutside) {
            work = design.plates[index].at(place, texel, swatch.tone);
        } else if (design.boards) {
            work = design.boards->at(place, texel);
        } else {
            work = design.pages[index].at(
                place, design.is_paper[point.triangle] ? swatch.tone : design.paper);
        }
    }
    swatch.tone = work.tone;
    swatch.slope = layout.frame.lifted(work.slope);
    swatch.roughness = work.roughness;
    swatch.metal = work.metal;
    swatch.occlusion = work.occlusion;
}

}  // namespace haft

#include "bake/texture/faces/orientation.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "bake/guess/words.h"
#include "geometry/math/quantile.h"

namespace haft::bake::facework {
namespace {

constexpr int kOrientationCells = 128;
// Of the widest disc that fits in the silhouette. A rod or a ball is about 0.8 thick.
constexpr double kMostThickness = 0.5;
// That disc, over the silhouette's length. A blade is narrower.
constexpr double kLeastBreadth = 0.16;

// The same for a slab, and how much of its outline's rectangle it fills. A kite shield just passes.
constexpr double kLeastSlabBreadth = 0.33;
constexpr double kLeastSlabFill = 0.58;

// Snaps a direction that is within 6 degrees of an axis to that axis.
Vec3 squared_up(const Vec3& direction) {
    const Vec3 axis = glm::round(direction);
    return glm::dot(axis, axis) == 1 && glm::dot(axis, direction) > std::cos(radians(6))
               ? axis
               : direction;
}

// The axis that most of the surface faces along, by power iteration on the normals' covariance.
Vec3 thin_axis(const Mesh& mesh) {
    Mat3 moments(1e-18);
    for (const Triangle& triangle : mesh.triangles) {
        const Vec3 normal = area_normal(mesh.positions, triangle);
        moments += glm::outerProduct(normal, normal) / std::max(glm::length(normal), 1e-18);
    }
    for (int step = 0; step < 12; ++step) {
        moments /= moments[0][0] + moments[1][1] + moments[2][2];
        moments = moments * moments;
    }
    int most = 2;
    for (int axis = 0; axis < 2; ++axis) {
        most = moments[axis][axis] > moments[most][most] ? axis : most;
    }
    return squared_up(glm::normalize(moments[most]));
}

Vec3 laid_across(const Vec3& direction, const Vec3& toward) {
    return glm::normalize(direction - toward * glm::dot(direction, toward));
}

FaceFrame frame_facing(const Vec3& axis) {
    return {axis, laid_across(std::abs(axis.y) < 0.8 ? Vec3(0, 1, 0) : Vec3(1, 0, 0), axis)};
}

/// The sheet halfway between the two sides, in metres toward the front. Medians pass over handles.
struct MidSheet {
    double thickness = 0;
    double middle = 0;     ///< Its height well inside the silhouette.
    double convexity = 0;  ///< How far that stands above its edge.
};

MidSheet mid_sheet(const View& front, const View& back) {
    std::vector<double> thicknesses;
    std::vector<double> inner;
    std::vector<double> outer;
    for (std::size_t cell = 0; cell < front.grid.size(); ++cell) {
        const std::size_t behind = back.grid.cell_at(front.grid.centre(cell) * Vec2(-1, 1));
        if (front.silhouette[cell] != 0 && back.silhouette[behind] != 0) {
            thicknesses.push_back(front.heights[cell] + back.heights[behind]);
            (front.insets[cell] > front.inradius / 2 ? inner : outer)
                .push_back((front.heights[cell] - back.heights[behind]) / 2);
        }
    }
    const double middle = quantile_of(inner, 0.5);
    return {quantile_of(thicknesses, 0.5), middle, middle - quantile_of(outer, 0.5)};
}

double paper_in_sight(const View& view, const std::vector<bool>& paper) {
    const auto cells =
        std::ranges::count_if(view.triangles, [&](int at) { return at != kNone && paper[at]; });
    return static_cast<double>(cells) / std::max(static_cast<double>(view.covered), 1.0);
}

// A shield bulges away from the hand. A book lies on the hand, and bulges toward it.
bool front_is_outside(const BakedItem& item, FacesKind kind, const View& front,
                      const MidSheet& sheet) {
    const double past_hand = sheet.middle - glm::dot(hand_position(item), front.frame.toward);
    const bool clear_of_hand = std::abs(past_hand) > sheet.thickness / 2;
    if (kind == FacesKind::kBook) {
        return (std::abs(sheet.convexity) > 0.01 * front.inradius ? sheet.convexity : -past_hand) >=
               0;
    }
    if (clear_of_hand && !item.grips.empty() && !item.grip_assumed) {
        return past_hand > 0;
    }
    return past_hand + 4 * sheet.convexity >= 0;
}

Vec2 centroid_of(const View& view) {
    Vec2 sum(0);
    for (std::size_t cell = 0; cell < view.grid.size(); ++cell) {
        sum += view.silhouette[cell] != 0 ? view.grid.centre(cell) : Vec2(0);
    }
    return sum / static_cast<double>(view.covered);
}

// The silhouette's principal axis that is nearer to the view's up, which a round one keeps.
Vec3 principal_up(const View& view) {
    const Vec2 centroid = centroid_of(view);
    Vec3 moments(0);
    for (std::size_t cell = 0; cell < view.grid.size(); ++cell) {
        if (view.silhouette[cell] != 0) {
            const Vec2 gap = view.grid.centre(cell) - centroid;
            moments += Vec3(gap.x * gap.x - gap.y * gap.y, 2 * gap.x * gap.y, glm::dot(gap, gap));
        }
    }
    if (glm::length(Vec2(moments)) < 0.05 * moments.z) {
        return view.frame.up;
    }
    const double angle = std::remainder(std::atan2(moments.y, moments.x) / 2, kPi / 2);
    return laid_across(squared_up(view.frame.lifted({-std::sin(angle), std::cos(angle)})),
                       view.frame.toward);
}

// The fraction of the silhouette that its mirror image misses, when x or y is flipped.
double lopsidedness(const View& view, const Vec2& flip) {
    const Vec2 centroid = centroid_of(view);
    double missed = 0;
    for (std::size_t cell = 0; cell < view.grid.size(); ++cell) {
        const Vec2 image = centroid + (view.grid.centre(cell) - centroid) * flip;
        missed += view.silhouette[cell] > view.silhouette[view.grid.cell_at(image)] ? 1 : 0;
    }
    return missed / static_cast<double>(view.covered);
}

// How much the surface in sight leans along x and along y. An open book leans across its spine.
Vec2 mean_lean(const Mesh& mesh, const View& view) {
    Vec2 sum(0);
    for (const int at : view.triangles) {
        if (at != kNone) {
            sum += glm::abs(
                view.frame.flat(glm::normalize(area_normal(mesh.positions, mesh.triangles[at]))));
        }
    }
    return sum / static_cast<double>(view.covered);
}

bool lies_on_its_side(const Mesh& mesh, const View& view, bool open_book) {
    const Vec2 size = mask_bounds(view.grid, view.silhouette).size();
    if (open_book) {
        const Vec2 lean = mean_lean(mesh, view);
        return std::abs(lean.x - lean.y) > 0.08 ? lean.y > lean.x : size.y > size.x;
    }
    const double worse = lopsidedness(view, {-1, 1}) - lopsidedness(view, {1, -1});
    return std::abs(worse) > 0.025 ? worse > 0 : size.x > 1.05 * size.y;
}

Vec3 found_up(const Mesh& mesh, const FaceFrame& first_guess, bool open_book) {
    const View first = view_of(mesh, first_guess, kOrientationCells);
    if (first.covered == 0) {
        return first_guess.up;
    }
    const View view = view_of(mesh, {first_guess.toward, principal_up(first)}, kOrientationCells);
    if (view.covered == 0) {
        return first_guess.up;
    }
    const Vec2 axis = lies_on_its_side(mesh, view, open_book) ? Vec2(1, 0) : Vec2(0, 1);
    const Vec3 up = view.frame.lifted(axis);
    // A point, or a book's ribbon, hangs down, which leaves most of the area above the middle.
    const Rect rect = mask_bounds(view.grid, view.silhouette);
    const double top_heavy =
        glm::dot(centroid_of(view) - rect.centre(), axis) / glm::dot(rect.size(), axis);
    return (std::abs(top_heavy) > 0.015 ? top_heavy : up.x + up.y + up.z) >= 0 ? up : -up;
}

}  // namespace

std::optional<Slab> find_slab(const Mesh& mesh) {
    const Vec3 sides = bounds(mesh.positions).size();
    const auto [least, most] = std::minmax({sides.x, sides.y, sides.z});
    if (sides.x + sides.y + sides.z - least - most <= kLeastSlabBreadth * most) {
        return std::nullopt;
    }
    const FaceFrame frame = frame_facing(thin_axis(mesh));
    const View front = view_of(mesh, frame, kOrientationCells);
    const View back = view_of(mesh, frame.from_behind(), kOrientationCells);
    const View& view = back.covered > front.covered ? back : front;
    if (view.covered == 0) {
        return std::nullopt;
    }
    const Rect rect = mask_bounds(view.grid, view.silhouette);
    const double fill = static_cast<double>(view.covered) * view.grid.cell * view.grid.cell /
                        (rect.size().x * rect.size().y);
    if (fill < kLeastSlabFill || 2 * view.inradius < kLeastSlabBreadth * rect.longer_side() ||
        mid_sheet(front, back).thickness > kMostThickness * 2 * view.inradius) {
        return std::nullopt;
    }
    const Vec2 off_middle = glm::abs(rect.centre()) / rect.size();
    return Slab{frame.toward, fill > 0.88, std::max(off_middle.x, off_middle.y) < 0.25};
}

bool names_a_book(std::string_view name) {
    return has_word(name, {"book", "spellbook", "tome", "grimoire", "codex", "journal", "bible"});
}

bool names_a_shield(std::string_view name) {
    return has_word(name, {"shield", "buckler", "pavise", "targe", "scutum"});
}

Vec3 hand_position(const BakedItem& item) {
    return item.grips.empty() || item.grip_assumed
               ? Vec3(0)
               : (item.grips[0].cylinder.from + item.grips[0].cylinder.to) / 2.0;
}

Orientation find_orientation(const BakedItem& item, const FacesRecipe& recipe,
                             const std::vector<bool>& paper) {
    const Vec3 axis = recipe.outside ? *recipe.outside : thin_axis(item.mesh);
    if (recipe.up && glm::length(glm::cross(axis, *recipe.up)) < 0.1) {
        throw InputError(recipe.where,
                         R"("up" points straight through the item; give a direction in )"
                         R"(its face, or give "outside" as well)");
    }
    const FaceFrame frame = frame_facing(axis);
    const View front = view_of(item.mesh, frame, kOrientationCells);
    const View back = view_of(item.mesh, frame.from_behind(), kOrientationCells);
    const View& fuller = back.covered > front.covered ? back : front;
    const MidSheet sheet = mid_sheet(front, back);
    const double paper_in_front = paper_in_sight(front, paper);
    const double paper_behind = paper_in_sight(back, paper);

    Orientation orientation{.outside = frame};
    orientation.flat = fuller.covered > 0 &&
                       sheet.thickness < kMostThickness * 2 * fuller.inradius &&
                       2 * fuller.inradius > kLeastBreadth * kOrientationCells * fuller.grid.cell;
    orientation.open =
        recipe.kind == FacesKind::kBook &&
        (std::max(paper_in_front, paper_behind) > 0.2 || std::ranges::count(paper, true) == 0);
    if (!recipe.outside) {
        bool in_front = front_is_outside(item, recipe.kind, front, sheet);
        if (std::abs(paper_in_front - paper_behind) > 0.2) {
            in_front = paper_behind > paper_in_front;
        } else if (2 * std::min(front.covered, back.covered) < fuller.covered) {
            in_front = &fuller == &front;
        }
        orientation.outside = in_front ? frame : frame.from_behind();
    }
    orientation.outside.up = recipe.up ? laid_across(*recipe.up, axis)
                                       : found_up(item.mesh, fuller.frame, orientation.open);
    return orientation;
}

}  // namespace haft::bake::facework

#include "bake/finish/faces/layout.h"

#include <map>
#include <utility>

#include "geometry/disjoint_sets.h"
#include "geometry/shells.h"

namespace haft::facework {
namespace {

constexpr int kLayoutCells = 640;
// Just above what a chart of one facing accepts.
constexpr double kLeastFacing = 0.26;
// A sharper crease parts the field from a rim or a boss of the same shell.
constexpr double kFieldCrease = radians(30);
// A rim comes no farther in than this share of the silhouette's inradius.
constexpr double kRimReach = 0.4;

// For each triangle, the first of the smooth patch that it is in, or kNone if it takes no pattern.
std::vector<int> smooth_patches(const Mesh& mesh, const Vec3& toward,
                                const std::vector<bool>& allowed) {
    const std::vector<std::uint32_t> place = weld(mesh.positions);
    std::vector<Vec3> normals(mesh.triangles.size());
    std::vector<int> patches(mesh.triangles.size(), kNone);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> first_on_edge;
    DisjointSets joined(mesh.triangles.size());
    for (std::uint32_t at = 0; at < mesh.triangles.size(); ++at) {
        const Triangle& triangle = mesh.triangles[at];
        const Vec3 normal = area_normal(mesh.positions, triangle);
        if (!allowed[at] || glm::dot(normal, toward) <= kLeastFacing * glm::length(normal)) {
            continue;
        }
        normals[at] = glm::normalize(normal);
        patches[at] = 0;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t other =
                first_on_edge
                    .emplace(
                        std::minmax(place[triangle[corner]], place[triangle[(corner + 1) % 3]]), at)
                    .first->second;
            if (glm::dot(normals[at], normals[other]) > std::cos(kFieldCrease)) {
                joined.join(at, other);
            }
        }
    }
    for (std::uint32_t at = 0; at < patches.size(); ++at) {
        patches[at] = patches[at] == kNone ? kNone : static_cast<int>(joined.root(at));
    }
    return patches;
}

struct PatchInSight {
    std::size_t cells = 0;
    Rect rect;
    double deepest = 0;  ///< Its greatest inset from the silhouette.
};

// By patch: whether it is part of the field, and so no rim, boss, handle or fitting.
std::vector<bool> field_patches(const View& view, const std::vector<int>& patches,
                                const LayoutSettings& settings) {
    std::vector<PatchInSight> seen(patches.size());
    for (std::size_t cell = 0; cell < view.grid.size(); ++cell) {
        if (const int at = view.triangles[cell]; at != kNone && patches[at] != kNone) {
            PatchInSight& patch = seen[patches[at]];
            ++patch.cells;
            patch.rect.add(view.grid.centre(cell));
            patch.deepest = std::max(patch.deepest, view.insets[cell]);
        }
    }
    const Vec2 whole = mask_bounds(view.grid, view.silhouette).size();
    const auto is_broad = [&](const PatchInSight& patch) {
        const Vec2 span = patch.rect.size() / whole;
        return patch.deepest > kRimReach * view.inradius && std::max(span.x, span.y) > 0.45;
    };
    std::size_t largest = 0;
    for (const PatchInSight& patch : seen) {
        largest = std::max(largest, is_broad(patch) ? patch.cells : 0);
    }
    std::vector<bool> field(seen.size());
    std::size_t cells = 0;
    for (std::size_t at = 0; at < seen.size(); ++at) {
        field[at] = is_broad(seen[at]) && (settings.pages || 4 * seen[at].cells > largest);
        cells += field[at] ? seen[at].cells : 0;
    }
    // A surface that is all facets has no field to tell from its fittings.
    if (settings.named || 5 * cells < view.covered) {
        for (std::size_t at = 0; at < seen.size(); ++at) {
            field[at] = seen[at].cells > 0;
        }
    }
    return field;
}

struct ModelledBoss {
    Vec2 centre{0};
    double radius = 0;
};

// The largest roundish thing that stands on the field, about the upright through its middle.
std::optional<ModelledBoss> find_boss(const Grid& grid, const Mask& room, const Mask& field,
                                      double inradius) {
    const Rect whole = mask_bounds(grid, room);
    for (const std::vector<std::size_t>& cells : islands(
             grid, mask_where(grid, [&](std::size_t cell) { return room[cell] > field[cell]; }))) {
        Rect rect;
        for (const std::size_t cell : cells) {
            rect.add(grid.centre(cell));
        }
        const double radius = rect.longer_side() / 2;
        const double area = static_cast<double>(cells.size()) * grid.cell * grid.cell;
        const Vec2 off_middle = glm::abs(rect.centre() - whole.centre());
        if (radius > 0.08 * inradius && radius < 0.75 * inradius && area > 1.8 * radius * radius &&
            off_middle.x < 0.25 * inradius && off_middle.y < 0.3 * whole.size().y) {
            return ModelledBoss{rect.centre(), radius};
        }
    }
    return std::nullopt;
}

std::optional<Panel> panel_in(const Grid& grid, Mask room, const Mask& field) {
    const std::vector<std::vector<std::size_t>> pieces = islands(grid, room);
    if (pieces.empty()) {
        return std::nullopt;
    }
    std::ranges::fill(room, 0);
    Vec2 centroid(0);
    for (const std::size_t cell : pieces[0]) {
        room[cell] = 1;
        centroid += grid.centre(cell) / static_cast<double>(pieces[0].size());
    }
    const std::vector<double> inset = insets(grid, room);
    const auto deepest = std::ranges::max_element(inset);
    const double unit = *deepest;
    if (unit < 4 * grid.cell) {
        return std::nullopt;
    }
    const std::optional<ModelledBoss> boss = find_boss(grid, room, field, unit);
    // A crescent's centroid may not be on it.
    const Vec2 middle = inset[grid.cell_at(centroid)] > 0.7 * unit
                            ? centroid
                            : grid.centre(deepest - inset.begin());
    const Vec2 origin = boss ? boss->centre : middle;
    std::vector<Vec2> points = shore(grid, room);
    for (Vec2& point : points) {
        point = (point - origin) / unit;
    }
    return Panel{origin, unit, Outline(points, grid.cell / unit),
                 boss ? std::optional(boss->radius / unit) : std::nullopt};
}

}  // namespace

SideLayout lay_out_side(const Mesh& mesh, const FaceFrame& frame, const LayoutSettings& settings) {
    const View view = view_of(mesh, frame, kLayoutCells);
    const Grid& grid = view.grid;
    const std::vector<int> patches = smooth_patches(mesh, frame.toward, settings.allowed);
    const std::vector<bool> in_field = field_patches(view, patches, settings);
    SideLayout layout{.frame = frame};
    for (const int patch : patches) {
        layout.takes.push_back(patch != kNone && in_field[patch]);
    }
    const Mask field = mask_where(grid, [&](std::size_t cell) {
        return view.triangles[cell] != kNone && layout.takes[view.triangles[cell]];
    });

    std::vector<Mask> rooms;
    if (settings.halved) {
        layout.divide = mask_bounds(grid, field).centre().x;
        for (const double side : {-1.0, 1.0}) {
            rooms.push_back(bridged(grid, mask_where(grid, [&](std::size_t cell) {
                                        return field[cell] != 0 &&
                                               (grid.centre(cell).x - layout.divide) * side > 0;
                                    })));
        }
    } else {
        // The pattern runs on under whatever stands within the field, and across gaps in boards.
        const Mask spanned = bridged(grid, field);
        const std::vector<double> inset = insets(grid, bridged(grid, view.silhouette));
        const double rim = kRimReach * std::ranges::max(inset);
        rooms.push_back(mask_where(grid, [&](std::size_t cell) {
            return field[cell] != 0 || (spanned[cell] != 0 && inset[cell] > rim);
        }));
    }
    for (Mask& room : rooms) {
        if (std::optional<Panel> panel = panel_in(grid, std::move(room), field)) {
            layout.panels.push_back(std::move(*panel));
        }
    }
    if (layout.panels.empty()) {
        layout.takes.assign(layout.takes.size(), false);
    }
    return layout;
}

}  // namespace haft::facework

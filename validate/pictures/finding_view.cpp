#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "asset/pairing/hold.h"
#include "asset/pairing/shapes.h"
#include "asset/report/finding_text.h"
#include "geometry/math/direction.h"
#include "geometry/render/render.h"
#include "validate/pictures/buried.h"
#include "validate/pictures/contour.h"
#include "validate/pictures/sheet.h"
#include "validate/pictures/staging.h"
#include "validate/pictures/views.h"
#include "validate/shows/shown_skin.h"

namespace haft::validate {
namespace {

constexpr int kFindingHeight = 440;
constexpr int kCloseWidth = 580;
constexpr int kAfarWidth = 382;
constexpr Vec3 kBuriedRed(0.95, 0.012, 0.008);
constexpr Rgb kDeepestRing{255, 226, 92};
constexpr Rgb kAnchorRing{110, 200, 255};
constexpr Vec3 kMutedRed(0.7, 0.82,
                         0.86);  // On textures, so that a red cape is not taken for a mark.
constexpr std::uint32_t kBarSides = 8;

/// A triangle reduced to where it is and how it faces.
struct ViewPatch {
    Vec3 centre;  // From the view's target.
    Vec3 area;
};

void add_patches(std::vector<ViewPatch>& patches, const Mesh& mesh, const Vec3& target) {
    for (const Triangle& triangle : mesh.triangles) {
        const auto& [a, b, c] = triangle;
        patches.push_back(
            {(mesh.positions[a] + mesh.positions[b] + mesh.positions[c]) / 3.0 - target,
             area_normal(mesh.positions, triangle) / 2.0});
    }
}

// The unit normal of the face that a point lies on, among all the meshes but one.
Vec3 normal_at(const RasterScene& scene, std::size_t left_out, const Vec3& point) {
    Vec3 best(0);
    double least = kInfinity;
    for (std::size_t index = 0; index < scene.meshes.size(); ++index) {
        const Mesh& mesh = scene.meshes[index].mesh;
        for (const Triangle& triangle : mesh.triangles) {
            const Vec3 area = area_normal(mesh.positions, triangle);
            if (index == left_out || glm::length(area) == 0) {
                continue;
            }
            Box box;
            for (const auto vertex : triangle) {
                box.add(mesh.positions[vertex]);
            }
            const Vec3 normal = glm::normalize(area);
            const double distance =
                std::abs(glm::dot(normal, point - mesh.positions[triangle[0]])) +
                glm::distance(point, glm::clamp(point, box.min, box.max));
            if (distance < least) {
                least = distance;
                best = normal;
            }
        }
    }
    return best;
}

// The side that shows most of what is buried, with least in the way, the item not end on, and what
// it goes through not edge on. `crossed_normal` is zero where it goes through nothing. Nor is a gap
// seen end on.
Vec3 clearest_side(const RasterScene& scene, const Mesh& buried, const Camera& camera,
                   const Vec3& item_axis, const Vec3& crossed_normal,
                   const Vec3& gap_axis = Vec3(0)) {
    std::vector<ViewPatch> marked;
    add_patches(marked, buried, camera.target);
    std::vector<ViewPatch> others;
    for (const SceneMesh& shown : scene.meshes) {
        add_patches(others, shown.mesh, camera.target);
    }
    double marked_area = 1e-12;
    for (const ViewPatch& patch : marked) {
        marked_area += glm::length(patch.area);
    }
    const double radius = 0.35 * camera.span;
    Vec3 best(0, 0, 1);
    double best_score = -kInfinity;
    for (const double rise : {radians(12), radians(45), radians(-20)}) {
        for (int azimuth = 0; azimuth < 360; azimuth += 30) {
            const Vec3 from(std::sin(radians(azimuth)) * std::cos(rise), std::sin(rise),
                            std::cos(radians(azimuth)) * std::cos(rise));
            double seen = 0;
            for (const ViewPatch& patch : marked) {
                seen += std::abs(glm::dot(patch.area, from));
            }
            double occlusion = 0;
            for (const ViewPatch& patch : others) {
                const double ahead = glm::dot(patch.centre, from);
                if (ahead > radius / 2 &&
                    glm::dot(patch.centre, patch.centre) - ahead * ahead < radius * radius) {
                    occlusion += std::abs(glm::dot(patch.area, from));
                }
            }
            const double score = seen / marked_area - 0.6 * occlusion / (kPi * radius * radius) -
                                 0.6 * std::pow(glm::dot(from, item_axis), 2) -
                                 3 * std::pow(glm::dot(from, gap_axis), 2) -
                                 0.3 * std::abs(from.y - 0.2) + 0.08 * from.z +
                                 2 * std::min(std::abs(glm::dot(from, crossed_normal)), 0.5);
            if (score > best_score) {
                best_score = score;
                best = from;
            }
        }
    }
    return best;
}

// The item is mesh `item` of the scene.
std::array<SheetTile, 2> buried_tiles(RasterScene scene, std::size_t item, const Vec3& item_axis,
                                      Mesh buried, const Finding& finding) {
    const std::vector<Vec3> everything = scene_points(scene);
    Box region = bounds(buried.positions);
    region.add(finding.point);
    Camera close{.target = region.centre(),
                 .span = std::max(1.5 * glm::length(region.size()),
                                  0.18 * bounds(everything).longest_side()),
                 .width = kCloseWidth,
                 .height = kFindingHeight};
    const bool through = finding.kind == ContactKind::kThrough;
    close.from = clearest_side(scene, buried, close, item_axis,
                               through ? normal_at(scene, item, finding.point) : Vec3(0));
    const Camera afar = framing({.from = close.from, .width = kAfarWidth, .height = kFindingHeight},
                                everything, 0.08);

    scene.meshes[item].shows_through = 0.16;
    scene.meshes.push_back(
        {.mesh = std::move(buried), .color = kBuriedRed, .opacity = 0, .shows_through = 0.88});
    scene.marks = {{finding.point, kDeepestRing, 6, fmt::format("{:.1f} mm", finding.depth_mm)}};
    SheetTile near{render(scene, close),
                   through ? "red is where it goes through" : "red is buried; the ring is deepest"};
    scene.marks = {{close.target, kDeepestRing,
                    std::min(0.4 * close.span / afar.span, 0.15) * kFindingHeight}};
    return {std::move(near), {render(scene, afar), "whole body"}};
}

// Nothing is see-through here, since the finding is what a player sees.
std::array<SheetTile, 2> shown_skin_tiles(RasterScene scene, SkinInView shown,
                                          const Finding& finding) {
    constexpr double kLift = 1e-4;  // Keeps the mark in front of the skin.
    const std::vector<Vec3> everything = scene_points(scene);
    const double size = bounds(everything).longest_side();
    const Vec3 from = shown.best_side;
    Box region{finding.point, finding.point};
    for (Vec3& position : shown.mesh.positions) {
        position += kLift * from;
        if (glm::distance(position, finding.point) < 0.2 * size) {
            region.add(position);
        }
    }
    const Camera close{.target = (region.centre() + finding.point) / 2.0,
                       .from = from,
                       .span = std::max(1.1 * glm::length(region.size()), 0.12 * size),
                       .width = kCloseWidth,
                       .height = kFindingHeight};
    const Camera afar =
        framing({.from = from, .width = kAfarWidth, .height = kFindingHeight}, everything, 0.08);
    scene.meshes.push_back({.mesh = std::move(shown.mesh), .color = kBuriedRed});
    scene.marks = {{finding.point, kDeepestRing, 9, fmt::format("{:.1f} mm", finding.depth_mm)}};
    SheetTile near{render(scene, close), "red is skin that shows; the ring is furthest out"};
    scene.marks = {{close.target, kDeepestRing,
                    std::min(0.4 * close.span / afar.span, 0.15) * kFindingHeight}};
    return {std::move(near), {render(scene, afar), "whole body"}};
}

// A grid, as wide as all that is in the scene.
void add_ground(RasterScene& scene, double height) {
    constexpr int kSquares = 8;
    constexpr Rgb kGrid{150, 165, 150};
    const Box box = bounds(scene_points(scene));
    const Vec3 centre(box.centre().x, height, box.centre().z);
    const double half = 0.6 * std::max({box.size().x, box.size().y, box.size().z});
    for (int line = 0; line <= kSquares; ++line) {
        const double at = half * (2.0 * line / kSquares - 1);
        scene.lines.push_back({centre + Vec3(at, 0, -half), centre + Vec3(at, 0, half), kGrid, 1});
        scene.lines.push_back({centre + Vec3(-half, 0, at), centre + Vec3(half, 0, at), kGrid, 1});
    }
}

// The gap is a red bar, seen from across it.
std::array<SheetTile, 2> adrift_tiles(RasterScene scene, std::size_t item, const Vec3& item_axis,
                                      const Finding& finding) {
    const std::vector<Vec3> everything = scene_points(scene);
    const Vec3 gap = finding.anchor_point - finding.point;
    const bool in_fist = finding.anchor == Anchor::kFist;
    const bool grounded = finding.anchor == Anchor::kGround;
    Camera close{.target = finding.point + gap / 2.0,
                 .span = std::max((grounded ? 1.8 : 3) * glm::length(gap),
                                  (in_fist ? 0.16 : 0.45) * bounds(everything).longest_side()),
                 .width = kCloseWidth,
                 .height = kFindingHeight};
    const Vec3 along = glm::length(gap) > 0 ? glm::normalize(gap) : Vec3(0, 1, 0);
    const Vec3 side = glm::cross(along, std::abs(along.x) < 0.5 ? Vec3(1, 0, 0) : Vec3(0, 1, 0));
    Mesh bar;
    for (std::uint32_t at = 0; at < kBarSides; ++at) {
        const Vec3 out =
            0.006 * close.span *
            Vec3(rotation_matrix(along, 2 * kPi * at / kBarSides) * Vec4(glm::normalize(side), 0));
        const std::uint32_t next = (at + 1) % kBarSides;
        bar.positions.insert(bar.positions.end(),
                             {finding.point + out, finding.anchor_point + out});
        bar.triangles.insert(bar.triangles.end(), {{2 * at, 2 * next, 2 * at + 1},
                                                   {2 * next, 2 * next + 1, 2 * at + 1}});
    }
    close.from = clearest_side(scene, bar, close, item_axis, Vec3(0), along);
    if (grounded) {
        close.from = glm::normalize(Vec3(close.from.x, 0, close.from.z)) + Vec3(0, 0.15, 0);
        add_ground(scene, finding.anchor_point.y);
        std::vector<double> depths;
        depths.reserve(scene.meshes[item].mesh.positions.size());
        for (const Vec3& point : scene.meshes[item].mesh.positions) {
            depths.push_back(finding.anchor_point.y - point.y);
        }
        const Mesh& whole = scene.meshes[item].mesh;
        append(bar, above_zero({whole.positions, whole.triangles}, depths));
    }
    const Camera afar = framing({.from = close.from, .width = kAfarWidth, .height = kFindingHeight},
                                everything, 0.08);
    scene.meshes[item].shows_through = 0.3;
    scene.meshes.push_back(
        {.mesh = std::move(bar), .color = kBuriedRed, .opacity = 0, .shows_through = 0.88});
    SheetTile whole{render(scene, afar), "whole body"};
    scene.marks = {{finding.anchor_point, kAnchorRing, 6},
                   {finding.point, kDeepestRing, 4, fmt::format("{:.1f} mm", finding.depth_mm)}};
    const std::array labels{"red is the gap; the blue ring is the hole of the fist",
                            "red is the gap; the blue ring is the second hand",
                            "red is the gap; the blue ring is the nearest skin",
                            "red is under the ground"};
    return {{{render(scene, close), labels.at(static_cast<std::size_t>(*finding.anchor))},
             std::move(whole)}};
}

}  // namespace

Drawing draw_finding(const Pairing& pairing, const SurfaceCache& prepared,
                     const SceneMaterials& materials, const Finding& finding) {
    const Model& model = pairing.body->model;
    const Pose pose = first_pose(model, playback_of(pairing, finding));
    const std::size_t attachment = attachment_of(pairing, finding);
    const std::size_t item = model.primitives.size() + attachment;
    const Vec3 item_axis =
        glm::normalize(Vec3(world_from_item(pairing.attachments.at(attachment), pose)[0]));
    RasterScene scene = pairing_scene(pairing, prepared, pose, materials);
    for (SceneMesh& shown : scene.meshes) {
        shown.color *= shown.material ? kMutedRed : Vec3(1);
    }
    std::array<SheetTile, 2> tiles;
    if (finding.kind == ContactKind::kShows) {
        tiles = shown_skin_tiles(std::move(scene), skin_of_finding(pairing, prepared, finding),
                                 finding);
    } else if (finding.anchor) {
        tiles = adrift_tiles(std::move(scene), item, item_axis, finding);
    } else {
        tiles = buried_tiles(std::move(scene), item, item_axis,
                             buried_surface(pairing, prepared, finding), finding);
    }

    const std::string title = describe_depth(finding, 1) + describe_bone(finding);
    const std::string detail =
        fmt::format("{}{}; the limit is {:g} mm{}", describe_pose(finding),
                    finding.clip ? fmt::format(", frame {}", finding.frame) : "", finding.limit_mm,
                    finding.accepted ? "; accepted by the baseline" : "");
    return {contact_sheet(tiles, 2, title,
                          fmt::format("{}, {}, {}", pairing.name, finding.socket, detail)),
            fmt::format("{}: {} {}", pairing.name, title, detail)};
}

}  // namespace haft::validate

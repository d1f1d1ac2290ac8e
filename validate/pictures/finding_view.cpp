#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "asset/pairing/shapes.h"
#include "geometry/render/render.h"
#include "validate/pictures/buried.h"
#include "validate/pictures/sheet.h"
#include "validate/pictures/staging.h"
#include "validate/pictures/views.h"

namespace haft::validate {
namespace {

constexpr int kFindingHeight = 440;
constexpr int kCloseWidth = 580;
constexpr int kAfarWidth = 382;
constexpr Vec3 kBuriedRed(0.95, 0.012, 0.008);
constexpr Rgb kDeepestRing{255, 226, 92};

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
// it goes through not edge on. `crossed_normal` is zero where it goes through nothing.
Vec3 clearest_side(const RasterScene& scene, const Mesh& buried, const Camera& camera,
                   const Vec3& item_axis, const Vec3& crossed_normal) {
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

}  // namespace

Drawing draw_finding(const Pairing& pairing, const SurfaceCache& prepared, const Finding& finding) {
    const Model& model = pairing.body->model;
    const Pose pose = first_pose(model, playback_of(pairing, finding));
    const std::size_t attachment = attachment_of(pairing, finding);
    const Attachment& held = pairing.attachments.at(attachment);
    const Mat4 world_from_item = pose.world_from_node[held.bone] * held.bone_from_item;
    RasterScene scene = pairing_scene(pairing, prepared, pose);
    const std::vector<Vec3> everything = scene_points(scene);
    Mesh buried = buried_surface(pairing, prepared, finding);

    Box region = bounds(buried.positions);
    region.add(finding.point);
    Camera close{.target = region.centre(),
                 .span = std::max(1.5 * glm::length(region.size()),
                                  0.18 * bounds(everything).longest_side()),
                 .width = kCloseWidth,
                 .height = kFindingHeight};
    const bool through = finding.kind == ContactKind::kThrough;
    close.from = clearest_side(
        scene, buried, close, glm::normalize(Vec3(world_from_item[0])),
        through ? normal_at(scene, model.primitives.size() + attachment, finding.point) : Vec3(0));
    const Camera afar = framing({.from = close.from, .width = kAfarWidth, .height = kFindingHeight},
                                everything, 0.08);

    scene.meshes[model.primitives.size() + attachment].shows_through = 0.16;
    scene.meshes.push_back(
        {.mesh = std::move(buried), .color = kBuriedRed, .opacity = 0, .shows_through = 0.88});
    const std::string depth = fmt::format("{:.1f} mm", finding.depth_mm);
    scene.marks = {{finding.point, kDeepestRing, 6, depth}};
    SheetTile near{render(scene, close),
                   through ? "red is where it goes through" : "red is buried; the ring is deepest"};
    scene.marks = {{close.target, kDeepestRing,
                    std::min(0.4 * close.span / afar.span, 0.15) * kFindingHeight}};
    const std::array<SheetTile, 2> tiles{std::move(near), {render(scene, afar), "whole body"}};

    const std::string title =
        fmt::format("{} is {} {} {} ({})", finding.part, depth, through ? "through" : "inside",
                    finding.piece, finding.bone);
    const std::string detail =
        fmt::format("{}; the limit is {:g} mm{}", describe_pose(finding), finding.limit_mm,
                    finding.accepted ? "; accepted by the baseline" : "");
    return {contact_sheet(tiles, 2, title,
                          fmt::format("{}, {}, {}", pairing.name, finding.socket, detail)),
            fmt::format("{}: {} {}", pairing.name, title, detail)};
}

}  // namespace haft::validate

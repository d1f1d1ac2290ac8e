#include "validate/pictures/preview.h"

#include <algorithm>
#include <cmath>

#include "geometry/animation/pose.h"
#include "validate/pictures/preview_sheet.h"
#include "validate/pictures/scene_materials.h"
#include "validate/pictures/staging.h"

namespace haft::validate {
namespace {

constexpr Rgb kPreviewGripColor = {255, 205, 80};
constexpr Rgb kPreviewPointColor = {255, 140, 235};

void add_grip_cage(RasterScene& scene, const Cylinder& grip, const std::string& label) {
    constexpr int kSteps = 32;
    const Vec3 axis = glm::normalize(grip.to - grip.from);
    const Vec3 across =
        glm::normalize(glm::cross(axis, std::abs(axis.y) < 0.9 ? Vec3(0, 1, 0) : Vec3(1, 0, 0)));
    const auto spoke = [&](int step) {
        const double angle = 2 * kPi * step / kSteps;
        return grip.radius *
               (std::cos(angle) * across + std::sin(angle) * glm::cross(axis, across));
    };
    for (int step = 0; step < kSteps; ++step) {
        for (const Vec3& end : {grip.from, grip.to}) {
            scene.lines.push_back(
                {end + spoke(step), end + spoke(step + 1), kPreviewGripColor, 1.5});
        }
        if (step % (kSteps / 4) == 0) {
            scene.lines.push_back(
                {grip.from + spoke(step), grip.to + spoke(step), kPreviewGripColor, 1});
        }
    }
    scene.marks.push_back(
        {grip.from + Vec3(0, -grip.radius, grip.radius), kPreviewGripColor, 1, label});
}

struct NamedScene {
    std::string name;
    RasterScene scene;  ///< Of one mesh.
};

Image both_sides_of_each(std::span<const NamedScene> scenes, const std::string& title) {
    constexpr int kTile = 400;
    std::vector<PreviewView> views;
    double span = 0;
    for (const NamedScene& one : scenes) {
        for (const double side : {1.0, -1.0}) {
            const Camera camera{.from = {-0.5 * side, 0.35, side}, .width = kTile, .height = kTile};
            views.push_back({one.name + (side > 0 ? ", from +z" : ", from -z"),
                             framing(camera, one.scene.meshes.front().mesh.positions, 0.1), 0,
                             &one.scene});
            span = std::max(span, views.back().camera.span);
        }
    }
    for (PreviewView& view : views) {
        view.camera.span = span;
    }
    return preview_sheet({}, views, title);
}

}  // namespace

Image model_preview(const Model& model, const Instant& instant, const std::string& title) {
    SceneMaterials materials;
    RasterScene scene = model_scene(model, pose_at(model, instant));
    materials.dress_model(scene, model);
    return preview_sheet(
        scene, whole_views(scene, model.skins.empty() ? ViewSet::kModel : ViewSet::kFigure), title);
}

Image item_preview(const BakedItem& item, const std::string& title) {
    SceneMaterials materials;
    RasterScene scene{.meshes = {materials.item_mesh(item, Mat4(1))}};
    for (const Grip& grip : item.grips) {
        add_grip_cage(scene, grip.cylinder, item.grip_assumed ? "assumed grip" : "grip");
    }
    for (const auto& [name, point] : item.points) {
        scene.marks.push_back({point, kPreviewPointColor, 5, name});
    }
    return preview_sheet(scene, whole_views(scene, ViewSet::kItemBothSides), title);
}

Image gear_preview(std::span<const std::shared_ptr<const BakedItem>> pieces,
                   const std::string& title) {
    SceneMaterials materials;
    std::vector<NamedScene> scenes;
    scenes.reserve(pieces.size());
    for (const std::shared_ptr<const BakedItem>& piece : pieces) {
        scenes.push_back({piece->name, {.meshes = {materials.item_mesh(*piece, Mat4(1))}}});
    }
    return both_sides_of_each(scenes, title);
}

Image items_file_preview(const Model& model, const std::string& title) {
    SceneMaterials materials;
    RasterScene whole = model_scene(model, rest_pose(model));
    materials.dress_model(whole, model);
    std::vector<NamedScene> scenes;
    scenes.reserve(model.primitives.size());
    for (std::size_t at = 0; at < model.primitives.size(); ++at) {
        scenes.push_back(
            {model.nodes[model.primitives[at].node].name, {.meshes = {whole.meshes[at]}}});
    }
    return both_sides_of_each(scenes, title);
}

Image pairing_preview(const Pairing& pairing, const Instant& instant, const std::string& title) {
    SceneMaterials materials;
    const Pose pose = pose_at(pairing.body->model, instant);
    RasterScene scene = model_scene(pairing.body->model, pose);
    for (const Attachment& held : pairing.attachments) {
        scene.meshes.push_back(materials.item_mesh(held, pose));
    }
    const std::vector<PreviewView> whole = whole_views(scene, ViewSet::kFigure);
    std::vector<PreviewView> views = whole;
    for (const Attachment& held : pairing.attachments) {
        if (held.worn) {
            continue;
        }
        for (PreviewView view : whole) {
            view.label = held.socket + ": " + view.label;
            view.camera.target =
                transform_point(pose.world_from_node[held.bone] * held.bone_from_item, Vec3(0));
            view.camera.span /= 3.5;
            views.push_back(std::move(view));
        }
    }
    return preview_sheet(scene, views, title);
}

}  // namespace haft::validate

#include "validate/pictures/mend_strip.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "asset/pairing/playing.h"
#include "geometry/render/render.h"
#include "validate/pictures/sheet.h"
#include "validate/pictures/staging.h"

namespace haft::validate {
namespace {

constexpr int kStripFrames = 6;
constexpr int kStripTileWidth = 220;
constexpr int kStripTileHeight = 280;
constexpr int kStripLooks = 60;

/// Where a mend moves an item most.
struct LargestMove {
    double metres = -1;
    double time = 0;
    const Attachment* held = nullptr;
    Vec3 point{0};  // Before the move.
    Vec3 shift{0};
};

Pairing as_seen_at(Pairing pairing, int clip, double time) {
    std::erase_if(pairing.attachments, [&](const Attachment& held) {
        return !held.shape.is_base() || !is_there_at(held, clip, time);
    });
    return pairing;
}

LargestMove largest_move(const Pairing& pairing, int clip, const Clip& before, const Clip& after) {
    const Model& model = pairing.body->model;
    LargestMove most{.held = &pairing.attachments.front()};
    for (int look = 0; look <= kStripLooks; ++look) {
        const double time = std::lerp(before.start, before.duration, 1.0 * look / kStripLooks);
        const Pose one = pose_at(model, before, time);
        const Pose other = pose_at(model, after, time);
        for (const Attachment& held : pairing.attachments) {
            if (held.worn || !is_there_at(held, clip, time)) {
                continue;
            }
            const Box box = bounds(held.item->mesh.positions);
            for (const double x : {box.min.x, box.max.x}) {
                const Vec3 end = transform_point(
                    held.bone_from_item,
                    glm::mix(box.centre(), {x, box.centre().y, box.centre().z}, 0.6));
                const Vec3 from = transform_point(one.world_from_node[held.bone], end);
                const Vec3 shift = transform_point(other.world_from_node[held.bone], end) - from;
                if (glm::length(shift) > most.metres + 1e-5) {
                    most = {glm::length(shift), time, &held, from, shift};
                }
            }
        }
    }
    return most;
}

}  // namespace

Image draw_mend_strip(const Pairing& pairing, int clip, const SurfaceCache& prepared,
                      const std::string& detail) {
    const Model& model = pairing.body->model;
    const std::array<const Clip*, 2> keys{&model.clips[clip], whole_clip(pairing, clip).keys.get()};
    const LargestMove move = largest_move(pairing, clip, *keys[0], *keys[1]);
    std::vector<double> times(kStripFrames);
    for (int frame = 0; frame < kStripFrames; ++frame) {
        times[frame] = std::lerp(keys[0]->start, keys[0]->duration, frame / (kStripFrames - 1.0));
    }
    *std::min_element(times.begin(), times.end(), [&](double one, double other) {
        return std::abs(one - move.time) < std::abs(other - move.time);
    }) = move.time;

    // From the front, on the side of the item, and at one scale.
    const double side = rest_pose(model).world_from_node[move.held->bone][3].x < 0 ? -1 : 1;
    const Camera usual{
        .from = {0.7 * side, 0.25, 1}, .width = kStripTileWidth, .height = kStripTileHeight};
    std::array<std::vector<RasterScene>, 2> scenes;
    std::vector<Camera> cameras;
    double span = 0;
    for (const double time : times) {
        std::vector<Vec3> points;
        for (const int row : {0, 1}) {
            scenes[row].push_back(pairing_scene(as_seen_at(pairing, clip, time), prepared,
                                                pose_at(model, *keys[row], time)));
            std::ranges::copy(scene_points(scenes[row].back()), std::back_inserter(points));
        }
        span = std::max(span, cameras.emplace_back(framing(usual, points, 0.04)).span);
    }
    // Across the move, so that it shows.
    Camera near = usual;
    near.target = move.point;
    near.span = 0.5 * span;
    if (const Vec3 across = glm::cross(move.shift, Vec3(0, 1, 0)); glm::length(across) > 1e-3) {
        near.from = glm::normalize(across) * (glm::dot(across, usual.from) < 0 ? -1.0 : 1.0) +
                    Vec3(0, 0.2, 0);
    }

    std::vector<SheetTile> tiles;
    const auto worst = std::ranges::find(times, move.time) - times.begin();
    for (const int row : {0, 1}) {
        for (int frame = 0; frame < kStripFrames; ++frame) {
            cameras[frame].span = span;
            tiles.push_back(
                {render(scenes[row][frame], cameras[frame]),
                 fmt::format("{}, {:.2f} s", row == 0 ? "before" : "after", times[frame])});
        }
        tiles.push_back(
            {render(scenes[row][worst], near), fmt::format("{:.2f} s, near", move.time)});
        // The hand and the item alone, from the side that the fingertips are on.
        const Mat4 item = pose_at(model, *keys[row], move.time).world_from_node[move.held->bone] *
                          move.held->bone_from_item;
        Camera hand = usual;
        hand.target = Vec3(item[3]);
        hand.from = Mat3(item) * Vec3(0.45, 0.35, -side);
        hand.up = Vec3(item[0]);
        hand.span = move.held->hole ? 2.6 * move.held->hole->width : 0.14 * span;
        RasterScene close = scenes[row][worst];
        for (SceneMesh& shown : close.meshes) {
            std::erase_if(shown.mesh.triangles, [&](const Triangle& corners) {
                return &shown - close.meshes.data() < std::ssize(model.primitives) &&
                       glm::dot(shown.mesh.positions[corners[0]] - hand.target,
                                glm::normalize(hand.from)) > 0.5 * hand.span;
            });
        }
        tiles.push_back({render(close, hand), "hand"});
    }
    return contact_sheet(tiles, kStripFrames + 2,
                         fmt::format("{} in \"{}\"", pairing.name, keys[0]->name), detail);
}

}  // namespace haft::validate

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

/// How a mend moves a point of an item at one time.
struct PointMove {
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

PointMove largest_move(const Pairing& pairing, int clip, const Clip& before, const Clip& after) {
    const Model& model = pairing.body->model;
    PointMove most{.held = &pairing.attachments.front()};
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

PointMove move_at_finding(const Pairing& pairing, int clip, const Finding& finding,
                          const Clip& before, const Clip& after) {
    const auto found = std::ranges::find_if(pairing.attachments, [&](const Attachment& held) {
        return held.socket == finding.socket && is_there_at(held, clip, finding.time);
    });
    const Attachment& held = found == pairing.attachments.end() ? pairing.attachments[0] : *found;
    const auto placed = [&](const Clip& keys) {
        return pose_at(pairing.body->model, keys, finding.time).world_from_node[held.bone];
    };
    const Vec3 shift =
        transform_point(placed(after) * glm::inverse(placed(before)), finding.point) -
        finding.point;
    return {glm::length(shift), finding.time, &held, finding.point, shift};
}

// The side from which neither the item nor its move is end on, and the body does not hide it.
Vec3 side_for_strip(const PointMove& move, const Mat4& world_from_item, const Vec3& middle) {
    const auto across = [](const Vec3& vector, const Vec3& from) {
        return glm::length(glm::cross(vector, from)) / std::max(glm::length(vector), 1e-3);
    };
    Vec3 best(0, 0, 1);
    double best_score = -kInfinity;
    for (int azimuth = 0; azimuth < 360; azimuth += 20) {
        const Vec3 from(std::sin(radians(azimuth)), 0, std::cos(radians(azimuth)));
        const double score = across(Vec3(world_from_item[0]), from) + across(move.shift, from) +
                             0.4 * from.z + (glm::dot(move.point - middle, from) > 0 ? 1 : 0);
        if (score > best_score) {
            best_score = score;
            best = from;
        }
    }
    return best + Vec3(0, 0.2, 0);
}

// With the rest of the body cut away. `from` is in the item frame, with +z away from the hand.
Image hand_tile(const Pairing& seen, RasterScene scene, const Attachment& held, const Pose& pose,
                Vec3 from) {
    const Model& model = seen.body->model;
    const Mat4 item = pose.world_from_node[held.bone] * held.bone_from_item;
    const int hand = held.hand == kNone ? held.bone : held.hand;
    const std::vector<std::vector<double>> on_hand = scene_weights_under(seen, hand);
    for (std::size_t at = 0; at < on_hand.size(); ++at) {
        const std::vector<double>& weights = on_hand[at];
        std::erase_if(scene.meshes[at].mesh.triangles, [&](const Triangle& corners) {
            return !weights.empty() &&
                   weights[corners[0]] + weights[corners[1]] + weights[corners[2]] < 0.3;
        });
    }
    Box box;  // At rest, so that before and after are at one scale.
    for (std::size_t at = 0; at < model.primitives.size(); ++at) {
        const std::vector<Vec3> rest =
            posed_positions(model, model.primitives[at], rest_pose(model));
        for (std::size_t vertex = 0; vertex < rest.size(); ++vertex) {
            if (on_hand[at][vertex] >= 0.5) {
                box.add(rest[vertex]);
            }
        }
    }
    from.z *= (glm::inverse(item) * pose.world_from_node[hand][3]).z > 0 ? -1 : 1;
    return render(scene, {.target = Vec3(item[3]),
                          .from = Mat3(item) * from,
                          .up = Vec3(item[0]),
                          .span = box.empty() ? 1 : 1.25 * box.longest_side(),
                          .width = kStripTileWidth,
                          .height = kStripTileHeight});
}

}  // namespace

Image draw_mend_strip(const Pairing& pairing, int clip, std::span<const Finding> findings,
                      const SurfaceCache& prepared, const std::string& detail) {
    const Model& model = pairing.body->model;
    const std::array<const Clip*, 2> keys{&model.clips[clip], whole_clip(pairing, clip).keys.get()};
    PointMove move = largest_move(pairing, clip, *keys[0], *keys[1]);
    bool of_hand = move.metres <= kMillimetre;
    if (!findings.empty()) {
        const Finding& deepest = *std::ranges::max_element(findings, {}, &Finding::depth_mm);
        move = move_at_finding(pairing, clip, deepest, *keys[0], *keys[1]);
        of_hand = of_hand && deepest.kind == ContactKind::kHand;
    }
    std::vector<double> times(kStripFrames);
    for (int frame = 0; frame < kStripFrames; ++frame) {
        times[frame] = std::lerp(keys[0]->start, keys[0]->duration, frame / (kStripFrames - 1.0));
    }
    *std::min_element(times.begin(), times.end(), [&](double one, double other) {
        return std::abs(one - move.time) < std::abs(other - move.time);
    }) = move.time;

    const Pose pose = pose_at(model, *keys[0], move.time);
    const Vec3 middle = bounds(scene_points(model_scene(model, pose))).centre();
    const Camera usual{
        .from = side_for_strip(
            move, pose.world_from_node[move.held->bone] * move.held->bone_from_item, middle),
        .width = kStripTileWidth,
        .height = kStripTileHeight};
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
        span = std::max(span, cameras.emplace_back(framing(usual, points, 0.07)).span);
    }
    Camera near = usual;
    near.target = move.point;
    near.span = std::max(0.35 * span, 3 * move.metres);  // With where that point went.

    const Pairing seen = as_seen_at(pairing, clip, move.time);
    std::vector<SheetTile> tiles;
    const auto worst = std::ranges::find(times, move.time) - times.begin();
    for (const int row : {0, 1}) {
        for (int frame = 0; frame < kStripFrames; ++frame) {
            cameras[frame].span = span;
            tiles.push_back(
                {render(scenes[row][frame], cameras[frame]),
                 fmt::format("{}, {:.2f} s", row == 0 ? "before" : "after", times[frame])});
        }
        const RasterScene& scene = scenes[row][worst];
        const Pose own = pose_at(model, *keys[row], move.time);
        tiles.push_back({!of_hand ? render(scene, near)
                                  : hand_tile(seen, scene, *move.held, own, {-1, 0.5, 0.5}),
                         fmt::format("{:.2f} s, close", move.time)});
        tiles.push_back({hand_tile(seen, scene, *move.held, own, {0.45, 0.1, 1}), "hand"});
    }
    return contact_sheet(tiles, kStripFrames + 2,
                         fmt::format("{} in \"{}\"", pairing.name, keys[0]->name), detail);
}

}  // namespace haft::validate

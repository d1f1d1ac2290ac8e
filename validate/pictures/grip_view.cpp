#include <fmt/core.h>

#include <algorithm>

#include "asset/pairing/hold.h"
#include "asset/pairing/moving.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "core/names.h"
#include "geometry/render/render.h"
#include "validate/pictures/contour.h"
#include "validate/pictures/sheet.h"
#include "validate/pictures/staging.h"
#include "validate/pictures/views.h"

namespace haft::validate {
namespace {

constexpr int kGripTile = 320;
constexpr int kGripStepsPerClip = 6;
constexpr double kGripSpanInHands = 1.9;

struct GripSide {
    const char* label;
    Vec3 from;  // In the item frame.
    Vec3 up;
};

// The sixth side, -y, is where the arm is. The ends are seen aslant, or a guard would hide the
// fist.
constexpr std::array<GripSide, 5> kGripSides{
    {{"side (+z)", {0, 0, 1}, {0, 1, 0}},
     {"knuckles (+y)", {0, 1, 0}, {0, 0, -1}},
     {"other side (-z)", {0, 0, -1}, {0, 1, 0}},
     {"from the tip (+x)", {1, 0.45, 0.65}, {0, 1, 0}},
     {"from the butt (-x)", {-1, 0.45, -0.65}, {0, 1, 0}}}};

// In the world, in which a body faces +z.
constexpr std::array<GripSide, 5> kMountSides{{{"front", {0, 0, 1}, {0, 1, 0}},
                                               {"left side", {1, 0, 0}, {0, 1, 0}},
                                               {"back", {0, 0, -1}, {0, 1, 0}},
                                               {"right side", {-1, 0, 0}, {0, 1, 0}},
                                               {"from above", {0, 1, 0.6}, {0, 1, 0}}}};

Box hand_box(const Model& model, const RasterScene& whole, int hand, const Mat4& item_from_world) {
    Box box;
    for (std::size_t at = 0; at < model.primitives.size() && hand != kNone; ++at) {
        const std::vector<double> weights = weight_under(model, model.primitives[at], hand);
        for (std::size_t vertex = 0; vertex < weights.size(); ++vertex) {
            if (weights[vertex] >= 0.5) {
                box.add(transform_point(item_from_world, whole.meshes[at].mesh.positions[vertex]));
            }
        }
    }
    return box;
}

// Some rigs have a wrist between the hand and the forearm, so it goes by distance.
int forearm_of(const Model& model, const Pose& pose, int hand, double hand_size) {
    const Vec3 wrist(pose.world_from_node[hand][3]);
    int bone = hand;
    while (model.nodes[bone].parent != kNone &&
           glm::distance(Vec3(pose.world_from_node[bone][3]), wrist) < hand_size / 2) {
        bone = model.nodes[bone].parent;
    }
    return bone;
}

RasterScene forearm_scene(const Pairing& pairing, const RasterScene& whole, int forearm) {
    RasterScene scene;
    std::vector<std::vector<double>> weights = scene_weights_under(pairing, forearm);
    for (std::size_t at = 0; at < weights.size(); ++at) {
        std::vector<double>& margins = weights[at];
        for (double& margin : margins) {
            margin -= 0.4;
        }
        if (std::ranges::any_of(margins, [](double margin) { return margin > 0; })) {
            SceneMesh& shown = scene.meshes.emplace_back(whole.meshes[at]);
            shown.mesh = above_zero(std::move(shown.mesh), margins);
        }
    }
    return scene;
}

// Moments that the pairing is used in, with the attachment there. Those of idle clips come first.
std::vector<Playback> moments_of_use(const Pairing& pairing, const Attachment& held) {
    const Model& model = pairing.body->model;
    std::vector<int> clips = pairing.clips;
    std::ranges::stable_partition(
        clips, [&](int clip) { return glob_matches("*[Ii]dle*", model.clips[clip].name); });
    std::vector<Playback> moments;
    // What is mounted or worn is placed at rest, where the body stands straight.
    if ((pairing.rest || clips.empty() || held.hand == kNone) && is_there_at(held, kNone, 0)) {
        moments.push_back(whole_clip(pairing, kNone));
    }
    for (const int clip : clips) {
        for (const Playback& used : playbacks(pairing, held, clip)) {
            for (int step = 0; step <= kGripStepsPerClip; ++step) {
                moments.push_back(
                    at_time(used, glm::mix(used.from, used.to, 1.0 * step / kGripStepsPerClip)));
            }
        }
    }
    return moments.empty() ? std::vector{whole_clip(pairing, kNone)} : moments;
}

// The first in which the hand is about as closed as it gets.
Playback moment_to_show(const Pairing& pairing, const Attachment& held) {
    const Model& model = pairing.body->model;
    const std::vector<Playback> moments = moments_of_use(pairing, held);
    if (held.hand == kNone) {
        return moments.front();
    }
    std::vector<Pose> poses(moments.size());
    std::ranges::transform(moments, poses.begin(),
                           [&](const Playback& moment) { return first_pose(model, moment); });
    const std::vector<double> spreads =
        hand_spreads(model, {held.bone, held.hand, held.bone_from_item}, poses);
    double least = kInfinity;
    for (const double spread : spreads) {
        least = std::min(least, spread);
    }
    const auto first =
        std::ranges::find_if(spreads, [&](double spread) { return spread <= 1.1 * least; });
    return moments[first == spreads.end() ? 0 : first - spreads.begin()];
}

// Whether the item is in front of most of the hand, as a shield is. All is in the item frame.
bool hides_hand(const TriangleTree& item, const Box& hand, const GripSide& side) {
    const Vec3 from = glm::normalize(side.from);
    const Vec3 right = glm::normalize(glm::cross(side.up, from));
    const Vec3 up = glm::cross(from, right);
    const double size = hand.longest_side();
    return std::ranges::count_if(
               std::array{right + up, right - up, -right + up, -right - up}, [&](const Vec3& off) {
                   return !item.line_hits(hand.centre() + 0.3 * size * off, from, 0, 100 * size)
                               .empty();
               }) > 2;
}

// `hand` is its box in the item frame, and the item is mesh `item` of the whole scene.
std::vector<SheetTile> held_tiles(const Pairing& pairing, const Attachment& held, const Pose& pose,
                                  const RasterScene& whole, std::size_t item, const Box& hand) {
    const Mat4 placed = world_from_item(held, pose);
    const double scale = axis_scales(placed).x;
    const int forearm =
        forearm_of(pairing.body->model, pose, held.hand, hand.longest_side() * scale);
    const Vec4 elbow = glm::inverse(placed) * pose.world_from_node[forearm][3];
    std::array<GripSide, 5> sides = kGripSides;
    // A socket may have its +y toward the arm, and that view would look down a cut sleeve.
    if (elbow.y > hand.max.y) {
        sides[1].label = "knuckles (-y)";
        for (GripSide& side : sides) {
            side.from.y = -side.from.y;
            side.up.y = -side.up.y;
        }
    }
    RasterScene close = forearm_scene(pairing, whole, forearm);
    close.meshes.push_back(whole.meshes[item]);
    const Mesh& mesh = held.item->mesh;
    const TriangleTree surface(mesh.positions, mesh.triangles);
    const bool is_broad = std::ranges::any_of(std::span(sides).first(3), [&](const GripSide& side) {
        return hides_hand(surface, hand, side);
    });

    std::vector<SheetTile> tiles;
    for (const GripSide& side : sides) {
        const bool hides = hides_hand(surface, hand, side);
        close.meshes.back().opacity = hides ? 0.4 : 1;
        const Camera camera{
            .target = transform_point(placed, hand.centre()),
            .from = Mat3(placed) * side.from,
            .up = Mat3(placed) * side.up,
            .span = (is_broad ? 1.7 : 1) * kGripSpanInHands * hand.longest_side() * scale,
            .width = kGripTile,
            .height = kGripTile};
        tiles.push_back(
            {render(close, camera), side.label + std::string(hides ? ", see-through" : "")});
    }
    return tiles;
}

std::vector<SheetTile> mounted_tiles(RasterScene scene, std::size_t item, const Attachment& held) {
    const Box box = bounds(scene.meshes[item].mesh.positions);
    const double span =
        std::max(1.5 * box.longest_side(), 0.3 * bounds(scene_points(scene)).size().y);
    // A garment goes all round the body, and its far side would only tint the near one.
    scene.meshes[item].shows_through = held.skinning ? 0 : 0.25;
    std::vector<SheetTile> tiles;
    for (const auto& [label, from, up] : kMountSides) {
        // A set has many pieces in many states, so each gets only its front, back and outer side.
        if (held.worn && (from.y > 0 || from.x * (box.centre().x < 0 ? -1 : 1) < 0)) {
            continue;
        }
        tiles.push_back(
            {render(scene, {box.centre(), from, up, span, kGripTile, kGripTile}), label});
    }
    return tiles;
}

}  // namespace

Drawing draw_grip(const Pairing& pairing, const SurfaceCache& prepared,
                  const SceneMaterials& materials, std::size_t attachment) {
    const Model& model = pairing.body->model;
    const Attachment& held = pairing.attachments[attachment];
    const Playback moment = moment_to_show(pairing, held);
    const Pose pose = first_pose(model, moment);
    const AttachmentId id = id_of(held);
    const Pairing shown = in_one_place(pairing, moment.source, moment.from, {&id, 1});
    const RasterScene whole = pairing_scene(shown, prepared, pose, materials);
    const std::size_t item =
        model.primitives.size() +
        (std::ranges::find(shown.attachments, id, id_of) - shown.attachments.begin());

    const Box hand = hand_box(model, whole, held.hand, glm::inverse(world_from_item(held, pose)));
    const bool in_hand =
        !hand.empty() && hand.longest_side() > 0 && !held.item->mesh.triangles.empty();
    std::vector<SheetTile> tiles = in_hand ? held_tiles(shown, held, pose, whole, item, hand)
                                           : mounted_tiles(whole, item, held);
    if (!held.worn) {
        // From behind, for what is on the back.
        const Box body = body_bounds(model, pose);
        const bool behind = !in_hand && bounds(whole.meshes[item].mesh.positions).centre().z <
                                            body.centre().z - body.size().z / 4;
        const Camera afar{
            .from = {-0.5, 0.25, behind ? -1 : 1}, .width = kGripTile, .height = kGripTile};
        tiles.push_back({render(whole, framing(afar, scene_points(whole), 0.1)), "whole body"});
    }

    const std::string title =
        fmt::format("{}: {}", pairing.name, held.item->name) +
        (held.skinning ? "" : (held.worn ? " worn on " : " on ") + held.socket);
    const std::string sample =
        moment.source == kNone
            ? "at rest"
            : fmt::format("in \"{}\" at {:.2f} s", model.clips[moment.source].name, moment.from);
    return {contact_sheet(tiles, 3, title, sample), title + " " + sample};
}

}  // namespace haft::validate

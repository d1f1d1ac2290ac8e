#include "bake/pairing/slips.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "asset/pairing/hold.h"
#include "asset/pairing/playing.h"
#include "geometry/animation/pose.h"
#include "geometry/query/triangle_tree.h"

namespace haft::bake {
namespace {

// As fractions of the holder's size. A pike and a coin lie between the first two.
constexpr double kLargestLikelyItem = 10;
constexpr double kSmallestLikelyItem = 1.0 / 80;
constexpr double kUsualFist = 1.0 / 20;

// From the axis of a grip, in its radii.
constexpr double kReachToBounds = 1.25;
constexpr double kReachToSurface = 2;

constexpr double kWidestGap = 0.25;     // Of the fist's width.
constexpr double kPosesPerSecond = 15;  // An item that is held stays longer than one of these.
constexpr double kMostPosesInClip = 60;

double size_at_rest(const Model& model) {
    return body_bounds(model, rest_pose(model)).longest_side();
}

double distance_to(const TriangleTree& surface, const Vec3& point) {
    return std::sqrt(surface.nearest(point).squared_distance);
}

// Counts the faces that a ray leaves by, less those that it enters by.
bool encloses(const Mesh& mesh, const TriangleTree& surface, const Vec3& point) {
    const Vec3 direction(0.377, 0.611, 0.696);  // Along no likely edge.
    const Box box = bounds(mesh.positions);
    const double far = glm::distance(point, box.centre()) + 2 * box.longest_side();
    int winding = 0;
    for (const LineHit& hit : surface.line_hits(point, direction, 0, far)) {
        const auto [a, b, c] = mesh.triangles[hit.point.triangle];
        const Vec3 normal = glm::cross(mesh.positions[b] - mesh.positions[a],
                                       mesh.positions[c] - mesh.positions[a]);
        winding += glm::dot(normal, direction) > 0 ? 1 : -1;
    }
    return winding > 0;
}

// A grip may stand a little off its item, as it does behind a shield whose handle is not modelled.
bool grip_misses_item(const Cylinder& grip, const Mesh& item) {
    const Box box = bounds(item.positions);
    const Vec3 gap =
        glm::max(glm::min(grip.from, grip.to) - box.max, box.min - glm::max(grip.from, grip.to));
    if (glm::length(glm::max(gap, Vec3(0))) > kReachToBounds * grip.radius) {
        return true;
    }
    const TriangleTree surface(item.positions, item.triangles);
    const double reach = kReachToSurface * grip.radius;
    if (!surface.line_hits(grip.from, grip.to - grip.from, 0, 1).empty()) {
        return false;
    }
    constexpr double kMostSteps = 1024;
    const int steps = static_cast<int>(
        std::clamp(4 * glm::distance(grip.from, grip.to) / grip.radius, 1.0, kMostSteps));
    for (int step = 0; step <= steps; ++step) {
        const Vec3 point = glm::mix(grip.from, grip.to, static_cast<double>(step) / steps);
        if (distance_to(surface, point) <= reach) {
            return false;
        }
    }
    return !encloses(item, surface, grip.from);
}

std::vector<Playback> instants_of(const Pairing& pairing, const Attachment& held) {
    std::vector<Playback> instants =
        pairing.rest ? playbacks(pairing, held, kNone) : std::vector<Playback>{};
    for (const int clip : pairing.clips) {
        for (const Playback& played : playbacks(pairing, held, clip)) {
            const double seconds = played.to - played.from;
            const int steps = static_cast<int>(
                std::clamp(std::ceil(seconds * kPosesPerSecond), 1.0, kMostPosesInClip));
            for (int step = 0; step <= steps; ++step) {
                instants.push_back(at_time(played, played.from + seconds * step / steps));
            }
        }
    }
    return instants;
}

}  // namespace

std::optional<std::string> slip_of_item(const Body& body, const Attachment& held) {
    const BakedItem& item = *held.item;
    if (item.mesh.triangles.empty()) {
        return std::nullopt;
    }
    const Mat4 world_from_item =
        rest_pose(body.model).world_from_node[held.bone] * held.bone_from_item;
    const double length =
        bounds(item.mesh.positions).longest_side() * axis_scales(world_from_item).x;
    const double stature = size_at_rest(body.model);
    if (length > kLargestLikelyItem * stature || length < kSmallestLikelyItem * stature) {
        return fmt::format(
            R"({} is {:.3g} m long, too {} for {}, who is {:.3g} m; check the "unit" of each, and the item's "size")",
            item.name, length, length > stature ? "big" : "small", body.name, stature);
    }
    if (std::ranges::any_of(item.grips, [&](const Grip& grip) {
            return grip_misses_item(grip.cylinder, item.mesh);
        })) {
        return fmt::format(
            R"(a "grip" lies outside {}; give its ends in metres, in the item's "frame")",
            item.name);
    }
    return std::nullopt;
}

std::optional<std::string> floating_slip(const Pairing& pairing, const Attachment& held,
                                         const Socket& socket) {
    const Body& body = *pairing.body;
    const std::vector<Playback> instants = instants_of(pairing, held);
    if (held.item->mesh.triangles.empty() || instants.empty()) {
        return std::nullopt;
    }
    const double allowed = kWidestGap * (socket.hand_width ? *socket.hand_width
                                                           : kUsualFist * size_at_rest(body.model));
    SkinGap gap(body.model, held, held.hand);
    double least = kInfinity;
    for (const Playback& instant : instants) {
        least = std::min(least, gap.at(first_pose(body.model, instant), allowed).gap.distance);
        if (least <= allowed) {
            return std::nullopt;
        }
    }
    if (held.hand == kNone) {
        return fmt::format(
            R"({} stays about {:.0f} mm from {}, and {} has no hand; name the socket's "hand", or set "mount" if nothing holds it)",
            held.item->name, least / kMillimetre, body.name, held.socket);
    }
    return fmt::format(
        R"({} stays about {:.0f} mm from the hand of {} at {}, where {:.0f} mm is the most; put the "origin" of its "frame" where it is held, and check the socket's "frame" and any "nudge", or write "grip": [] if it is meant to float)",
        held.item->name, least / kMillimetre, body.name, held.socket, allowed / kMillimetre);
}

}  // namespace haft::bake

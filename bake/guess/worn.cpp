// What is worn rather than held. Its frame has x to the wearer's left, y up and z forward.

#include <cmath>

#include "bake/guess/grasp.h"

namespace haft::bake {
namespace {

constexpr int kCavityRays = 200;

/// The sum of the directions in which the middle of a model sees out, over all that are tried.
struct Openings {
    Vec3 direction{0};
    double fraction = 0;
};

Openings openings_of(const LyingMesh& lying) {
    Openings open;
    for (int ray = 0; ray < kCavityRays; ++ray) {
        const double z = 1 - (2 * ray + 1.0) / kCavityRays;
        const double around = ray * kPi * (3 - std::sqrt(5.0));  // A Fibonacci spiral.
        const Vec3 direction(Vec2(std::cos(around), std::sin(around)) * std::sqrt(1 - z * z), z);
        if (lying.hits(lying.centroid(), direction).empty()) {
            open.direction += direction / static_cast<double>(kCavityRays);
            open.fraction += 1.0 / kCavityRays;
        }
    }
    return open;
}

/// Positive where more can be seen out of a helmet along `forward`, at the height of the eyes.
int view_ahead(const LyingMesh& lying, const Vec3& up, const Vec3& forward) {
    int balance = 0;
    for (int pitch = -30; pitch <= 16; pitch += 2) {
        for (int yaw = -30; yaw <= 30; yaw += 10) {
            for (const int side : {1, -1}) {
                const Vec3 direction = forward * (1.0 * side) + up * std::tan(radians(pitch)) +
                                       glm::cross(up, forward) * std::tan(radians(yaw));
                balance +=
                    lying.hits(lying.centroid(), glm::normalize(direction)).empty() ? side : 0;
            }
        }
    }
    return balance;
}

}  // namespace

Box skull_of(const std::vector<Slice>& slices) {
    const double usual = usual_core(slices, thickness, 0, 1, 0.7);
    const auto is_broad = [&](const Slice& slice) { return thickness(slice.core) > 0.55 * usual; };
    std::array<std::vector<double>, 4> sides;
    Box skull;
    for (const Slice& slice : slices) {
        if (is_broad(slice)) {
            skull.add(slice.core.min);
            skull.add(slice.core.max);
            sides[0].push_back(slice.core.min.y);
            sides[1].push_back(slice.core.min.z);
            sides[2].push_back(slice.core.max.y);
            sides[3].push_back(slice.core.max.z);
        }
    }
    if (skull.empty()) {
        return box_between(slices, 0, 1);
    }
    return {{skull.min.x, quantile(sides[0], 0.35), quantile(sides[1], 0.35)},
            {skull.max.x, quantile(sides[2], 0.65), quantile(sides[3], 0.65)}};
}

std::optional<Grasp> as_headgear(const LyingMesh& lying, ItemKind hint) {
    const bool named = hint == ItemKind::kHelmet || hint == ItemKind::kHat;
    if (lying.box.size().z < (named ? 0.2 : 0.45) * lying.length()) {
        return std::nullopt;
    }
    const Openings open = openings_of(lying);
    const bool is_hollow = open.fraction > 0.04 && open.fraction < 0.55 &&
                           glm::length(open.direction) > 0.5 * open.fraction;
    Vec3 up = lying.file_up();
    const double opens_down = is_hollow ? -glm::dot(glm::normalize(open.direction), up) : 1;
    if (!named && (!is_hollow || opens_down < -0.9 || hint != ItemKind::kOther)) {
        return std::nullopt;  // What opens upward is a mug or a bowl.
    }
    // A helmet's mirror plane has its up and its forward in it.
    const Vec3 asymmetry(lying.asymmetry(0), lying.asymmetry(1), lying.asymmetry(2));
    const Vec3 file_x = lying.from_file({1, 0, 0});
    const bool is_square_on =
        std::ranges::max({std::abs(up.x), std::abs(up.y), std::abs(up.z)}) > 0.999;
    const bool stands = !is_hollow || (is_square_on && opens_down > 0.4);
    up = stands ? up : -glm::normalize(open.direction);
    Vec3 left(0);
    double least = kInfinity;
    for (int axis = 0; axis < 3; ++axis) {
        const double fault = asymmetry[axis] + std::abs(up[axis]) - 0.01 * std::abs(file_x[axis]);
        if (fault < least) {
            least = fault;
            left = Mat3(1)[axis];
        }
    }
    for (int axis = 0; axis < 3 && is_square_on; ++axis) {
        up = std::abs(up[axis]) > 0.75 ? Mat3(1)[axis] * glm::sign(up[axis]) : up;
    }
    Vec3 forward = glm::normalize(glm::cross(left, up));
    const double convention = glm::dot(forward, lying.from_file({0.01, 0, 1}));
    forward *= view_ahead(lying, up, forward) + 12 * convention < 0 ? -1 : 1;

    const LyingMesh standing = lying.turned(up, forward);  // Its z is the wearer's left.
    const Box skull = skull_of(standing.slices);
    const bool has_brim = hint == ItemKind::kHat;
    const Vec3 origin(has_brim ? standing.box.min.x : skull.max.x, skull.centre().y,
                      skull.centre().z);
    Grasp grasp(has_brim ? ItemKind::kHat : ItemKind::kHelmet, standing,
                {{0, 0, 1}, {1, 0, 0}, origin});
    const Vec3 size = skull.size();
    grasp.skull = {{-size.z / 2, -size.x, -size.y / 2}, {size.z / 2, 0, size.y / 2}};
    grasp.parts = {{"shell"}};
    return grasp;
}

std::optional<Grasp> as_pauldrons(const LyingMesh& lying, ItemKind hint) {
    const bool is_pair = lying.slices[kSlices / 2].whole.empty() && lying.asymmetry(0) < 0.01 &&
                         lying.box.size().z > 0.1 * lying.length();
    if (!is_pair || (hint != ItemKind::kPauldrons && hint != ItemKind::kOther)) {
        return std::nullopt;
    }
    const Vec3 file_up = lying.file_up();
    const int upright = std::abs(file_up.y) > 0.99 ? 1 : 2;
    const Vec3 up = Mat3(1)[upright] * (file_up[upright] < 0 ? -1.0 : 1.0);
    const Vec3 left(lying.from_file({1, 0, 0}).x < 0 ? -1 : 1, 0, 0);
    Grasp grasp(ItemKind::kPauldrons, lying, {left, up, lying.box.centre()});
    grasp.parts = {{"right", 0, -kInfinity, 0}, {"left"}};
    return grasp;
}

}  // namespace haft::bake

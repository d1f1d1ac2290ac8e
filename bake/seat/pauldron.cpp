#include "bake/seat/pauldron.h"

#include <algorithm>
#include <cmath>

#include "bake/guess/lying_mesh.h"
#include "bake/seat/directions.h"
#include "geometry/math/direction.h"

namespace haft::bake {
namespace {

constexpr int kHeightGrid = 40;
constexpr double kPlateWidth = 1.5;  // From front to back, over the arm's thickness.
// Of the plate's width.
constexpr double kPlateClearance = 0.015;
constexpr double kDeepestSinking = 0.13;  // Into the underside of a thick pad.

Vec3 mean_of(std::span<const Vec3> points) {
    Vec3 sum(0);
    for (const Vec3& point : points) {
        sum += point / static_cast<double>(points.size());
    }
    return sum;
}

/// From the middle of the ridge, where it crosses the mirror plane, to that of the two wings.
Vec3 ridge_to_wings(std::span<const Vec3> samples, const Vec3& mirror, std::vector<Vec3>& ridge) {
    const Vec3 middle = mean_of(samples);
    const auto aside = [&](const Vec3& point) {
        return std::abs(glm::dot(point - middle, mirror));
    };
    std::vector<Vec3> sorted(samples.begin(), samples.end());
    std::ranges::stable_sort(sorted, {}, aside);
    const auto count = std::ssize(sorted);
    ridge.assign(sorted.begin(), sorted.begin() + count / 2);
    const Vec3 way = mean_of(std::span(sorted).last(count / 6)) - mean_of(ridge);
    return way - mirror * glm::dot(way, mirror);
}

/// The direction in the mirror plane along which the ridge is longest.
Vec3 along_ridge(std::span<const Vec3> ridge, const Vec3& mirror) {
    const Vec3 one = glm::normalize(glm::cross(mirror, Mat3(1)[std::abs(mirror.y) < 0.7 ? 1 : 0]));
    return broadest_in_plane(ridge, mean_of(ridge), one, glm::cross(mirror, one));
}

/// The normal of the plane that parts a plate's front from its back.
Vec3 mirror_of_plate(const SampledSurface& surface, double length) {
    const auto asymmetry = [&](const Vec3& normal) {
        constexpr std::size_t kStride = 4;
        double sum = 0;
        for (std::size_t at = 0; at < surface.samples.size(); at += kStride) {
            const Vec3 image =
                surface.centroid + glm::reflect(surface.samples[at] - surface.centroid, normal);
            sum += std::sqrt(surface.tree.nearest(image).squared_distance);
        }
        return sum * kStride / static_cast<double>(surface.samples.size()) / length;
    };
    const Vec3 best = cheapest_axis(asymmetry);
    // A dome has many mirror planes, and most models face along z.
    for (const int axis : {2, 1, 0}) {
        if (asymmetry(Mat3(1)[axis]) < asymmetry(best) + 0.003) {
            return Mat3(1)[axis];
        }
    }
    return best;
}

/// Its axes, with x down the arm: the end that narrows, or that hangs lower as it was modelled.
Frame frame_of_plate(const LyingMesh& lying) {
    const SampledSurface& surface = *lying.surface;
    const Vec3 mirror = mirror_of_plate(surface, lying.length());
    std::vector<Vec3> ridge;
    const Vec3 wings = ridge_to_wings(surface.samples, mirror, ridge) / lying.length();
    const Vec3 along = along_ridge(ridge, mirror);
    Vec3 up = glm::cross(mirror, along);
    up *= 0.02 * up.y - glm::dot(wings, up) < 0 ? -1 : 1;
    const bool stands = std::abs(mirror.z) > 0.95 && up.y > 0.5;
    const double outward = -glm::dot(wings, along) - (stands ? 0.5 * along.y : 0);
    return {outward < 0 ? -along : along, up};
}

Frame frame_of_pair(const LyingMesh& lying) {
    const Mat3& axes = lying.file_from_own;
    const Vec3 file_up = lying.file_up();
    const auto as_mirror = [&](int axis) {
        return lying.asymmetry(axis) + 0.003 * std::abs(file_up[axis]);
    };
    const int mirror = as_mirror(1) < as_mirror(2) ? 1 : 2;
    std::vector<Vec3> ridge;
    const Vec3 wings = ridge_to_wings(lying.surface->samples, axes[mirror], ridge) / lying.length();
    const Vec3 up = axes[3 - mirror];
    return {axes[0].x < 0 ? -axes[0] : axes[0], 0.005 * up.y - glm::dot(wings, up) < 0 ? -up : up};
}

Vec3 grid_point(const Box& box, std::size_t cell, double height) {
    const Vec2 place =
        (Vec2(glm::ivec2(cell / kHeightGrid, cell % kHeightGrid)) + 0.5) / (1.0 * kHeightGrid);
    return {box.min.x + place.x * box.size().x, height, box.min.z + place.y * box.size().z};
}

/// How far the plate must rise for these points to be under it. `own_from_points` only moves, turns
/// and scales evenly.
double lift_over(const Pauldron& plate, std::span<const Vec3> points, const Mat4& own_from_points) {
    double lift = -kInfinity;
    for (const Vec3& point : points) {
        const Vec3 own = transform_point(own_from_points, point);
        const Vec3 cell = (own - plate.box.min) / plate.box.size() * (1.0 * kHeightGrid);
        if (cell.x >= 0 && cell.x < kHeightGrid && cell.z >= 0 && cell.z < kHeightGrid) {
            const int at = static_cast<int>(cell.x) * kHeightGrid + static_cast<int>(cell.z);
            lift = std::max(lift, own.y - plate.heights[at].x);
        }
    }
    return lift;
}

/// Judges places for a plate on one shoulder, in the shoulder's space.
class PlateJudge {
public:
    PlateJudge(const Pauldron& plate, const Wearer& wearer, const Shoulder& shoulder)
        : plate_(plate),
          shoulder_(shoulder),
          skin_(shoulder.skin.positions, shoulder.skin.triangles) {
        if (wearer.head) {
            head_.emplace(wearer.head->mesh.positions, wearer.head->mesh.triangles);
            head_from_shoulder_ =
                glm::inverse(wearer.head->world_from_own) * shoulder.world_from_own;
        }
    }

    /// Its mean gap from the skin, plus more for what is in the head, in radii of the arm.
    [[nodiscard]] double looseness(const Mat4& shoulder_from_own) const {
        constexpr std::size_t kStride = 13;
        double sum = 0;
        double count = 0;
        for (std::size_t at = 0; at < plate_.heights.size(); at += kStride) {
            const Vec2& heights = plate_.heights[at];
            const Vec3 under = grid_point(plate_.box, at, heights.x);
            if (heights.x < kInfinity && (!plate_.is_pair || under.x > 0)) {
                sum +=
                    std::sqrt(
                        skin_.nearest(transform_point(shoulder_from_own, under)).squared_distance) +
                    3 * depth_in_head(
                            transform_point(shoulder_from_own, {under.x, heights.y, under.z}));
                count += 1;
            }
        }
        return sum / std::max(count, 1.0) / shoulder_.radius;
    }

private:
    [[nodiscard]] double depth_in_head(const Vec3& point) const {
        const Vec3 own = transform_point(head_from_shoulder_, point);
        double depth = 0;
        if (head_) {
            for (const LineHit& hit : head_->line_hits(Vec3(0), own, 1, 2)) {
                depth = std::max(depth, (hit.along - 1) * glm::length(own));
            }
        }
        return depth;
    }

    const Pauldron& plate_;
    const Shoulder& shoulder_;
    TriangleTree skin_;
    std::optional<TriangleTree> head_;
    Mat4 head_from_shoulder_{1};
};

/// The cheapest of some places for a plate, each let down on to the skin.
struct Resting {
    Mat4 shoulder_from_own{1};
    double cost = kInfinity;

    void consider(const Pauldron& plate, std::span<const PlateJudge> judges,
                  std::span<const Vec3> skin, const Mat4& start, double oddness) {
        if (oddness >= cost) {
            return;
        }
        const double lift = lift_over(plate, skin, glm::inverse(start));
        const Mat4 rested = start * translation_matrix({0, std::isfinite(lift) ? lift : 0, 0});
        double total = oddness;
        for (const PlateJudge& judge : judges) {
            total += judge.looseness(rested) / static_cast<double>(judges.size());
        }
        if (total < cost) {
            *this = {rested, total};
        }
    }
};

Mat4 seat_one_plate(const Pauldron& plate, const Wearer& wearer, const Shoulder& shoulder,
                    const Shoulder& other) {
    // Shoulders that are alike get one answer, so that their plates match.
    const bool are_alike = std::abs(shoulder.droop_degrees - other.droop_degrees) < 10 &&
                           std::abs(shoulder.radius / other.radius - 1) < 0.15;
    const Shoulder& twin = are_alike ? other : shoulder;
    const std::array judges{PlateJudge(plate, wearer, shoulder), PlateJudge(plate, wearer, twin)};
    std::vector<Vec3> skin = shoulder.points;
    skin.insert(skin.end(), twin.points.begin(), twin.points.end());
    const double radius = (shoulder.radius + twin.radius) / 2;
    const double usual_scale = kPlateWidth * 2 * radius / plate.box.size().z;
    // It lies between the line of the collarbone and that of the arm.
    const double usual_slope =
        14 + 0.2 * std::max(shoulder.droop_degrees + twin.droop_degrees, 0.0);
    Resting best;
    for (const double growth : {0.0, 0.1, -0.1, 0.2, 0.3}) {
        for (const double tilt : {0.0, -6.0, 6.0, -12.0, 12.0, -20.0, 20.0}) {
            for (const double slide : {0.0, 0.2, -0.2, 0.4, 0.6, 0.8, 1.1}) {
                const Mat4 start = rotation_matrix({0, 0, -1}, radians(usual_slope + tilt)) *
                                   translation_matrix({slide * radius, 0, 0}) *
                                   scale_matrix(Vec3(usual_scale * (1 + growth)));
                best.consider(plate, judges, skin, start,
                              4 * growth * growth + 0.1 * tilt * tilt / 400 + 0.25 * slide * slide);
            }
        }
    }
    return shoulder.world_from_own * best.shoulder_from_own;
}

Mat4 seat_both_plates(const Pauldron& pair, const Wearer& wearer, const Shoulder& right,
                      const Shoulder& left) {
    const PlateJudge judge(pair, wearer, left);
    const Mat4 left_from_right = glm::inverse(left.world_from_own) * right.world_from_own;
    std::vector<Vec3> skin = left.points;
    for (const Vec3& point : right.points) {
        skin.push_back(transform_point(left_from_right, point));
    }
    const Vec3 between = Vec3(left_from_right[3]) / 2.0;
    Resting best;
    for (int step = -5; step <= 15; ++step) {
        const double slide = 0.1 * step;
        if (const double reach = glm::length(between) + slide * left.radius; reach > 0) {
            best.consider(pair, {&judge, 1}, skin,
                          translation_matrix(between) * scale_matrix(Vec3(reach / pair.reach)),
                          0.4 * slide * slide);
        }
    }
    return left.world_from_own * best.shoulder_from_own;
}

}  // namespace

Pauldron measure_pauldron(const Mesh& piece) {
    const LyingMesh lying = lay_down(piece);
    Pauldron plate{.is_pair = is_two_of_a_kind(lying)};
    const Mat4 turn = glm::inverse(
        outer_from_frame(plate.is_pair ? frame_of_pair(lying) : frame_of_plate(lying)));
    plate.own_from_piece =
        translation_matrix(-bounds(transformed(piece, turn).positions).centre()) * turn;
    const Mesh own = transformed(piece, plate.own_from_piece);
    plate.box = bounds(own.positions);
    const double width = plate.box.size().z;
    const TriangleTree tree(own.positions, own.triangles);
    std::vector<Vec3> tops;
    for (std::size_t at = 0; at < std::size_t{kHeightGrid} * kHeightGrid; ++at) {
        const double far = plate.box.longest_side();
        const std::vector<LineHit> hits =
            tree.line_hits(grid_point(plate.box, at, 0), {0, 1, 0}, -far, far);
        if (hits.empty()) {
            plate.heights.emplace_back(kInfinity);
            continue;
        }
        const auto [low, high] = std::ranges::minmax(hits, {}, &LineHit::along);
        const double sinking = std::min(0.6 * (high.along - low.along), kDeepestSinking * width);
        plate.heights.emplace_back(low.along + sinking - kPlateClearance * width, high.along);
        tops.push_back(grid_point(plate.box, at, low.along));
        plate.reach += std::abs(tops.back().x);
    }
    if (tops.size() >= 6) {
        plate.reach /= static_cast<double>(tops.size());
        std::vector<Vec3> ridge;
        plate.arch = -ridge_to_wings(tops, {0, 0, 1}, ridge).y / width;
    }
    return plate;
}

bool is_arched(const Pauldron& pauldron) {
    // The underside of a block is flat, and that of a ball or a tube bulges downward.
    return pauldron.arch > 0.06 &&
           pauldron.box.size().x < (pauldron.is_pair ? 6 : 2.5) * pauldron.box.size().z;
}

Mat4 seat_pauldron(const Pauldron& pauldron, const Wearer& wearer, int side) {
    const std::array<Shoulder, 2>& shoulders = wearer.shoulders.value();
    return (pauldron.is_pair
                ? seat_both_plates(pauldron, wearer, shoulders[0], shoulders[1])
                : seat_one_plate(pauldron, wearer, shoulders.at(side), shoulders.at(1 - side))) *
           pauldron.own_from_piece;
}

bool pauldron_sits_right(const Pauldron& pauldron, const Wearer& wearer, int side,
                         const Mat4& world_from_piece, const Mat4& seat) {
    const Shoulder& shoulder = wearer.shoulders.value().at(pauldron.is_pair ? 1 : side);
    const Mat4 shoulder_from_world = glm::inverse(shoulder.world_from_own);
    const Mat4 piece_from_own = glm::inverse(pauldron.own_from_piece);
    const Mat4 present = shoulder_from_world * world_from_piece * piece_from_own;
    const Mat4 wanted = shoulder_from_world * seat * piece_from_own;
    const double ratio = axis_scales(present).x / axis_scales(wanted).x;
    // A pair is the same turned end for end. There is much room for taste in the rest.
    const double turn = degrees_between(Vec3(present[0]), Vec3(wanted[0]));
    const double sunk = lift_over(pauldron, shoulder.points, glm::inverse(present));
    return (pauldron.is_pair ? std::min(turn, 180 - turn) < 5 : turn < 30) &&
           degrees_between(Vec3(present[1]), Vec3(wanted[1])) < 30 && ratio > 0.75 &&
           ratio < 1.35 &&
           glm::distance(Vec3(present[3]), Vec3(wanted[3])) < 0.7 * shoulder.radius &&
           sunk < 0.1 * pauldron.box.size().z;
}

}  // namespace haft::bake

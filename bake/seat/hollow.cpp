#include "bake/seat/hollow.h"

#include <algorithm>
#include <cmath>

#include "bake/seat/directions.h"

namespace haft::bake {
namespace {

constexpr int kRoomGrid = 7;
constexpr int kRoomRays = 48;
constexpr double kOneLayer = 1.3;  // Surfaces this far beyond the first belong to its wall.
constexpr double kWorstMismatch = 0.3;
constexpr double kFarAway = 1e9;

/// Where the room is largest and best enclosed. Room alone would lead out through an opening.
Vec3 middle_of_room(const Hollow& hollow) {
    const std::vector<Vec3> rays = spread_directions(kRoomRays);
    const auto clearance = [&](const Vec3& point) {
        return std::sqrt(hollow.tree.nearest(point).squared_distance);
    };
    const Box box = bounds(hollow.mesh.positions);
    Vec3 best = box.centre();
    double most = 0;
    const auto consider = [&](const Vec3& point) {
        const double room = clearance(point);
        double score = room;
        double enclosed = 1;
        for (std::size_t at = 0; at < rays.size() && score > most; ++at) {
            enclosed -= hollow.blocks(point, rays[at]) ? 0 : 1.0 / kRoomRays;
            score = room * enclosed * enclosed * enclosed;
        }
        if (score > most) {
            most = score;
            best = point;
        }
    };
    consider(box.centre());
    for (int at = 0; at < kRoomGrid * kRoomGrid * kRoomGrid; ++at) {
        const glm::ivec3 cell(at % kRoomGrid, at / kRoomGrid % kRoomGrid,
                              at / kRoomGrid / kRoomGrid);
        consider(box.min + box.size() * (Vec3(cell) + 0.5) / static_cast<double>(kRoomGrid));
    }
    for (int round = 0; round < 10; ++round) {
        const double step = box.longest_side() / kRoomGrid / 2 * std::pow(0.7, round);
        for (const Vec3& direction : spread_directions(14)) {
            consider(best + direction * step);
        }
    }
    return best;
}

/// The rays that measure enclosure are too few to keep the middle midway between the walls.
Vec3 midway_between_walls(const Hollow& hollow, Vec3 middle) {
    const double room = std::sqrt(hollow.tree.nearest(middle).squared_distance);
    const double reach = 2 * room;
    // In a cone, midway leads on up to the tip.
    const auto move_by = [&](const Vec3& shift) {
        if (std::sqrt(hollow.tree.nearest(middle + shift).squared_distance) > 0.85 * room) {
            middle += shift;
        }
    };
    const std::vector<Vec3> rays = spread_directions(2 * kRoomRays);
    const auto way_to_midway = [&](const Vec3& ray) {
        double ahead = kInfinity;
        double behind = kInfinity;
        for (const LineHit& hit : hollow.tree.line_hits(middle, ray, -reach, reach)) {
            double& nearest = hit.along > 0 ? ahead : behind;
            nearest = std::min(nearest, std::abs(hit.along));
        }
        return ahead + behind < kInfinity ? ray * (ahead - behind) / 2.0 : Vec3(0);
    };
    for (int round = 0; round < 6; ++round) {
        Vec3 shift(0);
        for (const Vec3& ray : rays) {
            shift += way_to_midway(ray);
        }
        move_by(shift * (3 / static_cast<double>(rays.size())));
    }
    // This puts it exactly on a mirror plane that is square to the model's axes.
    for (const int axis : {1, 2, 0}) {
        move_by(way_to_midway(Mat3(1)[axis]));
    }
    return middle;
}

Wall wall_toward(const Hollow& hollow, const Vec3& direction) {
    std::vector<LineHit> hits = hollow.tree.line_hits(hollow.middle, direction, 0, kFarAway);
    if (hits.empty()) {
        return {};
    }
    std::ranges::stable_sort(hits, {}, &LineHit::along);
    const Vec3 normal =
        area_normal(hollow.mesh.positions, hollow.mesh.triangles[hits[0].point.triangle]);
    Wall wall{hits[0].along, hits[0].along, hits.back().along,
              glm::normalize(glm::dot(normal, direction) < 0 ? -normal : normal)};
    for (const LineHit& hit : hits) {
        wall.outer = hit.along < kOneLayer * wall.inner ? hit.along : wall.outer;
    }
    return wall;
}

}  // namespace

Hollow::Hollow(Mesh surface) : mesh(std::move(surface)), tree(mesh.positions, mesh.triangles) {
    middle = midway_between_walls(*this, middle_of_room(*this));
    radius = std::sqrt(tree.nearest(middle).squared_distance);
    for (const DirectionCell& cell : direction_cells()) {
        walls.push_back(wall_toward(*this, cell.direction));
        open_share += walls.back().is_open() ? cell.share : 0;
    }
}

bool Hollow::is_solid() const {
    return open_share < 0.015;
}

bool Hollow::could_hold_a_head() const {
    Vec3 opening(0);
    for (std::size_t at = 0; at < walls.size(); ++at) {
        const DirectionCell& cell = direction_cells()[at];
        opening += walls[at].is_open() ? cell.direction * cell.share : Vec3(0);
    }
    // A tube opens both ways, so its openings cancel.
    return !is_solid() && open_share < 0.55 && glm::length(opening) > 0.35 * open_share &&
           radius > 0.12 * bounds(mesh.positions).longest_side();
}

double Hollow::uprightness(const Vec3& up) const {
    // The heights of three caps of the sphere: round the neck, round the jaw and over the skull.
    constexpr double kNeck = 0.09;
    constexpr double kJaw = 0.5;
    constexpr double kSkull = 0.58;
    const std::vector<DirectionCell>& cells = direction_cells();
    double score = 0;
    for (std::size_t at = 0; at < walls.size(); ++at) {
        if (walls[at].is_open()) {
            const double height = glm::dot(cells[at].direction, up);
            score += 2 * cells[at].share *
                     ((height < kNeck - 1 ? 1 / kNeck : 0) + (height < kJaw - 1 ? 0.5 / kJaw : 0) -
                      (height > 1 - kSkull ? 2 / kSkull : 0));
        }
    }
    return score;
}

Vec3 Hollow::front(const Vec3& up) const {
    const std::vector<DirectionCell>& cells = direction_cells();
    Vec3 sum(0);
    double total = 1e-4;
    for (std::size_t at = 0; at < walls.size(); ++at) {
        const double height = glm::dot(cells[at].direction, up);
        if (walls[at].is_open() && height < 0.5) {
            // An eye slit must outweigh the far larger gap under the nape.
            const double weight = cells[at].share * std::exp(5 * std::min(height, 0.1));
            sum += (cells[at].direction - up * height) * weight;
            total += weight;
        }
    }
    return sum / total;
}

double Hollow::asymmetry(const Vec3& normal) const {
    constexpr std::size_t kStride = 5;  // Shares no factor with a row's length.
    const std::vector<DirectionCell>& cells = direction_cells();
    double sum = 0;
    for (std::size_t at = 0; at < walls.size(); at += kStride) {
        const double own = walls[at].inner;
        const double other = walls[cell_toward(glm::reflect(cells[at].direction, normal))].inner;
        if (own != other) {
            sum += cells[at].share *
                   std::min(1 - std::min(own, other) / std::max(own, other), kWorstMismatch);
        }
    }
    return sum * kStride;
}

bool Hollow::blocks(const Vec3& from, const Vec3& direction) const {
    return !tree.line_hits(from, direction, 0, kFarAway).empty();
}

}  // namespace haft::bake

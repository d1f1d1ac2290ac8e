// Shields and books: broad things with z through them.

#include <cmath>
#include <utility>

#include "bake/guess/grasp.h"

namespace haft::bake {
namespace {

constexpr int kPlateGrid = 48;
constexpr double kStrapGap = 0.03;  // Of the length. Less air than this takes no hand.

/// What a line through a plate meets.
struct PlateProbe {
    Vec2 place{0};    ///< From -1 to 1 across the plate's box.
    double back = 0;  ///< The z of the board's faces.
    double front = 0;
    std::optional<Box> strap;  ///< What stands clear of the board.
};

std::vector<PlateProbe> probe_plate(const LyingMesh& plate) {
    const double start = plate.box.min.z - plate.length();
    std::vector<PlateProbe> probes;
    std::vector<double> middles;
    for (int cell = 0; cell < kPlateGrid * kPlateGrid; ++cell) {
        const int row = cell / kPlateGrid;
        const Vec2 place =
            (Vec2(cell % kPlateGrid, row) + Vec2(0.47, 0.53)) * (2.0 / kPlateGrid) - 1.0;
        const Vec2 at = Vec2(plate.box.centre()) + place * Vec2(plate.box.size()) / 2.0;
        const std::vector<SurfaceHit> hits = plate.hits({at, start}, {0, 0, 1});
        if (hits.empty()) {
            continue;
        }
        PlateProbe probe{place, start + hits.front().along, start + hits.back().along};
        int depth = 0;
        for (std::size_t hit = 0; hit + 1 < hits.size() && !probe.strap; ++hit) {
            depth += hits[hit].enters ? 1 : -1;
            // A boss with no back has no air under it.
            if (depth <= 0 && hits[hit + 1].enters &&
                hits[hit + 1].along - hits[hit].along > kStrapGap * plate.length()) {
                probe.strap = Box{{at, start + hits[hit].along}, {at, start + hits[hit + 1].along}};
            }
        }
        middles.push_back((probe.back + probe.front) / 2);
        probes.push_back(probe);
    }
    // So far a strap is the air under it. The strap is on whichever side of that is not the board.
    const double board = quantile(middles, 0.5);
    for (PlateProbe& probe : probes) {
        if (probe.strap) {
            Box& strap = *probe.strap;
            const Box air = strap;
            if (board - probe.back > probe.front - board) {
                strap.min.z = std::exchange(probe.back, air.max.z);
                strap.max.z = air.min.z;
            } else {
                strap.max.z = std::exchange(probe.front, air.min.z);
                strap.min.z = air.max.z;
            }
        }
    }
    // A rolled rim has air under it too.
    for (PlateProbe& probe : probes) {
        if (glm::length(probe.place) > 0.7) {
            probe.strap.reset();
        }
    }
    return probes;
}

/// The median of a measure of the probes in a ring.
double around_plate(const std::vector<PlateProbe>& probes, double PlateProbe::*measure, double from,
                    double to) {
    std::vector<double> values;
    for (const PlateProbe& probe : probes) {
        if (glm::length(probe.place) >= from && glm::length(probe.place) < to) {
            values.push_back(probe.*measure);
        }
    }
    return quantile(std::move(values), 0.5);
}

/// Positive where a shield's face is at +z: away from its straps, or on the outside of its curve.
double face_side(const LyingMesh& plate, const std::vector<PlateProbe>& probes) {
    double straps = 0;
    for (const PlateProbe& probe : probes) {
        if (probe.strap) {
            straps += probe.strap->min.z < probe.back ? 1 : -1;
        }
    }
    if (std::abs(straps) >= 8) {
        return straps;
    }
    // A shield may curve one way only, so its rim is taken at its two extremes.
    std::vector<double> rim;
    for (const PlateProbe& probe : probes) {
        if (glm::length(probe.place) > 0.8) {
            rim.push_back((probe.back + probe.front) / 2);
        }
    }
    double bulge = -(quantile(rim, 0.05) + quantile(rim, 0.95));
    for (const auto face : {&PlateProbe::back, &PlateProbe::front}) {
        const double field = around_plate(probes, face, 0.35, 0.6);
        bulge += field + (around_plate(probes, face, 0, 0.15) - field) / 4;  // Its boss counts too.
    }
    return bulge / plate.length() + 0.01 * plate.from_file({0.1, 0.1, 1}).z;
}

/// The way that a shield stands: on its point, or else as it does in its file.
Vec3 top_of_plate(const LyingMesh& plate) {
    const Vec2 asymmetry(plate.asymmetry(0), plate.asymmetry(1));
    const int axis = asymmetry.x > asymmetry.y ? 0 : 1;
    const double weight = (plate.centroid() - plate.box.centre())[axis] / plate.length();
    if (asymmetry[axis] > 2 * asymmetry[1 - axis] && std::abs(weight) > 0.02) {
        return Mat3(1)[axis] * (weight < 0 ? -1.0 : 1.0);
    }
    const Vec3 up = plate.file_up();
    const int upright = std::abs(up.y) > 0.99 ? 1 : 0;
    return Mat3(1)[upright] * (up[upright] < -0.5 ? -1.0 : 1.0);
}

/// Whether the straps run along y rather than x.
bool straps_lie_across(const std::vector<PlateProbe>& probes) {
    int balance = 0;
    for (const PlateProbe& one : probes) {
        for (std::size_t other = 0; one.strap && other < probes.size(); ++other) {
            if (const Vec2 apart = glm::abs(probes[other].place - one.place);
                probes[other].strap && glm::length(apart) < 0.3) {
                balance += apart.y > 2 * apart.x ? 1 : (apart.x > 2 * apart.y ? -1 : 0);
            }
        }
    }
    return balance > 0;
}

/// A shield lies on the back of the left hand, which is the socket's +z.
Grasp grasp_of_shield(const LyingMesh& lying, const std::vector<PlateProbe>& first_probes) {
    const Vec3 face(0, 0, face_side(lying, first_probes) < 0 ? -1 : 1);
    const Vec3 top = top_of_plate(lying);
    LyingMesh plate = lying.turned(top, glm::cross(face, top));
    std::vector<PlateProbe> probes = probe_plate(plate);
    if (straps_lie_across(probes)) {
        plate = plate.turned({0, -1, 0}, {1, 0, 0});
        probes = probe_plate(plate);
    }
    // Of two straps, the hand takes the one ahead, and the forearm goes through the other.
    std::erase_if(probes, [](const PlateProbe& probe) {
        return probe.strap && probe.strap->min.z >= probe.back;
    });
    double foremost = -kInfinity;
    for (const PlateProbe& probe : probes) {
        foremost = std::max(foremost, probe.strap ? probe.place.y : -kInfinity);
    }
    Box strap;
    Box bar;
    for (const PlateProbe& probe : probes) {
        if (probe.strap && probe.place.y > foremost - 0.25) {
            strap.add(probe.strap->min);
            bar = probe.strap->min.z < bar.min.z ? *probe.strap : bar;
        }
    }
    const double board = around_plate(probes, &PlateProbe::back, 0, 0.55);
    const bool has_strap = !strap.empty() && strap.size().x > 0.06 * plate.length();
    // A strap may be a solid block, which the hand is not lost in.
    const Vec3 origin =
        has_strap ? Vec3(Vec2(strap.centre()), bar.centre().z)
                  : Vec3(Vec2(plate.centroid()), around_plate(probes, &PlateProbe::back, 0, 0.12));
    Grasp grasp(ItemKind::kShield, plate, {.origin = origin});
    grasp.board = board - origin.z;
    if (has_strap) {
        const double half = strap.size().x / 2;
        grasp.handle =
            Cylinder{{-half, 0, 0}, {half, 0, 0}, std::max(strap.size().y, bar.size().z)};
        grasp.parts.push_back({"strap", 2, -kInfinity, 0.8 * *grasp.board});
    }
    grasp.parts.push_back({"board"});
    return grasp;
}

/// A book is pinched at the middle of a long edge: the spine, or the foot of an open one.
Grasp grasp_of_book(const LyingMesh& plate, const std::vector<PlateProbe>& probes) {
    const double y = plate.file_up().y < -0.5 ? -1 : 1;
    const double z = (around_plate(probes, &PlateProbe::back, 0, 0.3) +
                      around_plate(probes, &PlateProbe::front, 0, 0.3)) /
                     2;
    const Vec3 middle = plate.centroid();
    Grasp grasp(ItemKind::kBook, plate,
                {{1, 0, 0}, {0, y, 0}, {middle.x, middle.y - y * 0.42 * plate.box.size().y, z}});
    grasp.parts = {{"cover"}};
    return grasp;
}

}  // namespace

std::optional<Grasp> as_shield_or_book(const LyingMesh& lying, ItemKind hint) {
    const bool named = hint == ItemKind::kShield || hint == ItemKind::kBook;
    const Vec3 size = lying.box.size();
    const double coverage = lying.coverage();
    if (size.y < (named ? 0.25 : 0.38) * size.x || size.z > (named ? 0.9 : 0.6) * size.y ||
        coverage < (named ? 0.4 : 0.6)) {
        return std::nullopt;
    }
    // A broad axe covers much of its box too, but has a haft at one end.
    const auto width = [&](double from, double to) {
        return box_between(lying.slices, from, to).size().y;
    };
    if (!named && std::min(width(0, 0.25), width(0.75, 1)) < 0.3 * size.y) {
        return std::nullopt;
    }
    const std::vector<PlateProbe> probes = probe_plate(lying);
    const auto straps = std::ranges::count_if(
        probes, [](const PlateProbe& probe) { return probe.strap.has_value(); });
    // Loose pages stand clear over more of a book than any strap does.
    const bool has_strap = straps >= 5 && straps < std::ssize(probes) / 6;
    const bool is_book =
        named ? hint == ItemKind::kBook && coverage > 0.7 : coverage > 0.96 && !has_strap;
    return is_book ? grasp_of_book(lying, probes) : grasp_of_shield(lying, probes);
}

}  // namespace haft::bake

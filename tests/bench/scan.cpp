#include "tests/bench/scan.h"

#include <cmath>
#include <numbers>
#include <random>

namespace haft::bench {
namespace {

constexpr double kScannerNoise = 0.1 * kMillimetre;

// From -1 to 1, with crests a few times 1 / `frequency` apart.
double club_ripple(const Vec3& point, double frequency) {
    const Vec3 at = point * frequency;
    return std::sin(at.x + 1.7 * std::sin(at.y)) * std::sin(1.3 * at.y + 1.1 * std::sin(at.z)) *
           std::cos(0.8 * at.z + std::sin(0.7 * at.x));
}

// `along` runs from 0 at the butt to 1 at the head.
Vec3 club_point(double along, double angle, double noise) {
    const Vec3 axis(along, 0.02 * std::sin(5 * along), 0.012 * std::sin(9 * along));
    const Vec3 outward(0, std::cos(angle), std::sin(angle));
    const double rounding = std::sqrt(1 - std::pow(2 * along - 1, 16));
    const double radius = 0.025 + 0.06 * along * along;
    const Vec3 smooth = axis + outward * radius;
    const double relief = 0.3 * club_ripple(smooth, 35) + 0.08 * club_ripple(smooth, 130) +
                          0.02 * club_ripple(smooth, 500);
    return axis + outward * rounding * (radius * (1 + relief) + noise);
}

}  // namespace

Mesh scanned_club(std::uint32_t rings, std::uint32_t sides) {
    // The standard fixes this engine's numbers, but not those of its distributions.
    std::minstd_rand engine(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same club every run.
    const auto jitter = [&engine] {
        return 2 * static_cast<double>(engine()) / std::minstd_rand::max() - 1;
    };
    Mesh mesh;
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t side = 0; side < sides; ++side) {
            const double along = (ring + 1 + 0.3 * jitter()) / (rings + 1);
            const double angle = 2 * std::numbers::pi * (side + 0.3 * jitter()) / sides;
            mesh.positions.push_back(club_point(along, angle, kScannerNoise * jitter()));
        }
    }
    const std::uint32_t butt = rings * sides;
    mesh.positions.push_back(club_point(0, 0, 0));
    mesh.positions.push_back(club_point(1, 0, 0));
    for (const Vec3& point : mesh.positions) {
        const double shade = 1 + 0.4 * club_ripple(point, 90) + 0.05 * jitter();
        mesh.colors.emplace_back(Vec3(0.3, 0.17, 0.08) * shade, 1);
    }
    for (std::uint32_t side = 0; side < sides; ++side) {
        const std::uint32_t next = (side + 1) % sides;
        mesh.triangles.push_back({butt, next, side});
        mesh.triangles.push_back({butt + 1, butt - sides + side, butt - sides + next});
    }
    for (std::uint32_t at = 0; at + sides < butt; ++at) {
        const std::uint32_t next = at - at % sides + (at + 1) % sides;
        mesh.triangles.push_back({at, next, next + sides});
        mesh.triangles.push_back({at, next + sides, at + sides});
    }
    return mesh;
}

}  // namespace haft::bench

#include "geometry/math/noise.h"

#include <cmath>

namespace haft {
namespace {

/// Where a point lies along one axis of its cell.
struct NoiseAxis {
    std::int64_t cell;
    double within;
    double far_weight;  ///< Of the cell's far side. Quintic, so that the gradient is smooth too.
    double weight_rate;
};

inline NoiseAxis noise_axis(double position) {
    // Before SSE4.1, std::floor is a call.
    const double kept = std::min(1e15, std::max(-1e15, position));
    auto cell = static_cast<std::int64_t>(kept);
    cell -= static_cast<double>(cell) > kept ? 1 : 0;
    const double t = kept - static_cast<double>(cell);
    return {cell, t, t * t * t * (t * (t * 6 - 15) + 10), 30 * t * t * (1 - t) * (1 - t)};
}

/// A value and its gradient as plain numbers, which the compiler keeps in registers.
struct NoiseSample {
    double value;
    double x;
    double y;
    double z;
};

inline NoiseSample noise_corner(std::uint32_t bits, double x, double y, double z) {
    constexpr double kStep = 2.0 / 1023;
    const double rise_x = (bits & 1023U) * kStep - 1;
    const double rise_y = ((bits >> 10U) & 1023U) * kStep - 1;
    const double rise_z = ((bits >> 20U) & 1023U) * kStep - 1;
    return {rise_x * x + rise_y * y + rise_z * z, rise_x, rise_y, rise_z};
}

inline NoiseSample noise_between(const NoiseSample& from, const NoiseSample& to,
                                 const NoiseAxis& axis, double NoiseSample::*along) {
    const double weight = axis.far_weight;
    NoiseSample blend{from.value + (to.value - from.value) * weight,
                      from.x + (to.x - from.x) * weight, from.y + (to.y - from.y) * weight,
                      from.z + (to.z - from.z) * weight};
    blend.*along += (to.value - from.value) * axis.weight_rate;
    return blend;
}

}  // namespace

Sloped gradient_noise(const Vec3& point, const Vec3& cell_size, std::uint32_t seed) {
    // The noise is 0 at every corner of the grid, which must not be an item's plane of symmetry.
    const NoiseAxis x = noise_axis(point.x / cell_size.x + 0.37);
    const NoiseAxis y = noise_axis(point.y / cell_size.y + 0.61);
    const NoiseAxis z = noise_axis(point.z / cell_size.z + 0.43);
    const auto edge = [&](int up, int out) {
        const auto corner = [&](int right) {
            return noise_corner(cell_hash(x.cell + right, y.cell + up, z.cell + out, seed),
                                x.within - right, y.within - up, z.within - out);
        };
        return noise_between(corner(0), corner(1), x, &NoiseSample::x);
    };
    const NoiseSample whole = noise_between(
        noise_between(edge(0, 0), edge(1, 0), y, &NoiseSample::y),
        noise_between(edge(0, 1), edge(1, 1), y, &NoiseSample::y), z, &NoiseSample::z);
    return {whole.value, Vec3(whole.x, whole.y, whole.z) / cell_size};
}

Sloped gradient_noise(const Vec3& point, double cell_size, std::uint32_t seed) {
    return gradient_noise(point, Vec3(cell_size), seed);
}

}  // namespace haft

#pragma once

// Four numbers at once, on the compiler's own vector types. Every processor that haft runs on has
// these, and nothing here is approximate, so all of them round alike.

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "geometry/math/math.h"

namespace haft::simd {

constexpr int kWidth = 4;

using Float4 [[gnu::vector_size(16)]] = float;
using Int4 [[gnu::vector_size(16)]] = std::int32_t;  ///< A comparison gives -1 or 0 in each lane.

[[nodiscard]] inline Float4 splat(float value) {
    return Float4{value, value, value, value};
}

[[nodiscard]] inline Int4 splat(std::int32_t value) {
    return Int4{value, value, value, value};
}

[[nodiscard]] inline Float4 load(const float* values) {
    Float4 lanes;
    std::memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

inline void store(float* values, Float4 lanes) {
    std::memcpy(values, &lanes, sizeof lanes);
}

[[nodiscard]] inline Int4 truncated(Float4 value) {
    return __builtin_convertvector(value, Int4);
}

[[nodiscard]] inline Float4 as_floats(Int4 value) {
    return __builtin_convertvector(value, Float4);
}

[[nodiscard]] inline Int4 select(Int4 mask, Int4 yes, Int4 no) {
    return (mask & yes) | (~mask & no);
}

[[nodiscard]] inline Float4 select(Int4 mask, Float4 yes, Float4 no) {
    return reinterpret_cast<Float4>(
        select(mask, reinterpret_cast<Int4>(yes), reinterpret_cast<Int4>(no)));
}

// `min` and `max` give their second operand where either is NaN. `bits` has one for each lane.
#ifdef __SSE2__
// NOLINTBEGIN(portability-simd-intrinsics): the portable forms follow.
[[nodiscard]] inline Float4 min(Float4 a, Float4 b) {
    return _mm_min_ps(a, b);
}
[[nodiscard]] inline Float4 max(Float4 a, Float4 b) {
    return _mm_max_ps(a, b);
}
[[nodiscard]] inline Float4 sqrt(Float4 value) {
    return _mm_sqrt_ps(value);
}
[[nodiscard]] inline int bits(Int4 mask) {
    return _mm_movemask_ps(reinterpret_cast<Float4>(mask));
}
// NOLINTEND(portability-simd-intrinsics)
#else
[[nodiscard]] inline Float4 min(Float4 a, Float4 b) {
    return select(a < b, a, b);
}
[[nodiscard]] inline Float4 max(Float4 a, Float4 b) {
    return select(a > b, a, b);
}
[[nodiscard]] inline Float4 sqrt(Float4 value) {
    return Float4{std::sqrt(value[0]), std::sqrt(value[1]), std::sqrt(value[2]),
                  std::sqrt(value[3])};
}
[[nodiscard]] inline int bits(Int4 mask) {
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
}
#endif

[[nodiscard]] inline bool any(Int4 mask) {
    return bits(mask) != 0;
}

/// NaN gives 0, here and in `saturate`.
[[nodiscard]] inline Float4 positive(Float4 value) {
    return max(value, Float4{});
}

[[nodiscard]] inline Float4 saturate(Float4 value) {
    return min(positive(value), splat(1.0F));
}

[[nodiscard]] inline float least(Float4 value) {
    value = min(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
    return min(value, __builtin_shufflevector(value, value, 1, 0, 3, 2))[0];
}

[[nodiscard]] inline float sum(Float4 value) {
    value += __builtin_shufflevector(value, value, 2, 3, 0, 1);
    return value[0] + value[1];
}

/// Four vectors or colours, by component.
struct Vec3x4 {
    Float4 x;
    Float4 y;
    Float4 z;
};

[[nodiscard]] inline Vec3x4 splat(const glm::vec3& value) {
    return {splat(value.x), splat(value.y), splat(value.z)};
}

[[nodiscard]] inline Vec3x4 operator+(const Vec3x4& a, const Vec3x4& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

[[nodiscard]] inline Vec3x4 operator+(const Vec3x4& a, Float4 b) {
    return {a.x + b, a.y + b, a.z + b};
}

[[nodiscard]] inline Vec3x4 operator-(const Vec3x4& a, const Vec3x4& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

[[nodiscard]] inline Vec3x4 operator*(const Vec3x4& a, const Vec3x4& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

[[nodiscard]] inline Vec3x4 operator*(const Vec3x4& a, Float4 b) {
    return {a.x * b, a.y * b, a.z * b};
}

[[nodiscard]] inline Float4 dot(const Vec3x4& a, const Vec3x4& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

[[nodiscard]] inline Vec3x4 cross(const Vec3x4& a, const Vec3x4& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

[[nodiscard]] inline Vec3x4 mix(const Vec3x4& from, const Vec3x4& to, Float4 fraction) {
    return from + (to - from) * fraction;
}

/// A vector of no length stays so.
[[nodiscard]] inline Vec3x4 normalize(const Vec3x4& vector) {
    return vector * (1.0F / sqrt(dot(vector, vector) + 1e-30F));
}

}  // namespace haft::simd

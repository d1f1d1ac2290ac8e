#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "geometry/math/simd.h"

namespace haft {

using Vec3f = glm::vec3;

constexpr float kFarthest = -std::numeric_limits<float>::max();

/// The nearest face at each of a pixel's four samples.
struct PixelSamples {
    /// Toward the eye, in pixels.
    simd::Float4 depths{kFarthest, kFarthest, kFarthest, kFarthest};
    simd::Int4 faces{kNone, kNone, kNone, kNone};
};

/// The pixels of a row from `left` up to `right`. There are none where `right` is not greater.
struct PixelSpan {
    int left = std::numeric_limits<int>::max();
    int right = 0;

    void add(const PixelSpan& other) {
        left = std::min(left, other.left);
        right = std::max(right, other.right);
    }
};

/// The samples of some rows of a picture.
class SampleBand {
public:
    /// A face's opacity, from 0 to 1, at four points of the picture.
    using Coverage = std::function<simd::Float4(simd::Float4 x, simd::Float4 y)>;

    SampleBand(int width, int rows);

    /// Forgets every face, and moves to the rows from `top` down.
    void restart(int top);

    /// `corners` are finite, in pixels. Triangles that share an edge leave no gap and no
    /// overlap. Faces numbered below `covers_below` are drawn over whatever their depth.
    void draw(const std::array<Vec3f, 3>& corners, std::int32_t face,
              std::int32_t covers_below = kNone);

    /// The same for a face with holes, which takes its `coverage` of a pixel's samples.
    void draw_partly(const std::array<Vec3f, 3>& corners, std::int32_t face,
                     const Coverage& coverage);

    /// Notes how far what has been drawn so far hides things, for `hides`.
    void survey();

    /// True only where all of the triangle lies behind what was surveyed.
    [[nodiscard]] bool hides(const std::array<Vec3f, 3>& corners) const;

    [[nodiscard]] const PixelSamples* row(int y) const {
        return &pixels_[static_cast<std::size_t>(y - top_) * width_];
    }

    /// No pixel of the row outside this holds a face.
    [[nodiscard]] const PixelSpan& drawn(int y) const { return drawn_[y - top_]; }

private:
    template <class Takes>
    void fill(const std::array<Vec3f, 3>& corners, std::int32_t face, const Takes& takes);

    int width_ = 0;
    int top_ = 0;
    std::vector<PixelSpan> drawn_;  // By row.
    std::vector<PixelSamples> pixels_;
    std::vector<float> farthest_;  // By square tile: the least depth of its samples.
};

}  // namespace haft

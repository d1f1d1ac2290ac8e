#include "geometry/render/samples.h"

#include <algorithm>

namespace haft {
namespace {

// A pixel has one sample in each of four rows: a rotated grid, which gives a nearly level or
// upright edge four steps where a square grid gives two.
constexpr simd::Float4 kSampleColumns{0.375F, 0.875F, 0.125F, 0.625F};
constexpr simd::Float4 kSampleRows{0.125F, 0.375F, 0.625F, 0.875F};

constexpr int kWidestNarrowFace = 8;  // In pixels.
constexpr int kDepthTile = 4;         // Pixels on a side.

// Rounds down, between two bounds that are not negative.
int whole_within(float value, int least, int most) {
    return static_cast<int>(
        std::min(static_cast<float>(most), std::max(static_cast<float>(least), value)));
}

}  // namespace

SampleBand::SampleBand(int width, int rows)
    : width_(width), drawn_(rows), pixels_(static_cast<std::size_t>(width) * rows) {}

void SampleBand::restart(int top) {
    top_ = top;
    PixelSamples* pixels = pixels_.data();
    for (PixelSpan& span : drawn_) {
        for (int x = span.left; x < span.right; ++x) {
            pixels[x] = {};
        }
        span = {};
        pixels += width_;
    }
}

void SampleBand::survey() {
    const int columns = (width_ + kDepthTile - 1) / kDepthTile;
    const int rows = static_cast<int>(drawn_.size());
    farthest_.assign(static_cast<std::size_t>(columns) * ((rows + kDepthTile - 1) / kDepthTile),
                     kFarthest);
    for (int line = 0; line + kDepthTile <= rows; line += kDepthTile) {
        const PixelSpan span = drawn_[line];
        for (int tile = span.left / kDepthTile; tile < span.right / kDepthTile; ++tile) {
            const PixelSamples* pixels = &pixels_[line * width_ + tile * kDepthTile];
            simd::Float4 least = pixels->depths;
            for (int y = 0; y < kDepthTile; ++y, pixels += width_) {
                least = simd::min(least, simd::min(simd::min(pixels[0].depths, pixels[1].depths),
                                                   simd::min(pixels[2].depths, pixels[3].depths)));
            }
            farthest_[line / kDepthTile * columns + tile] = simd::least(least);
        }
    }
}

bool SampleBand::hides(const std::array<Vec3f, 3>& corners) const {
    const Vec3f least = glm::min(corners[0], glm::min(corners[1], corners[2]));
    const Vec3f most = glm::max(corners[0], glm::max(corners[1], corners[2]));
    const auto column_at = [&](float x) { return whole_within(x, 0, width_ - 1) / kDepthTile; };
    const auto row_at = [&](float y) {
        return (whole_within(y, top_, top_ + static_cast<int>(drawn_.size()) - 1) - top_) /
               kDepthTile;
    };
    const int columns = (width_ + kDepthTile - 1) / kDepthTile;
    const int left = column_at(least.x);
    const int right = column_at(most.x);
    for (int line = row_at(least.y), last = row_at(most.y); line <= last; ++line) {
        for (int column = left; column <= right; ++column) {
            if (farthest_[line * columns + column] <= most.z) {
                return false;
            }
        }
    }
    return true;
}

template <class Takes>
void SampleBand::fill(const std::array<Vec3f, 3>& corners, std::int32_t face, const Takes& takes) {
    using simd::Float4;
    // Each corner's place from the top is counted, since a processor cannot predict a sort.
    const int second_above_first = corners[1].y < corners[0].y ? 1 : 0;
    const int third_above_first = corners[2].y < corners[0].y ? 1 : 0;
    const int third_above_second = corners[2].y < corners[1].y ? 1 : 0;
    std::array<const Vec3f*, 3> ordered{};
    ordered[second_above_first + third_above_first] = corners.data();
    ordered[1 - second_above_first + third_above_second] = &corners[1];
    ordered[2 - third_above_first - third_above_second] = &corners[2];
    const Vec3f high = *ordered[0];
    const Vec3f middle = *ordered[1];
    const Vec3f low = *ordered[2];
    const Vec3f normal = glm::cross(middle - high, low - high);
    if (normal.z == 0) {
        return;
    }
    const float slope_x = -normal.x / normal.z;
    const float slope_y = -normal.y / normal.z;
    // Each edge is followed from its upper end, so both of its triangles round it alike.
    const float long_lean = (low.x - high.x) / (low.y - high.y);
    const float upper_lean = (middle.x - high.x) / (middle.y - high.y);
    const float lower_lean = (low.x - middle.x) / (low.y - middle.y);
    const int top = top_;
    const int width = width_;
    const int bottom = top + static_cast<int>(drawn_.size());
    const int end = whole_within(low.y + 0.875F, top, bottom);
    // For a narrow triangle, finding each row's own ends costs more than it saves.
    const PixelSpan box{whole_within(std::min(high.x, std::min(middle.x, low.x)), 0, width),
                        whole_within(std::max(high.x, std::max(middle.x, low.x)) + 1, 0, width)};
    const bool narrow = box.right - box.left <= kWidestNarrowFace;
    for (int line = whole_within(high.y, top, bottom); line < end; ++line) {
        const Float4 y = static_cast<float>(line) + kSampleRows;
        const Float4 one = high.x + (y - high.y) * long_lean;
        const Float4 other = simd::select(y < middle.y, high.x + (y - high.y) * upper_lean,
                                          middle.x + (y - middle.y) * lower_lean);
        const simd::Int4 crosses = (y >= high.y) & (y < low.y);
        const Float4 left = simd::select(crosses, simd::min(one, other), simd::splat(-kFarthest));
        const Float4 right = simd::select(crosses, simd::max(one, other), Float4{});
        const PixelSpan span =
            narrow ? box
                   : PixelSpan{whole_within(simd::least(left), 0, width),
                               whole_within(0.875F - simd::least(-right), 0, width)};
        drawn_[line - top].add(span);

        PixelSamples* const pixels = &pixels_[static_cast<std::size_t>(line - top) * width];
        const Float4 depth_at_high = high.z + (y - high.y) * slope_y;
        Float4 x = static_cast<float>(span.left) + kSampleColumns;
        for (int column = span.left; column < span.right; ++column, x += 1.0F) {
            PixelSamples& pixel = pixels[column];
            const Float4 depths = depth_at_high + (x - high.x) * slope_x;
            const simd::Int4 taken = takes(pixel, (x >= left) & (x < right), depths, x, y);
            pixel = {simd::select(taken, depths, pixel.depths),
                     simd::select(taken, simd::splat(face), pixel.faces)};
        }
    }
}

void SampleBand::draw(const std::array<Vec3f, 3>& corners, std::int32_t face,
                      std::int32_t covers_below) {
    fill(corners, face,
         [covers_below](const PixelSamples& pixel, simd::Int4 inside, simd::Float4 depths,
                        simd::Float4 /*x*/, simd::Float4 /*y*/) {
             return inside & ((depths > pixel.depths) | (pixel.faces < covers_below));
         });
}

void SampleBand::draw_partly(const std::array<Vec3f, 3>& corners, std::int32_t face,
                             const Coverage& coverage) {
    fill(corners, face,
         [&](const PixelSamples& pixel, simd::Int4 inside, simd::Float4 depths, simd::Float4 x,
             simd::Float4 y) {
             const simd::Int4 nearer = inside & (depths > pixel.depths);
             // A pixel's samples lie evenly down it, so their heights serve as even thresholds.
             return simd::any(nearer) ? nearer & (coverage(x, y) > kSampleRows) : nearer;
         });
}

}  // namespace haft

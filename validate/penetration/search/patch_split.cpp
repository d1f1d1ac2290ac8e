#include "validate/penetration/search/patch_split.h"

#include <algorithm>
#include <utility>

namespace haft::validate {
namespace {

constexpr float kLeastFractionCutOff = 0.05F;
constexpr int kMostCuts = 6;
constexpr float kScaleWorthASplit = 0.5F;
constexpr Patch kWholePatch{{{0, 0}, {1, 0}, {0, 1}}};

// A convex part of a triangle. Each corner is its weights on the triangle's.
struct WeightPolygon {
    std::array<Float3, 32> corners;
    std::size_t count = 0;
};

// Keeps the part where the interpolation of `values` is positive.
void keep_positive(const WeightPolygon& polygon, const Float3& values, WeightPolygon& kept) {
    kept.count = 0;
    Float3 from = polygon.corners[polygon.count - 1];
    float before = glm::dot(values, from);
    for (const Float3& to : std::span(polygon.corners).first(polygon.count)) {
        const float after = glm::dot(values, to);
        if ((before > 0) != (after > 0)) {
            kept.corners[kept.count++] = glm::mix(from, to, before / (before - after));
        }
        if (after > 0) {
            kept.corners[kept.count++] = to;
        }
        from = to;
        before = after;
    }
}

template <typename Corners>
auto value_at(const Corners& corners, const glm::vec2& weights) {
    return corners[0] + weights.x * (corners[1] - corners[0]) +
           weights.y * (corners[2] - corners[0]);
}

// The least weight that each corner of a piece of the patch has in the open region.
std::optional<Float3> least_open_weights(const Patch& piece, const OpenRegion& open) {
    std::array<WeightPolygon, 2> polygons;
    WeightPolygon* polygon = polygons.data();
    WeightPolygon* spare = polygon + 1;
    for (const Float3& corner : {Float3(1, 0, 0), Float3(0, 1, 0), Float3(0, 0, 1)}) {
        polygon->corners[polygon->count++] = corner;
    }
    for (const Float3& excess : std::span(open.excesses).first(open.count)) {
        const Float3 values(value_at(excess, piece[0]), value_at(excess, piece[1]),
                            value_at(excess, piece[2]));
        if (std::min({values.x, values.y, values.z}) < 0 &&
            2 * polygon->count <= polygon->corners.size()) {
            keep_positive(*polygon, values, *spare);
            std::swap(polygon, spare);
        }
        if (polygon->count == 0) {
            return std::nullopt;
        }
    }
    Float3 least(1);
    for (const Float3& corner : std::span(polygon->corners).first(polygon->count)) {
        least = glm::min(least, corner);
    }
    return least;
}

float scale_within(const Float3& least) {
    return 1 - least.x - least.y - least.z;
}

// The part of a piece of `patch` in which no corner has less than its `least` weight.
Patch part_within(const Patch& patch, const Patch& piece, const Float3& least) {
    const glm::vec2 fixed = least.x * piece[0] + least.y * piece[1] + least.z * piece[2];
    Patch part;
    for (int corner = 0; corner < 3; ++corner) {
        part[corner] = value_at(patch, fixed + scale_within(least) * piece[corner]);
    }
    return part;
}

// Parts what is plainly outside from the rest in one step, where halving would take several.
std::optional<PatchPieces> cut_at_zero(const Patch& patch, const Float3& values) {
    for (int lone = 0; lone < 3; ++lone) {
        const int next = (lone + 1) % 3;
        const int last = (lone + 2) % 3;
        if (!(values[lone] * values[next] < 0 && values[lone] * values[last] < 0)) {
            continue;
        }
        const float to_next = values[lone] / (values[lone] - values[next]);
        const float to_last = values[lone] / (values[lone] - values[last]);
        const float tip = to_next * to_last;
        if ((values[lone] > 0 ? tip : 1 - tip) < kLeastFractionCutOff) {
            break;
        }
        const glm::vec2 one = glm::mix(patch[lone], patch[next], to_next);
        const glm::vec2 other = glm::mix(patch[lone], patch[last], to_last);
        return PatchPieces{{{{patch[lone], one, other},
                             {one, patch[next], patch[last]},
                             {one, patch[last], other}}},
                           3};
    }
    return std::nullopt;
}

PatchPieces cut_patch(const Patch& patch, const SplitAdvice& advice, int splits) {
    // Cuts could shave slivers for ever, so deep down there is only halving.
    if (advice.clearance && splits < kMostCuts) {
        if (const auto pieces = cut_at_zero(patch, *advice.clearance)) {
            return *pieces;
        }
    }
    const int start = advice.side;
    const int end = (start + 1) % 3;
    PatchPieces halves{{patch, patch}, 2};
    halves.patches[0][start] = halves.patches[1][end] =
        glm::mix(patch[start], patch[end], advice.fraction);
    return halves;
}

}  // namespace

std::optional<Patch> shrink_patch(const Patch& patch, const OpenRegion& open) {
    const std::optional<Float3> least = least_open_weights(kWholePatch, open);
    return least ? std::optional(part_within(patch, kWholePatch, *least)) : std::nullopt;
}

PatchPieces split_patch(const Patch& patch, const SplitAdvice& advice, int splits) {
    const std::optional<Float3> of_whole = least_open_weights(kWholePatch, advice.open);
    if (!of_whole) {
        return {};
    }
    if (scale_within(*of_whole) < kScaleWorthASplit) {
        return {{part_within(patch, kWholePatch, *of_whole)}, 1};
    }
    PatchPieces pieces;
    const PatchPieces cut = cut_patch(kWholePatch, advice, splits);
    for (const Patch& piece : std::span(cut.patches).first(cut.count)) {
        if (const std::optional<Float3> least = least_open_weights(piece, advice.open)) {
            pieces.patches[pieces.count++] = part_within(patch, piece, *least);
        }
    }
    return pieces;
}

}  // namespace haft::validate

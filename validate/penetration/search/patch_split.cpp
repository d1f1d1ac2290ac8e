#include "validate/penetration/search/patch_split.h"

namespace haft::validate {
namespace {

constexpr float kLeastFractionCutOff = 0.05F;
constexpr int kMostCuts = 6;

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

}  // namespace

PatchPieces split_patch(const Patch& patch, const SplitAdvice& advice, int splits) {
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

}  // namespace haft::validate

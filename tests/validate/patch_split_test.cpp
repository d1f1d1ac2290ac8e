#include "validate/penetration/search/patch_split.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace haft::test {
namespace {

bool patch_holds(const validate::Patch& patch, const glm::vec2& point) {
    constexpr double kRounding = 1e-5;
    for (int corner = 0; corner < 3; ++corner) {
        const glm::dvec2 side = patch[(corner + 1) % 3] - patch[corner];
        const glm::dvec2 to = point - patch[corner];
        if (side.x * to.y - side.y * to.x < -kRounding * glm::length(side)) {
            return false;
        }
    }
    return true;
}

TEST(PatchSplit, ShrinksToTheCornerThatIsOpen) {
    // The value is positive where the second corner's weight is over three quarters.
    const auto patch = validate::shrink_patch({{{0, 0}, {1, 0}, {0, 1}}}, {{{{-3, 1, -3}}}, 1});
    EXPECT_EQ(patch, (validate::Patch{{{0.75, 0}, {1, 0}, {0.75, 0.25}}}));
    EXPECT_FALSE(
        validate::shrink_patch({{{0, 0}, {1, 0}, {0, 1}}}, {{{{-3, 1, -3}, {1, -3, -3}}}, 2}));
}

TEST(PatchSplit, LosesNoPointOfTheOpenRegion) {
    const validate::Patch patch{{{0.1F, 0.1F}, {0.8F, 0.15F}, {0.2F, 0.7F}}};
    std::mt19937 random(1);
    const auto unit = [&] { return std::uniform_real_distribution<float>()(random); };
    int open_points = 0;
    for (int trial = 0; trial < 300; ++trial) {
        validate::SplitAdvice advice{.side = trial % 3, .fraction = 0.25F + unit() / 2};
        if (trial % 2 == 0) {
            advice.clearance = validate::Float3{unit(), unit(), unit()} - 0.5F;
        }
        for (; advice.open.count <= trial % 5; ++advice.open.count) {
            advice.open.excesses[advice.open.count] =
                validate::Float3{unit(), unit(), unit()} - 0.4F;
        }
        const validate::PatchPieces pieces = validate::split_patch(patch, advice, 0);
        for (int sample = 0; sample < 100; ++sample) {
            validate::Float3 weights{unit(), unit(), unit()};
            weights /= weights.x + weights.y + weights.z;
            if (std::ranges::any_of(std::span(advice.open.excesses).first(advice.open.count),
                                    [&](const validate::Float3& excess) {
                                        return glm::dot(excess, weights) <= 0;
                                    })) {
                continue;
            }
            ++open_points;
            const glm::vec2 point =
                weights.x * patch[0] + weights.y * patch[1] + weights.z * patch[2];
            ASSERT_TRUE(std::ranges::any_of(
                std::span(pieces.patches).first(pieces.count),
                [&](const validate::Patch& piece) { return patch_holds(piece, point); }))
                << "trial " << trial;
        }
    }
    EXPECT_GT(open_points, 1000);
}

}  // namespace
}  // namespace haft::test

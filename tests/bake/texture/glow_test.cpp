#include "bake/texture/glow.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <string>

#include "asset/item/glow_timing.h"
#include "tests/support/glow_measures.h"

namespace haft {
namespace {

test::PlayedGlow played_glow(GlowShape shape, double depth) {
    const GlowCurve curve = bake::glow_curve(shape, depth);
    test::PlayedGlow played{{}, curve.levels};
    for (std::size_t key = 0; key < curve.levels.size(); ++key) {
        played.times.push_back(curve.seconds * static_cast<double>(key) /
                               static_cast<double>(curve.levels.size() - 1));
    }
    return played;
}

TEST(Glow, KeepsTheFrameLimitAtEveryDepth) {
    for (const GlowShape shape : {GlowShape::kBreath, GlowShape::kFade, GlowShape::kPulse}) {
        for (const double depth : {0.001, 0.25, 0.5, 0.6, 0.65, 0.7, 0.8, 0.9, 0.95, 1.0}) {
            SCOPED_TRACE(glow_shape_name(shape) + (" at " + std::to_string(depth)));
            const test::PlayedGlow glow = played_glow(shape, depth);
            EXPECT_LT(glow.greatest_change(1.125), 0.0183);
            EXPECT_EQ(glow.levels.front(), glow.levels.back());
            EXPECT_LE(std::ranges::max(glow.levels), 1);
            // Levels have four decimal places.
            EXPECT_NEAR(std::ranges::min(glow.levels), std::max(1 - depth, 0.05), 1e-4);
        }
    }
}

TEST(Glow, KeepsItsPaceAndSpanOverTheDocumentedDepths) {
    for (const double depth : {0.4, 0.5, 0.6}) {
        SCOPED_TRACE(depth);
        EXPECT_GE(played_glow(GlowShape::kBreath, depth).hertz(0.875), 0.25);
        EXPECT_LE(played_glow(GlowShape::kBreath, depth).hertz(1.125), 0.5);
        for (const GlowShape shape : {GlowShape::kBreath, GlowShape::kFade, GlowShape::kPulse}) {
            EXPECT_GE(played_glow(shape, depth).least_span(0.875), 0.3) << glow_shape_name(shape);
        }
    }
}

TEST(Glow, FadesMoreSlowlyThanItBreathesAndPulsesFromDim) {
    EXPECT_LT(played_glow(GlowShape::kFade, 0.5).hertz(1),
              played_glow(GlowShape::kBreath, 0.5).hertz(1) / 2);
    const test::PlayedGlow pulse = played_glow(GlowShape::kPulse, 0.5);
    EXPECT_LT(std::reduce(pulse.levels.begin(), pulse.levels.end()) /
                  static_cast<double>(pulse.levels.size()),
              0.625);  // In the lowest quarter of the depth.
}

TEST(Glow, SpreadsHoldersOverEveryRateAndTheWholeLoop) {
    std::set<double> sixty_fourths;
    std::set<int> tenths;
    for (int holder = 0; holder < 400; ++holder) {
        const GlowTiming timing = glow_timing("orc " + std::to_string(holder));
        sixty_fourths.insert(timing.rate * 64);
        tenths.insert(static_cast<int>(std::floor(timing.offset * 10)));
    }
    EXPECT_EQ(sixty_fourths, (std::set<double>{56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68,
                                               69, 70, 71, 72}));
    EXPECT_EQ(tenths, (std::set{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST(Glow, TimesAHolderByTheHashOfItsName) {
    // xxHash's published XXH128 of no bytes starts 99a a06d.
    EXPECT_EQ(glow_timing("").offset, 0x99a / 4096.0);
    EXPECT_EQ(glow_timing("").rate, (56 + 0xa06d % 17) / 64.0);
}

}  // namespace
}  // namespace haft

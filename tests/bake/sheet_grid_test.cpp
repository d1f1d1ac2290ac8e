#include <gtest/gtest.h>

#include "bake/guess/sheet/grid.h"
#include "tests/support/stick_sprite.h"

namespace haft::test {
namespace {

std::vector<Tile> waving_figures(int count) {
    std::vector<Tile> frames(count);
    for (int at = 0; at < count; ++at) {
        frames[at] = stick_figure(-120 - 7 * at, -80 + 13 * at);
    }
    return frames;
}

TEST(SheetGrid, FindsCellsMarginsAndBackgrounds) {
    constexpr Rgba8 kMagenta{255, 0, 255, 255};
    constexpr Rgba8 kGrey{40, 40, 40, 255};
    for (const StickSheet& layout : {StickSheet{4},
                                     {11},
                                     {1},
                                     {4, 2, 1, kMagenta},
                                     {3, 0, 2},
                                     {4, 3, 3, kMagenta, kGrey},
                                     {5, 1, 1, {}, kGrey}}) {
        SCOPED_TRACE(testing::Message()
                     << layout.columns << ' ' << layout.margin << ' ' << layout.spacing);
        const bake::GuessedGrid guess = bake::guess_grid(layout.of(waving_figures(11)));
        EXPECT_TRUE(guess.regular);
        EXPECT_EQ(guess.grid.cell_width, kStickSide);
        EXPECT_EQ(guess.grid.cell_height, kStickSide);
        EXPECT_EQ(guess.grid.margin, glm::ivec2(layout.margin));
        EXPECT_EQ(guess.grid.spacing, glm::ivec2(layout.spacing));
        EXPECT_EQ(guess.background.size(), is_opaque(layout.background) ? 1U : 0U);
    }
}

TEST(SheetGrid, FindsCellsWhoseFiguresTouch) {
    Tile sheet = clear_tile(64, 16);
    for (int cell = 0; cell < 4; ++cell) {
        stroke_tile(sheet, {16 * cell + 7.5, 7.5}, {16 * cell + 7.5, 7.5}, 7.7, kStickSkin);
    }
    EXPECT_EQ(bake::guess_grid(sheet).grid.cell_width, 16);
}

TEST(SheetGrid, SaysWhereThereIsNone) {
    Tile packed = clear_tile(200, 30);
    for (const double x : {12, 35, 58, 110, 133, 186}) {
        stroke_tile(packed, {x, 15}, {x, 15}, 10, kStickSkin);
    }
    EXPECT_FALSE(bake::guess_grid(packed).regular);
    EXPECT_FALSE(bake::guess_grid(clear_tile(8, 8, kStickSkin)).has_figures);
}

}  // namespace
}  // namespace haft::test

#include "asset/pairing/fit.h"

#include <gtest/gtest.h>

namespace haft {
namespace {

void expect_fit_moves(const Mat4& matrix, const Vec3& from, const Vec3& to) {
    EXPECT_LT(glm::distance(transform_point(matrix, from), to), 1e-12);
}

TEST(Fit, PutsTheItemsMiddleOnTheHoldersAndScalesByTheirWidths) {
    const Mat4 matrix = socket_from_item({}, Fist{0.1, 0.02}, Fist{0.2, 0.05});
    expect_fit_moves(matrix, {0.02, 0, 0}, {0.05, 0, 0});
    expect_fit_moves(matrix, {1.02, 1, 1}, {2.05, 2, 2});
}

TEST(Fit, IgnoresTheHoldersFistWhereTheItemHasNone) {
    expect_fit_moves(socket_from_item({.multiplier = 1.5}, {}, Fist{0.2, 0.05}), {1, 0, 0},
                     {1.5, 0, 0});
}

TEST(Fit, ClampsTheScaleAfterTheMultiplier) {
    const Fist small{0.1, 0};
    const Fist large{0.2, 0};
    expect_fit_moves(socket_from_item({.multiplier = 2}, small, large), {1, 0, 0}, {2.5, 0, 0});
    expect_fit_moves(socket_from_item({.multiplier = 0.5}, large, small), {1, 0, 0}, {0.4, 0, 0});
}

TEST(Fit, OfAPieceHasNoBoundsAndComesBackFromItsMatrix) {
    expect_fit_moves(socket_from_piece({.multiplier = 0.01}), {1, 0, 0}, {0.01, 0, 0});
    // The last has its second turn at a right angle, where the other two are about one axis.
    for (const Vec3& turn : {Vec3(0), Vec3(10, -20, 130), Vec3(-170, 80, -95), Vec3(0, 90, 40)}) {
        const Fit fit = fit_of_piece(
            socket_from_piece({.multiplier = 37.25, .nudge = {0.1, -0.2, 0.3}, .turn = turn}));
        EXPECT_EQ(fit.multiplier, 37.25);
        EXPECT_EQ(fit.nudge, Vec3(0.1, -0.2, 0.3));
        EXPECT_EQ(fit.turn, turn);
    }
}

TEST(Fit, TurnsRightHandedAboutPalmHaftAndKnuckles) {
    expect_fit_moves(socket_from_item({.turn = {90, 0, 0}}, {}, {}), {1, 0, 0}, {0, 1, 0});
    expect_fit_moves(socket_from_item({.turn = {0, 90, 0}}, {}, {}), {0, 1, 0}, {0, 0, 1});
    expect_fit_moves(socket_from_item({.turn = {0, 0, 90}}, {}, {}), {0, 0, 1}, {1, 0, 0});
}

TEST(Fit, TurnsAboutFixedAxesInOrder) {
    // x goes to y, to z, and back to x. y goes to -x, stays, and goes to z.
    const Mat4 matrix = socket_from_item({.turn = {90, 90, 90}}, {}, {});
    expect_fit_moves(matrix, {1, 0, 0}, {1, 0, 0});
    expect_fit_moves(matrix, {0, 1, 0}, {0, 0, 1});
}

TEST(Fit, NudgesLastSoTheNudgeIsNeitherScaledNorTurned) {
    const Fit fit{.nudge = {0.01, 0.02, 0.03}, .turn = {90, 0, 0}};
    const Mat4 matrix = socket_from_item(fit, Fist{0.1, 0.5}, Fist{0.2, 0.1});
    expect_fit_moves(matrix, {1.5, 0, 0}, {0.12, 2.03, 0.01});
}

}  // namespace
}  // namespace haft

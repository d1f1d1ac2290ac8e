#include "bake/texture/faces.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "bake/paint/tones.h"
#include "bake/texture/faces/layout.h"
#include "bake/texture/faces/orientation.h"
#include "fixtures/shapes.h"

namespace haft {
namespace {

using bake::facework::FaceFrame;
using testing::HasSubstr;

Vec3 face_tone(const std::string& name) {
    return bake::stored_tone({name, {}}, Palette{});
}

/// An item of painted parts, and what its faces make of it.
struct FacedItem {
    BakedItem item;
    FacesRecipe recipe;
    Warnings warnings;

    void add(const std::string& name, const Mesh& shape, const std::string& tone = "plate") {
        Mesh mesh = fixtures::shaded(shape);
        mesh.colors.assign(mesh.positions.size(), Vec4(face_tone(tone), 1));
        item.parts.push_back({name, item.mesh.triangles.size(), mesh.triangles.size()});
        append(item.mesh, mesh);
    }

    bake::Faces faces() { return {item, recipe, Palette{}, warnings}; }

    [[nodiscard]] FaceFrame orientation() const {
        return bake::facework::find_orientation(item, recipe,
                                                std::vector<bool>(item.mesh.triangles.size()))
            .outside;
    }

    [[nodiscard]] bake::facework::SideLayout layout(const FaceFrame& frame,
                                                    bool halved = false) const {
        return bake::facework::lay_out_side(
            item.mesh, frame,
            {.allowed = std::vector<bool>(item.mesh.triangles.size(), true), .halved = halved});
    }

    [[nodiscard]] std::set<bake::FaceSide> sides_of(const bake::Faces& faces,
                                                    std::size_t part) const {
        std::set<bake::FaceSide> sides;
        for (std::size_t at = 0; at < item.parts[part].triangles; ++at) {
            sides.insert(faces.side_of(item.parts[part].first_triangle + at));
        }
        return sides;
    }

    [[nodiscard]] std::string refusal() {
        try {
            static_cast<void>(faces());
        } catch (const InputError& error) {
            return error.message();
        }
        return {};
    }
};

bake::MaterialSample face_sample(const bake::Faces& faces, bake::FaceSide side,
                                 const Vec2& position, const std::string& paint = "plate") {
    bake::MaterialSample sample{.tone = face_tone(paint)};
    faces.lay(side, {.position = {position, 0}, .texel_size = 0.0004}, sample);
    return sample;
}

std::vector<bake::MaterialSample> face_samples(const bake::Faces& faces, bake::FaceSide side,
                                               const Vec2& half_size,
                                               const std::string& paint = "plate") {
    std::vector<bake::MaterialSample> samples;
    for (int row = -50; row <= 50; ++row) {
        for (int column = -50; column <= 50; ++column) {
            samples.push_back(
                face_sample(faces, side, Vec2(column, row) / 50.0 * half_size, paint));
        }
    }
    return samples;
}

template <typename Wanted>
double fraction_of_samples(const std::vector<bake::MaterialSample>& samples, Wanted wanted) {
    return static_cast<double>(std::ranges::count_if(samples, wanted)) /
           static_cast<double>(samples.size());
}

// 0.4 m by 0.6 m, standing off from the hand toward +z.
FacedItem pavise_with_handle() {
    FacedItem shield;
    shield.add("board", box_mesh({-0.2, -0.3, 0.05}, {0.2, 0.3, 0.06}));
    shield.add("handle", box_mesh({-0.06, -0.01, -0.01}, {0.06, 0.01, 0.05}), "dark");
    return shield;
}

FacedItem flat_open_book() {
    FacedItem book{.recipe = {.kind = FacesKind::kBook}};
    book.add("covers", box_mesh({-0.2, -0.14, -0.01}, {0.2, 0.14, 0}));
    book.add("leaves", box_mesh({-0.19, -0.13, 0}, {0.19, 0.13, 0.02}), "paper");
    return book;
}

TEST(Faces, FindsTheOutsideAndAKitesPointHoweverItIsTurned) {
    const Mesh kite = fixtures::extrude(
        {{0, -0.45}, {0.2, 0.1}, {0.12, 0.25}, {-0.12, 0.25}, {-0.2, 0.1}}, {{1, 0.05}, {1, 0.06}});
    for (const Quat& turn : {Quat(1, 0, 0, 0), Quat(0, 1, 0, 0), Quat(0.5, 0.5, 0.5, 0.5),
                             Quat(1, 0, 0, 1), Quat(0.3, -0.5, 0.7, 0.2)}) {
        const Quat unit = glm::normalize(turn);
        Mesh turned = kite;
        for (Vec3& position : turned.positions) {
            position = unit * position;
        }
        FacedItem shield;
        shield.add("board", turned);
        const FaceFrame frame = shield.orientation();
        EXPECT_GT(glm::dot(frame.toward, unit * Vec3(0, 0, 1)), std::cos(radians(1)));
        EXPECT_GT(glm::dot(frame.up, unit * Vec3(0, 1, 0)), std::cos(radians(1)));
    }
}

TEST(Faces, TurnsTheOutsideAwayFromTheGripUnlessTheRecipeSays) {
    FacedItem shield = pavise_with_handle();
    shield.item.grips.push_back({{{-0.05, 0, 0.1}, {0.05, 0, 0.1}, 0.01}, std::nullopt});
    EXPECT_EQ(shield.orientation().toward, Vec3(0, 0, -1));
    shield.recipe = {.outside = Vec3(0, 0, 1), .up = Vec3(-1, 0, 0)};
    EXPECT_EQ(shield.orientation().toward, Vec3(0, 0, 1));
    EXPECT_EQ(shield.orientation().up, Vec3(-1, 0, 0));
}

TEST(Faces, TakesEachSideFromTheNormalAndLeavesTheHandleItsPaint) {
    FacedItem shield = pavise_with_handle();
    const bake::Faces faces = shield.faces();
    for (std::uint32_t at = 0; at < 12; ++at) {
        const double z = area_normal(shield.item.mesh.positions, shield.item.mesh.triangles[at]).z;
        const bake::FaceSide flat_side = z > 0 ? bake::FaceSide::kOutside : bake::FaceSide::kInside;
        EXPECT_EQ(faces.side_of(at), z == 0 ? bake::FaceSide::kEdge : flat_side);
    }
    EXPECT_EQ(shield.sides_of(faces, 1), std::set{bake::FaceSide::kEdge});
    EXPECT_TRUE(shield.warnings.empty());
    const auto weight = [&](bake::FaceSide side) { return faces.chart_group(side).weight; };
    EXPECT_GT(weight(bake::FaceSide::kOutside), weight(bake::FaceSide::kInside));
    EXPECT_GT(weight(bake::FaceSide::kInside), weight(bake::FaceSide::kEdge));

    shield.recipe.parts = {{"*", {}}};
    EXPECT_THAT(shield.sides_of(shield.faces(), 1), testing::Contains(bake::FaceSide::kInside));
}

TEST(Faces, FindsTheRimAndBossOfOneShell) {
    FacedItem shield;
    shield.add(
        "all",
        fixtures::lathe(
            {{0, 0.3}, {0.04, 0.3}, {0.04, 0.25}, {0.02, 0.24}, {0.02, 0.06}, {0.05, 0.04}}, 48));
    const bake::facework::SideLayout layout = shield.layout({{1, 0, 0}, {0, 1, 0}});
    ASSERT_EQ(layout.panels.size(), 1U);
    const bake::facework::Panel& panel = layout.panels[0];
    // The layout's cells are 1 mm wide.
    EXPECT_NEAR(panel.outline.at({0, 0}).distance * panel.unit, 0.24, 0.002);
    EXPECT_NEAR(panel.boss_radius.value_or(0) * panel.unit, 0.06, 0.002);
}

TEST(Faces, CentresOnAModelledBoss) {
    FacedItem shield = pavise_with_handle();
    shield.add("boss", fixtures::ellipsoid({0, 0.1, 0.06}, {0.05, 0.05, 0.03}));
    EXPECT_LT(glm::distance(shield.layout({}).panels.at(0).origin, Vec2(0, 0.1)), 0.002);
    EXPECT_EQ(shield.sides_of(shield.faces(), 2), std::set{bake::FaceSide::kEdge});
}

TEST(Faces, RunsAcrossPlanksAndFollowsAConcaveOutline) {
    FacedItem shield;
    for (int plank = -3; plank < 3; ++plank) {
        const double top = plank == 2 ? 0.2 : 0.3;
        shield.add("plank", box_mesh({0.1 * plank, -0.3, 0.05}, {0.1 * (plank + 1), top, 0.06}));
    }
    const bake::facework::Panel panel = shield.layout({}).panels.at(0);
    const auto inset = [&](const Vec2& point) {
        return panel.outline.at((point - panel.origin) / panel.unit).distance * panel.unit;
    };
    EXPECT_NEAR(inset({-0.25, 0}), 0.05, 0.002);
    EXPECT_NEAR(inset({0.17, 0.16}), 0.05, 0.002);  // To the notch's corner, by 3, 4 and 5.
    EXPECT_NEAR(inset({0.26, 0.23}), -0.03, 0.002);
}

TEST(Faces, SetsARivetInEachCornerAndSpacesTheRestEvenly) {
    const bake::facework::Panel panel = pavise_with_handle().layout({}).panels.at(0);
    // The panel is 2 by 3, so a quarter inside it the way round is 8.
    const std::vector<Vec2> points = panel.outline.points_round(0.25, 0.5);
    ASSERT_EQ(points.size(), 16U);
    for (std::size_t at = 0; at < points.size(); ++at) {
        EXPECT_NEAR(glm::distance(points[at], points[(at + 1) % points.size()]), 0.5, 0.02);
    }
}

TEST(Faces, AShieldIsBrightMetalOutsideAndDarkBoardsInside) {
    const bake::Faces faces = pavise_with_handle().faces();
    const std::vector<bake::MaterialSample> plate =
        face_samples(faces, bake::FaceSide::kOutside, {0.2, 0.3});
    const std::vector<bake::MaterialSample> back =
        face_samples(faces, bake::FaceSide::kInside, {0.2, 0.3});
    const auto is_metal = [](const bake::MaterialSample& sample) { return sample.metal > 0.5; };
    EXPECT_EQ(fraction_of_samples(plate, is_metal), 1);
    EXPECT_GT(fraction_of_samples(
                  plate, [](const bake::MaterialSample& sample) { return sample.tone.g > 0.3; }),
              0.5);
    EXPECT_GT(fraction_of_samples(back, is_metal), 0.05);
    EXPECT_LT(fraction_of_samples(back, is_metal), 0.2);
    const Vec3 dark = face_tone("dark");
    EXPECT_GT(fraction_of_samples(back,
                                  [&](const bake::MaterialSample& sample) {
                                      return glm::distance(sample.tone, dark) <
                                             glm::length(dark) / 2;
                                  }),
              0.5);

    // Between the boss and the lozenge's frame.
    const Vec3 inlay = face_sample(faces, bake::FaceSide::kOutside, {0.006, 0.08}).tone;
    EXPECT_GT(inlay.b, 2.5 * inlay.r);
}

TEST(Faces, AnOpenBookHasTwoCoversAndTwoWrittenPages) {
    FacedItem book = flat_open_book();
    const bake::Faces faces = book.faces();
    EXPECT_EQ(book.sides_of(faces, 0), (std::set{bake::FaceSide::kEdge, bake::FaceSide::kOutside}));
    EXPECT_EQ(book.sides_of(faces, 1),
              (std::set{bake::FaceSide::kInside, bake::FaceSide::kLeaves}));
    EXPECT_EQ(faces.chart_group(bake::FaceSide::kInside).facing, Vec3(0, 0, 1));

    const bake::facework::SideLayout covers = book.layout({{0, 0, -1}, {0, 1, 0}}, true);
    ASSERT_EQ(covers.panels.size(), 2U);
    EXPECT_NEAR(covers.panels[0].origin.x, -0.1, 0.002);
    EXPECT_NEAR(covers.panels[1].origin.x, 0.1, 0.002);

    const std::vector<bake::MaterialSample> pages =
        face_samples(faces, bake::FaceSide::kInside, {0.19, 0.13}, "paper");
    const double inked = fraction_of_samples(
        pages, [](const bake::MaterialSample& sample) { return sample.tone.g < 0.2; });
    EXPECT_GT(inked, 0.08);
    EXPECT_LT(inked, 0.3);
    EXPECT_LT(fraction_of_samples(
                  pages, [](const bake::MaterialSample& sample) { return sample.metal > 0; }),
              0.05);
}

TEST(Faces, AClosedBookTakesOneCoverAndNoText) {
    FacedItem book{.recipe = {.kind = FacesKind::kBook}};
    book.add("front", box_mesh({-0.1, -0.14, 0.02}, {0.1, 0.14, 0.025}));
    book.add("pages", box_mesh({-0.1, -0.13, -0.02}, {0.09, 0.13, 0.02}));
    book.add("back", box_mesh({-0.1, -0.14, -0.025}, {0.1, 0.14, -0.02}));
    const bake::Faces faces = book.faces();
    EXPECT_EQ(book.sides_of(faces, 0), (std::set{bake::FaceSide::kEdge, bake::FaceSide::kOutside}));
    EXPECT_EQ(book.sides_of(faces, 1), std::set{bake::FaceSide::kLeaves});
    EXPECT_EQ(book.warnings.size(), 1U);
}

// A map can only darken, so a lighter tone would be clipped.
TEST(Faces, NoTonePassesTheLightestEvenPastTheOutline) {
    for (FacedItem one : {pavise_with_handle(), flat_open_book()}) {
        const bake::Faces faces = one.faces();
        for (const bake::FaceSide side : {bake::FaceSide::kOutside, bake::FaceSide::kInside}) {
            for (const char* paint : {"plate", "dark"}) {
                const Vec3 lightest = faces.lightest(side, face_tone(paint)) + 1e-6;
                const auto is_sound = [&](const bake::MaterialSample& sample) {
                    return glm::clamp(sample.tone, Vec3(0), lightest) == sample.tone &&
                           glm::length(sample.slope) < 3;
                };
                EXPECT_EQ(
                    fraction_of_samples(face_samples(faces, side, {0.25, 0.35}, paint), is_sound),
                    1);
            }
        }
    }
}

TEST(Faces, ASheetOfOneSideTakesThePlateAndWarns) {
    FacedItem sheet;
    sheet.add("sheet",
              {{{-0.2, -0.3, -0.1}, {0.2, -0.3, -0.1}, {0.2, 0.3, -0.1}, {-0.2, 0.3, -0.1}},
               {{0, 1, 2}, {0, 2, 3}}});
    EXPECT_EQ(sheet.sides_of(sheet.faces(), 0), std::set{bake::FaceSide::kOutside});
    ASSERT_EQ(sheet.warnings.size(), 1U);
    EXPECT_THAT(sheet.warnings[0].message, HasSubstr("inside"));
}

TEST(Faces, RefusesWhatIsNotFlatAndSaysWhatToChange) {
    for (const Mesh& shape :
         {fixtures::ellipsoid(Vec3(0), Vec3(0.2)), box_mesh(Vec3(0), Vec3(0.3)),
          fixtures::lathe({{0, 0.02}, {1, 0.02}}), box_mesh(Vec3(0), {1, 0.06, 0.005})}) {
        FacedItem lump;
        lump.add("all", shape);
        EXPECT_THAT(lump.refusal(), HasSubstr(R"(use "veins" instead)"));
    }
    FacedItem shield = pavise_with_handle();
    shield.recipe = {.parts = {{"bord", {}}}};
    EXPECT_THAT(shield.refusal(), HasSubstr(R"(did you mean "board")"));
    shield.recipe = {.up = Vec3(0, 0, 1)};
    EXPECT_THAT(shield.refusal(), HasSubstr("straight through"));
}

}  // namespace
}  // namespace haft

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <string>

#include <gtest/gtest.h>

#include "bake/mesh/normals.h"
#include "bake/texture/canvas.h"
#include "bake/texture/normal_error.h"
#include "tests/bake/item_shapes.h"

namespace haft::test {
namespace {

constexpr int kUnwrapSize = 256;

Mesh shaded_for_unwrap(Mesh mesh, double crease_degrees = 40) {
    mesh.normals.resize(mesh.positions.size(), Vec3(0));
    mesh.colors.resize(mesh.positions.size(), Vec4(1));
    bake::fill_normals(mesh, crease_degrees);
    return mesh;
}

Mesh unwrap_ball(std::uint32_t rings) {
    std::vector<Vec2> outline;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        const double angle = kPi * ring / rings;
        outline.emplace_back(-std::cos(angle), ring % rings == 0 ? 0 : std::sin(angle));
    }
    return turned_about_x(outline, 2 * rings);
}

// A gentle ramp that winds three times about z, and so lies over itself when seen from above.
Mesh unwrap_helix() {
    return gridded(2, 72, [](const Vec2& at) {
        const double angle = 6 * kPi * at.y;
        return Vec3((1 + at.x) * std::cos(angle), (1 + at.x) * std::sin(angle), 1.5 * at.y);
    });
}

Mesh unwrap_hills() {
    return gridded(12, 12, [](const Vec2& at) {
        return Vec3(at, 0.15 * std::sin(9 * at.x) * std::cos(7 * at.y));
    });
}

// Loose triangles of every size and shape, some with no area.
Mesh unwrap_scraps(int count) {
    std::mt19937 random(8);
    const auto fraction = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
    const auto point = [&] { return Vec3{fraction(), fraction(), fraction()}; };
    Mesh mesh;
    for (int at = 0; at < count; ++at) {
        const Vec3 a = point();
        const Vec3 b = at % 11 == 0 ? a : a + point() * fraction() * 0.3;
        const Vec3 c = glm::mix(a, b, 0.4) + point() * (at % 7 == 0 ? 0 : 0.2 * fraction());
        append(mesh, {{a, b, c}, {{0, 1, 2}}});
    }
    return mesh;
}

struct UnwrapCase {
    std::string name;
    std::function<Mesh()> make;
    bool cut_hard_edges = false;
};

const std::vector<UnwrapCase> kUnwrapCases{
    {"ball", [] { return shaded_for_unwrap(unwrap_ball(12)); }},
    {"helix", [] { return shaded_for_unwrap(unwrap_helix()); }},
    {"open_sheet", [] { return shaded_for_unwrap(unwrap_hills()); }},
    {"box",
     [] {
         return shaded_for_unwrap(box_mesh({0, 0, 0}, {1, 0.05, 0.002}));
     },
     true},
    {"thousands_of_facets", [] { return shaded_for_unwrap(unwrap_ball(36), 0.1); }, true},
    {"scraps", [] { return shaded_for_unwrap(unwrap_scraps(200)); }},
    {"one_sliver",
     [] {
         return shaded_for_unwrap({{{0, 0, 0}, {1, 0, 0}, {0.5, 1e-9, 0}}, {{0, 1, 2}}});
     }},
    {"no_area",
     [] {
         return shaded_for_unwrap({{{0, 0, 0}, {50, 0, 0}, {100, 0, 0}}, {{0, 1, 2}, {1, 1, 1}}});
     }},
    {"one_point",
     [] {
         return shaded_for_unwrap({{{1, 2, 3}}, {{0, 0, 0}}});
     }},
    {"flipped_triangles",
     [] {
         Mesh mesh = shaded_for_unwrap(unwrap_ball(8));
         for (std::size_t at = 0; at < mesh.triangles.size(); at += 5) {
             std::swap(mesh.triangles[at][0], mesh.triangles[at][1]);
         }
         return mesh;
     }},
    {"coincident_shells",
     [] {
         Mesh mesh = shaded_for_unwrap(unwrap_ball(8));
         append(mesh, Mesh(mesh));
         return mesh;
     }},
};

bake::FlatCorners corners_in_texels(const bake::Atlas& atlas, std::size_t triangle) {
    const auto& [a, b, c] = atlas.mesh.triangles[triangle];
    const Vec2 size(atlas.width, atlas.height);
    return {atlas.mesh.uvs[a] * size, atlas.mesh.uvs[b] * size, atlas.mesh.uvs[c] * size};
}

double twice_flat_area(const Vec2& a, const Vec2& b, const Vec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// By clipping one to each side of the other.
double shared_flat_area(const bake::FlatCorners& one, const bake::FlatCorners& other) {
    const double whole = twice_flat_area(other[0], other[1], other[2]);
    std::vector<Vec2> left(one.begin(), one.end());
    for (std::size_t side = 0; side < 3 && whole != 0; ++side) {
        const auto depth = [&](const Vec2& point) {
            return twice_flat_area(other[side], other[(side + 1) % 3], point) * whole;
        };
        std::vector<Vec2> kept;
        for (std::size_t at = 0; at < left.size(); ++at) {
            const Vec2& from = left[at];
            const Vec2& to = left[(at + 1) % left.size()];
            if (depth(from) > 0) {
                kept.push_back(from);
            }
            if ((depth(from) > 0) != (depth(to) > 0)) {
                kept.push_back(glm::mix(from, to, depth(from) / (depth(from) - depth(to))));
            }
        }
        left = kept;
    }
    double area = 0;
    for (std::size_t at = 2; at < left.size(); ++at) {
        area += twice_flat_area(left[0], left[at - 1], left[at]);
    }
    return std::min(std::abs(area), std::abs(whole)) / 2;
}

double gap_from_corners(const bake::FlatCorners& one, const bake::FlatCorners& other) {
    double least = kInfinity;
    for (const Vec2& corner : one) {
        least = std::min(
            least, glm::distance(corner,
                                 bake::flat_point_at(other, bake::nearest_weights(other, corner))));
    }
    return least;
}

double fraction_of_texels_used(const bake::Atlas& atlas) {
    double area = 0;
    for (const auto& [a, b, c] : atlas.mesh.triangles) {
        area += std::abs(twice_flat_area(atlas.mesh.uvs[a], atlas.mesh.uvs[b], atlas.mesh.uvs[c]));
    }
    return area / 2;
}

class UnwrapShape : public testing::TestWithParam<UnwrapCase> {
protected:
    Mesh mesh_ = GetParam().make();
    bake::Atlas atlas_ =
        bake::unwrap(mesh_, {.cut_hard_edges = GetParam().cut_hard_edges}, kUnwrapSize);
};

TEST_P(UnwrapShape, KeepsEachTriangleInItsPlaceAndABorderInsideTheImage) {
    ASSERT_EQ(atlas_.mesh.triangles.size(), mesh_.triangles.size());
    EXPECT_LE(atlas_.width * atlas_.height, 1024 * 1024);
    for (std::size_t at = 0; at < mesh_.triangles.size(); ++at) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t before = mesh_.triangles[at][corner];
            const std::uint32_t after = atlas_.mesh.triangles[at][corner];
            ASSERT_EQ(atlas_.mesh.positions[after], mesh_.positions[before]);
            ASSERT_EQ(atlas_.mesh.normals[after], mesh_.normals[before]);
            const Vec2 texel = corners_in_texels(atlas_, at)[corner];
            ASSERT_GT(std::min({texel.x, texel.y, atlas_.width - texel.x, atlas_.height - texel.y}),
                      bake::kChartBorder - 1e-3);
        }
    }
}

TEST_P(UnwrapShape, OverlapsNothingAndLeavesTwoBordersBetweenCharts) {
    struct Laid {
        bake::FlatCorners corners;
        std::uint32_t chart;
        Box box;
    };
    std::vector<Laid> laid;
    for (std::size_t at = 0; at < mesh_.triangles.size(); ++at) {
        laid.push_back({corners_in_texels(atlas_, at), atlas_.chart_of_triangle[at]});
        for (const Vec2& corner : laid.back().corners) {
            laid.back().box.add({corner - 1.0 * bake::kChartBorder, 0});
            laid.back().box.add({corner + 1.0 * bake::kChartBorder, 0});
        }
    }
    std::ranges::sort(laid, {}, [](const Laid& one) { return one.box.min.x; });
    for (auto one = laid.begin(); one != laid.end(); ++one) {
        for (auto two = one + 1; two != laid.end() && two->box.min.x < one->box.max.x; ++two) {
            if (two->box.min.y > one->box.max.y || one->box.min.y > two->box.max.y) {
                continue;
            }
            ASSERT_LT(shared_flat_area(one->corners, two->corners), 1e-4);
            if (one->chart != two->chart) {
                ASSERT_GT(std::min(gap_from_corners(one->corners, two->corners),
                                   gap_from_corners(two->corners, one->corners)),
                          2 * bake::kChartBorder - 1e-3);
            }
        }
    }
}

TEST_P(UnwrapShape, HasUnitTangentsAlongUAndBitangentsUpTheImage) {
    const Mesh& mesh = atlas_.mesh;
    for (const Triangle& triangle : mesh.triangles) {
        const auto [a, b, c] = triangle;
        const Vec2 first = mesh.uvs[b] - mesh.uvs[a];
        const Vec2 second = mesh.uvs[c] - mesh.uvs[a];
        const double area = first.x * second.y - first.y * second.x;
        const Vec3 ab = mesh.positions[b] - mesh.positions[a];
        const Vec3 ac = mesh.positions[c] - mesh.positions[a];
        for (const std::uint32_t vertex : triangle) {
            const Vec3 tangent = mesh.tangents[vertex];
            const double w = mesh.tangents[vertex].w;
            ASSERT_NEAR(glm::length(tangent), 1, 1e-9);
            ASSERT_NEAR(glm::dot(tangent, mesh.normals[vertex]), 0, 1e-6);
            ASSERT_EQ(std::abs(w), 1);
            ASSERT_EQ(w, mesh.tangents[a].w);
            if (std::abs(area) > 1e-12) {
                const Vec3 along_u = glm::normalize((ab * second.y - ac * first.y) / area);
                const Vec3 along_v = glm::normalize((ac * first.x - ab * second.x) / area);
                // Smooth normals lean up to 40 degrees from a face's, and a projection skews u and
                // v by up to 27 more.
                ASSERT_GT(glm::dot(tangent, along_u), std::cos(radians(40)));
                ASSERT_GT(glm::dot(glm::cross(mesh.normals[vertex], tangent) * w, -along_v),
                          std::cos(radians(67)));
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Unwrap, UnwrapShape, testing::ValuesIn(kUnwrapCases),
                         [](const auto& shape) { return shape.param.name; });

TEST(Unwrap, ASlopeReadsBackOnBothSidesOfEverySeam) {
    Mesh ball = unwrap_ball(12);
    ball.normals = ball.positions;
    const bake::Atlas atlas = bake::unwrap(ball, {}, kUnwrapSize);
    ASSERT_GT(atlas.planes.size(), 1U);
    const Vec3 slope(0.3, -0.2, 0.4);
    const bake::TexelSurface texels(atlas);
    bake::Canvas canvas(atlas.width, atlas.height, 1, {});
    for (int row = 0; row < atlas.height; ++row) {
        for (int column = 0; column < atlas.width; ++column) {
            if (texels.owner(column, row) != kNone) {
                const bake::SurfacePoint point = texels.at(column, row);
                canvas.paint_shared(column, row, point.frame,
                                    {.normal = point.normal(), .slope = slope});
            }
        }
    }

    for (const Triangle& triangle : atlas.mesh.triangles) {
        for (const Vec3& weights : {Vec3(1, 0, 0), Vec3(0.5, 0.5, 0), Vec3(0, 0.5, 0.5),
                                    Vec3(0.5, 0, 0.5), Vec3(0.3, 0.3, 0.4)}) {
            const Vec3 out =
                glm::normalize(bake::blended_at(atlas.mesh.positions, triangle, weights));
            const Vec3 wanted = glm::normalize(out - (slope - out * glm::dot(out, slope)));
            // Bytes account for 0.4 degrees, and a border that holds its edge's frame for the rest.
            ASSERT_GT(glm::dot(bake::mapped_normal(atlas.mesh, triangle, weights, canvas.normals()),
                               wanted),
                      std::cos(radians(1)));
        }
    }
}

TEST(Unwrap, FilteringNeverMixesTwoTurnsOfAHelix) {
    const bake::Atlas atlas = bake::unwrap(shaded_for_unwrap(unwrap_helix()), {}, 1024);
    const bake::TexelSurface texels(atlas);
    for (const Triangle& triangle : atlas.mesh.triangles) {
        for (const Vec3& weights : {Vec3(0.5, 0.5, 0), Vec3(0, 0.5, 0.5), Vec3(0.5, 0, 0.5)}) {
            const Vec3 position = bake::blended_at(atlas.mesh.positions, triangle, weights);
            const glm::ivec2 first(bake::blended_at(atlas.mesh.uvs, triangle, weights) *
                                       Vec2(atlas.width, atlas.height) -
                                   0.5);
            for (int tap = 0; tap < 4; ++tap) {
                ASSERT_NE(texels.owner(first.x + tap % 2, first.y + tap / 2), kNone);
                const bake::SurfacePoint read = texels.at(first.x + tap % 2, first.y + tap / 2);
                // A texel's diagonal, at the steepest slant of a chart.
                ASSERT_LT(glm::distance(read.position, position), 2.3 * read.texel_size);
            }
        }
    }
}

TEST(Unwrap, CutsAtHardEdgesButNotBetweenLooseTrianglesOfOneFace) {
    const Mesh roof =
        gridded(2, 1, [](const Vec2& at) { return Vec3(at, -0.2 * std::abs(at.x - 0.5)); });
    const Mesh loose = shaded_for_unwrap(quartered(roof, 2), 5);
    EXPECT_EQ(bake::unwrap(loose, {}, kUnwrapSize).planes.size(), 1U);
    EXPECT_EQ(bake::unwrap(loose, {.cut_hard_edges = true}, kUnwrapSize).planes.size(), 2U);
}

TEST(Unwrap, PacksTrianglesCloserThanTheirRectanglesCould) {
    Mesh mesh;
    for (int at = 0; at < 40; ++at) {
        const double side = 1 - at / 50.0;
        append(mesh, {{{0, 0, at}, {side, 0, at}, {0, 0.7 * side, at}}, {{0, 1, 2}}});
    }
    // A triangle fills half of its rectangle.
    EXPECT_GT(fraction_of_texels_used(bake::unwrap(shaded_for_unwrap(mesh), {}, 1024)), 0.6);
}

TEST(Unwrap, GivesALongThingALongImageOfTheSameArea) {
    const bake::Atlas atlas =
        bake::unwrap(shaded_for_unwrap(box_mesh({0, 0, 0}, {2, 0.02, 0.02})), {}, 1024);
    EXPECT_EQ(atlas.width, 4096);
    EXPECT_EQ(atlas.height, 256);
}

}  // namespace
}  // namespace haft::test

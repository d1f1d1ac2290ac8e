#include "geometry/hull/bounding_shapes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include <glm/gtc/quaternion.hpp>

#include "geometry/query/point_tree.h"

namespace haft::test {
namespace {

// Balls, rods, discs, flat cards, lines and a lone point, turned and moved at random.
std::vector<std::vector<Vec3>> clouds_to_bound() {
    std::mt19937 random(7);
    std::normal_distribution<double> normal;
    const auto any = [&] { return Vec3{normal(random), normal(random), normal(random)}; };
    std::vector<std::vector<Vec3>> clouds;
    for (const Vec3& sides : {Vec3(1), Vec3(1, 0.02, 0.03), Vec3(0.5, 0.4, 0.01), Vec3(0.3, 0.2, 0),
                              Vec3(2, 0, 0), Vec3(0), Vec3(80, 9, 3), Vec3(0.004, 0.001, 0.002)}) {
        for (const bool turned : {false, true}) {
            const Quat rotation = glm::angleAxis(turned ? 1.0 : 0.0, glm::normalize(any()));
            const Vec3 centre = any();
            std::vector<Vec3>& cloud = clouds.emplace_back(200);
            std::ranges::generate(
                cloud, [&] { return centre + rotation * (glm::normalize(any()) * sides); });
        }
    }
    return clouds;
}

TEST(BoundingHull, IsClosedAndConvexAndHoldsEveryPoint) {
    for (const std::vector<Vec3>& cloud : clouds_to_bound()) {
        const Mesh hull = bounding_hull(cloud, 64);
        EXPECT_LE(hull.positions.size(), 64U);
        EXPECT_EQ(hull.triangles.size(), 2 * hull.positions.size() - 4);  // By Euler's formula.
        EXPECT_GT(signed_volume(hull), 0);
        for (const Triangle& triangle : hull.triangles) {
            const Vec3 normal = area_normal(hull.positions, triangle);
            for (const Vec3& point : cloud) {
                ASSERT_LE(glm::dot(normal, point - hull.positions[triangle[0]]), 0);
            }
        }
    }
}

TEST(BoundingHull, IsSnugAroundATurnedBoxAndABall) {
    const Mesh box =
        transformed(box_mesh(Vec3(0), {1, 0.5, 0.2}),
                    glm::mat4_cast(glm::angleAxis(0.7, glm::normalize(Vec3(1, 2, 3)))));
    EXPECT_NEAR(signed_volume(bounding_hull(box.positions, 64)), 0.1, 0.002);
    // Of the 34 planes that 64 corners allow, no arrangement comes within 9% of a ball.
    EXPECT_LT(signed_volume(bounding_hull(clouds_to_bound()[0], 64)), 1.2 * 4 * kPi / 3);
}

TEST(BoundingCapsule, HoldsEveryPointAndFollowsARod) {
    const std::vector<std::vector<Vec3>> clouds = clouds_to_bound();
    for (const std::vector<Vec3>& cloud : clouds) {
        const auto [from, to, radius] = bounding_capsule(cloud);
        for (const Vec3& point : cloud) {
            ASSERT_LT(glm::distance(glm::mix(from, to, nearest_fraction(from, to, point)), point),
                      radius);
        }
    }
    EXPECT_NEAR(bounding_capsule(clouds[0]).radius, 1, 0.03);
    EXPECT_NEAR(bounding_capsule(clouds[3]).radius, 0.03, 0.003);
}

}  // namespace
}  // namespace haft::test

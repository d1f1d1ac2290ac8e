#pragma once

#include <functional>

#include "bake/refit/refit.h"
#include "geometry/animation/pose.h"

// A limb that stands on the Y axis and is as long as an adult is tall, so that the refit's lengths
// are those of docs/refit.md. Its joints "upper", "lower" and "tip" are at 0, 0.9 and 1.8 m.
namespace haft::bake::limb {

constexpr double kClearance = 0.004;

using Profile = std::function<double(double height)>;

/// A surface of revolution about Y, through points of (radius, height). It faces out where it
/// rises. Its seam at +Z is split, as for UVs.
[[nodiscard]] Mesh turned(const std::vector<Vec2>& outline, double degrees_round = 360);
[[nodiscard]] Mesh tube(const Profile& radius, double from, double to, double degrees_round = 360);
[[nodiscard]] Mesh tube(double radius, double from, double to);

/// The weight of "lower" in the skin, which rises evenly from 0.8 to 1 m.
[[nodiscard]] double lower_weight(double height);

[[nodiscard]] Body body_of(const Mesh& skin);
[[nodiscard]] Body body(double radius);

/// With the limb's own skeleton. Its weights change from "upper" to "lower" at the elbow at once.
[[nodiscard]] BakedItem garment(Mesh mesh);

[[nodiscard]] std::vector<FittedGarment> refitted(const Body& wearer,
                                                  const std::vector<BakedItem>& items,
                                                  const std::vector<int>& clips = {});

[[nodiscard]] std::vector<Vec3> worn_positions(const Body& wearer, const FittedGarment& garment,
                                               const Pose& pose);
[[nodiscard]] double weight_of(const FittedGarment& garment, std::size_t vertex, int node);
[[nodiscard]] double radius_of(const Vec3& point);

}  // namespace haft::bake::limb

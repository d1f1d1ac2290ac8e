#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "geometry/mesh/mesh.h"

namespace haft {

/// For each triangle of a garment, whether it closes a cuff or a collar. Artists model such lids so
/// that no one sees into the garment, and a limb is meant to pass through them. `bones` are lines
/// from joint to joint, and the triangles must be welded.
/// A lid spreads as far as a limb is wide, and where it stays flat, to `flat_radii` of the limb.
[[nodiscard]] std::vector<bool> lids_across(
    std::span<const std::array<Vec3, 2>> bones, std::span<const Vec3> positions,
    std::span<const Triangle> triangles, const std::function<double(const Vec3&)>& distance_to_skin,
    double flat_radii = 0);

}  // namespace haft

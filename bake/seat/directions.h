#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "geometry/math/direction.h"
#include "geometry/math/math.h"

namespace haft::bake {

/// A cell of a cube map whose cells are about 4 degrees wide.
struct DirectionCell {
    Vec3 direction{0};
    double share = 0;  ///< Of the whole sphere.
};

[[nodiscard]] const std::vector<DirectionCell>& direction_cells();

/// Which of those a vector of any length points through.
[[nodiscard]] std::size_t cell_toward(const Vec3& vector);

/// Unit vectors that are spread evenly over the sphere, from +z to -z.
[[nodiscard]] std::vector<Vec3> spread_directions(int count);

/// The axis of least cost, for a cost that is the same for its two ends. It is no more than
/// `most_degrees` from `about`.
[[nodiscard]] Vec3 cheapest_axis(const std::function<double(const Vec3&)>& cost,
                                 const Vec3& about = {0, 0, 1}, double most_degrees = 90);

}  // namespace haft::bake

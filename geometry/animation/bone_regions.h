#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "geometry/mesh/model.h"

namespace haft {

/// A region is the skin of one bone and of the small bones below it, such as fingers. Given the
/// area of skin that each node moves most, gives the bone whose region each node is in.
[[nodiscard]] inline std::vector<int> regions_by_area(std::span<const Node> nodes,
                                                      std::vector<double> area) {
    // Of the whole skin, for a bone with those below it. A hand has 2.5% and a thumb 0.3%.
    constexpr double kSmallestRegion = 0.01;
    const double whole = std::accumulate(area.begin(), area.end(), 0.0);
    const int count = static_cast<int>(nodes.size());
    for (int node = count - 1; node >= 0; --node) {
        if (const int parent = nodes[node].parent; parent != kNone) {
            area[parent] += area[node];
        }
    }
    std::vector<int> regions(nodes.size());
    for (int node = 0; node < count; ++node) {
        const int parent = nodes[node].parent;
        const bool is_small = parent != kNone && area[node] < kSmallestRegion * whole;
        regions[node] = is_small ? regions[parent] : node;
    }
    return regions;
}

}  // namespace haft

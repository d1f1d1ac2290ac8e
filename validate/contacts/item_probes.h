#pragma once

#include <span>
#include <vector>

#include "validate/penetration/search/collision_pair.h"

namespace haft::validate {

/// A sphere around some of an item's probes. Its centre is one of them.
struct ProbeCluster {
    Vec3 centre{0};
    double radius = 0;
    int first = 0;  ///< Into ItemProbes::points.
    int count = 0;
    int label = 0;       ///< Of a region, whose probes all have it.
    unsigned grips = 0;  ///< Likewise: a bit for each grip whose cylinder holds them.
    /// It is small enough to stand for one contact with most shells, and its probes are alike.
    bool is_region = false;
    std::vector<int> children;
};

/// Points all over an item's surface, corners and edges first, in the item frame.
struct ItemProbes {
    std::vector<Vec3> points;
    std::vector<ProbeCluster> clusters;  ///< The first holds all. None for an item with no faces.
    double spacing = 0;

    /// The probe of a cluster that is furthest along a direction.
    [[nodiscard]] Vec3 furthest(const Vec3& direction, int cluster = 0) const;
};

/// A bow is taken at full draw. Probes are in a grip within `grip_margin` of its cylinder.
[[nodiscard]] ItemProbes probe_item(const PairSide& item, std::span<const Cylinder> grips,
                                    double grip_margin);

}  // namespace haft::validate

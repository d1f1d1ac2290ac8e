#pragma once

#include <vector>

#include "validate/penetration/search/cell.h"
#include "validate/penetration/search/thresholds.h"

namespace haft::validate {

/// What would count at a point, were it inside the solid.
struct Reading {
    Nearest nearest;
    int contact = 0;
    float counted = 0;  ///< min(d, max(z, w)), as docs/clips.md defines them.
    int grip = kNone;   ///< The grip that holds `counted` below the distance.
    FaceId hand_face;   ///< That grip's nearest hand face, where the probe is the item.
};

/// Measures the depth at a point, and raises the threshold if it is the deepest so far.
class DepthProbe {
public:
    DepthProbe(const CollisionPair& pair, const Kernels& kernels, PoseCache& poses,
               Thresholds& thresholds);

    [[nodiscard]] int label_of(int side, FaceId face) const {
        return pair_.sides[side].tree->nodes[face.node].label[face.lane];
    }

    [[nodiscard]] const TreeShell& solid_of(const ProbePoint& probe) const {
        return pair_.sides[1 - probe.side].tree->shells[probe.solid];
    }

    /// Whether a grip can excuse anything between this probe face and its solid.
    [[nodiscard]] bool applies(const PairGrip& grip, const ProbePoint& probe) const;

    /// Whether a box of the hand lies where the cell's solid is wholly within a grip, so that all
    /// contact between them is meant.
    [[nodiscard]] bool is_sheathed(TimeInterval& interval, const Cell& cell, int label,
                                   const FloatBox& box) const;

    /// Measures `point`, which is where the probe is in a pose sample.
    [[nodiscard]] Reading read(PoseSample& sample, const ProbePoint& probe,
                               const Float3& point) const;

    /// Measures the probe at a real pose sample. If that shows a contact over its limit in a new
    /// segment, it follows the same point through the window for as long as it stays over.
    void witness(PoseSample& sample, const ProbePoint& probe);

    /// The same at each end of an interval where `reading`, of a point that is inside at one `end`,
    /// would improve on the results.
    void witness_ends(const TimeInterval& interval, PoseSample& end, const ProbePoint& probe,
                      const Float3& point, const Reading& reading);

    /// Takes up, in a new window, the points that were over their limits as the last one ended.
    void resume();

private:
    [[nodiscard]] Float3 position_at(PoseSample& sample, const ProbePoint& probe) const;
    [[nodiscard]] bool is_improvement(PoseSample& sample, const ProbePoint& probe,
                                      const Float3& point, const Reading& reading) const;
    void record(PoseSample& sample, const ProbePoint& probe, const Float3& point,
                const Reading& reading);
    void follow(int from, int step, int contact, const ProbePoint& probe);

    const CollisionPair& pair_;
    const Kernels& kernels_;
    PoseCache& poses_;
    Thresholds& thresholds_;
    std::vector<ProbePoint> unfinished_;
};

}  // namespace haft::validate

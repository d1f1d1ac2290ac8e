#include "validate/penetration/search/nearby_labels.h"

#include <algorithm>

namespace haft::validate {

std::vector<int> labels_near(const Witness& witness, float margin, const Kernels& kernels,
                             PoseCache& poses) {
    const Timeline instant{{witness.time}, {{0, 0}}};
    poses.load_window(instant, instant.segments);
    Sweep& other = *poses.sample_at(0).instant.sides[kOtherSide];
    const std::vector<TreeShell>& shells = other.tree->shells;
    const Float3& point = witness.point;
    // A witness lies either on the other side's surface, or at its depth in one of its solids.
    const float reach =
        margin +
        (witness.probe.side == kOtherSide
             ? 0
             : kernels.nearest(other, shells[witness.probe.solid].root, point, nullptr).distance);
    std::vector<int> labels;
    for (const TreeShell& shell : shells) {
        MotionError none;
        if (!kernels.box_touches(other, shell.root, {point - reach, point + reach}, none)) {
            continue;
        }
        // Takes the labels nearest first, until one is out of reach.
        std::vector<std::uint8_t> wanted(std::ranges::max(shell.labels) + 1, 1);
        for (std::size_t taken = 0; taken < shell.labels.size(); ++taken) {
            const Nearest next = kernels.nearest(other, shell.root, point, wanted.data());
            if (!next.face.exists() || next.distance > reach) {
                break;
            }
            labels.push_back(other.tree->nodes[next.face.node].label[next.face.lane]);
            wanted[labels.back()] = 0;
        }
    }
    return labels;
}

}  // namespace haft::validate

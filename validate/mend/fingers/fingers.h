#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/report/mend_report.h"
#include "validate/penetration/surfaces.h"

namespace haft::validate {

struct FingerMend {
    std::shared_ptr<const Clip> keys;  ///< The whole clip. Null where the fingers are left.
    FingerChange change = FingerChange::kLeft;
    std::map<int, double> turns;  ///< The most degrees, by node.
};

/// Closes the hands of one pairing round what they hold, and opens those that it would bury. The
/// pairing and its surfaces must outlive it. Any thread may ask.
class FingerMender {
public:
    FingerMender(const Pairing& pairing, const Surfaces& surfaces)
        : pairing_(pairing), surfaces_(surfaces) {}

    /// Of one of the body's own clips, in which the check found `findings`. Where an item comes or
    /// goes, fingers turn by no more than `max_speed` degrees a second. The result is not proved.
    [[nodiscard]] FingerMend mend(int clip, const std::vector<Finding>& findings,
                                  double max_speed) const;

private:
    struct Grasp;

    [[nodiscard]] const Grasp& grasp(const Attachment& held, int palm, const Cylinder& grip,
                                     Mat4 world_from_item) const;

    const Pairing& pairing_;
    const Surfaces& surfaces_;
    mutable std::mutex mutex_;
    mutable std::map<std::vector<double>, std::shared_ptr<const Grasp>> grasps_;
};

}  // namespace haft::validate

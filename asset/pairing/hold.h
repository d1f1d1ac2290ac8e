#pragma once

#include "asset/pairing/pairing.h"
#include "geometry/animation/pose.h"

// How far an item is from where it belongs, at one pose. The check bounds these over time.

namespace haft {

/// Two points of the body's world, and the metres between them.
struct Gap {
    double distance = 0;
    Vec3 on_item{0};
    Vec3 anchor{0};
};

[[nodiscard]] Mat4 world_from_item(const Attachment& attachment, const Pose& pose);

/// From the hole of the fist to the axis of the grip that its hand holds, between the grip's ends.
/// An item without a grip is held on its own x axis. `held.hole` must be set.
[[nodiscard]] Gap slack_at(const Attachment& held, const Pose& pose);

/// The same, of a second hand.
[[nodiscard]] Gap slack_at(const Attachment& held, const SecondHand& second, const Pose& pose);

/// The height of the plane that a body stands on at rest.
[[nodiscard]] double ground_height(const Model& body);

/// How far the item's lowest point is below `ground`, which is negative above it. Where the body
/// itself is lower, as when it swims, the ground is at the body's lowest point.
[[nodiscard]] Gap depth_under_ground(const Model& body, double ground, const Attachment& attachment,
                                     const Pose& pose);

/// Between the nearest points of the item and the body, or 0 where they meet.
[[nodiscard]] Gap gap_at(const Model& body, const Attachment& attachment, const Pose& pose);

}  // namespace haft

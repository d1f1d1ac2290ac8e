#pragma once

#include <optional>
#include <span>
#include <vector>

#include "asset/item/grip.h"
#include "geometry/animation/pose.h"

namespace haft {

/// A socket that a hand closes around. The haft runs along the socket's x.
struct HandSocket {
    int bone = kNone;
    int hand = kNone;  ///< The hand is the skin on this bone and on those below it.
    /// With the bone's rest scale divided out, so that the socket's own units are metres.
    Mat4 bone_from_socket{1};
};

/// A time in a clip, or the rest pose.
struct Instant {
    int clip = kNone;  ///< An index into Model::clips, or kNone at rest.
    double time = 0;
};

[[nodiscard]] Pose pose_at(const Model& model, const Instant& instant);

/// The stretch of the socket's x that the hand covers in `pose`, thumb and claws counted and the
/// wrist left out. Nothing where no triangle belongs to the hand. Every primitive counts, so take
/// out first what is not the body: a sword parented to the socket would pass for a finger.
[[nodiscard]] std::optional<Fist> measure_fist(const Model& model, const HandSocket& socket,
                                               const Pose& pose);

/// When the hand is gathered most tightly around the socket, among the rest pose and a few evenly
/// spaced times of each clip. A hand that never changes shape gives the rest pose.
[[nodiscard]] Instant most_closed_instant(const Model& model, const HandSocket& socket);

/// For each pose, the mean squared distance of the hand's skin from the socket. It is least where
/// the hand is closed around it.
[[nodiscard]] std::vector<double> hand_spreads(const Model& model, const HandSocket& socket,
                                               std::span<const Pose> poses);

}  // namespace haft

#pragma once

#include <span>
#include <vector>

#include "asset/pairing/pairing.h"
#include "geometry/animation/pose.h"
#include "geometry/query/mesh_gap.h"

// How far an item is from where it belongs, at one pose. The check bounds these over time.

namespace haft {

/// A second hand may be this much of its fist's width off its grip, where there is no `slack_mm`.
constexpr double kUsualSlack = 0.3;

/// Two points of the body's world, and the metres between them.
struct Gap {
    double distance = 0;
    Vec3 on_item{0};
    Vec3 anchor{0};
};

[[nodiscard]] Mat4 world_from_item(const Attachment& attachment, const Pose& pose);

/// Whether a pose scales the item to next to nothing, which is how a clip puts it away.
[[nodiscard]] bool is_put_away(const Attachment& attachment, const Pose& pose);

/// From the hole of the fist to the axis of the grip that its hand holds, between the grip's ends.
/// An item without a grip is held on its own x axis. `held.hole` must be set.
[[nodiscard]] Gap slack_at(const Attachment& held, const Pose& pose);

/// The same, of a second hand.
[[nodiscard]] Gap slack_at(const Attachment& held, const SecondHand& second, const Pose& pose);

/// The box of a body's skin. At rest, the body stands on its underside, which is the ground.
[[nodiscard]] Box body_bounds(const Model& body, const Pose& pose);

/// Whether a clip has a ground. It has none if the body itself goes far under it, as in swimming.
[[nodiscard]] bool has_ground(const Model& body, const Clip& keys);

/// How far the lowest of `points` is below the height `ground`, which is negative above it.
[[nodiscard]] Gap depth_under_ground(double ground, std::span<const Vec3> points,
                                     const Mat4& world_from_points);

/// Measures from a rigid item to a body's skin, or to the part of it that a hand moves, and to any
/// garments that are given. All must outlive it, and it serves one thread.
class SkinGap {
public:
    struct Nearest {
        Gap gap;  ///< 0 where they meet, or where one holds the other.
        Triangle
            corners{};  ///< At `gap.anchor`, numbered through the primitives, then the garments.
        Vec3 weights{0};
        bool nested = false;
    };

    SkinGap(const Model& body, const Attachment& attachment, int hand = kNone,
            std::vector<const Attachment*> garments = {});

    /// A gap of under `enough` metres may be overstated, but never beyond that.
    [[nodiscard]] Nearest at(const Pose& pose, double enough = 0);

private:
    const Model& body_;
    const Attachment& attachment_;
    std::vector<const Attachment*> garments_;
    std::optional<MeshGap> meshes_;  ///< Absent where either has no triangle.
};

}  // namespace haft

#pragma once

#include <string>
#include <vector>

#include "tests/validate/scene.h"
#include "validate/mend/solver.h"

namespace haft::test {

struct FigureArm {
    int shoulder = kNone;
    int elbow = kNone;
    int wrist = kNone;
    int slot = kNone;  ///< A helper bone in the middle of the fist.
};

/// A figure of boxes, 1.7 m tall, with its forearms level and forward. Its right fist is at
/// (-0.25, 1, 0.35), 70 mm before the wrist, and holds a rod 20 mm thick that stands 0.8 m high.
struct Figure : Scene {
    Figure();

    /// A cube on a node of its own, placed in the world.
    int add_block(const Vec3& centre, double half);

    /// A block 0.59 m up the rod and on the side away from the trunk, that it is `depth` inside.
    int add_block_on_rod(double depth);

    Attachment& hold_rod(const FigureArm& arm, const Vec3& from, const Vec3& to);

    /// Adds a clip that lasts `seconds`, whatever its channels.
    void play(const std::string& name, double seconds, std::vector<Channel> channels = {});

    /// Mends the first clip. Where that gives keys, the test fails unless they pass the check.
    [[nodiscard]] validate::ArmMend mend(const MendLimits& limits = {}) const;

    /// The degrees between a node's own rotation in the first clip and in a mend.
    [[nodiscard]] double turn_at(const validate::ArmMend& mend, int node, double time) const;

    /// Where a point of a node is in some keys.
    [[nodiscard]] Vec3 place_in(const Clip& keys, double time, int node,
                                const Vec3& point = Vec3(0)) const;

    [[nodiscard]] const Clip& own_keys() const { return body.model.clips[0]; }

    int chest = kNone;
    FigureArm right;
    FigureArm left;
};

/// LINEAR keys about one axis, evenly spaced over `seconds`.
[[nodiscard]] Channel swing_of(int node, const Vec3& axis, double seconds,
                               const std::vector<double>& angles_degrees);

}  // namespace haft::test

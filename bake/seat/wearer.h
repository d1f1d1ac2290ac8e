#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "bake/guess/anatomy.h"

namespace haft::bake {

/// A bare head at rest. Its own space has x to its left, y up and z forward, from its middle.
struct Head {
    int bone = kNone;
    Mat4 world_from_own{1};
    Mesh mesh;
    Box skull;  ///< From the chin to the crown, without nose or ears.
    /// Its outermost points, with what no helmet could hold cut down: long ears, horns, a bun.
    std::vector<Vec3> points;
    double eye_level = 0;
    double brow_level = 0;          ///< The lowest that a brim may come.
    std::vector<std::string> hats;  ///< The nodes of headwear that the body has on.
};

/// A shoulder at rest. Its own space has x outward and y up, from the middle of the arm's top.
struct Shoulder {
    int collar = kNone;  ///< The first bone of the limb, which may be `arm`.
    int arm = kNone;
    int forearm = kNone;
    Mat4 world_from_own{1};
    double radius = 0;         ///< Half of the arm's thickness from front to back.
    double droop_degrees = 0;  ///< Of the arm, below level.
    Mesh skin;                 ///< Round about it, without the head.
    std::vector<Vec3> points;  ///< On that.
};

/// The places on a body where haft can seat gear. Each is absent where none was found.
struct Wearer {
    std::optional<Head> head;
    std::optional<std::array<Shoulder, 2>> shoulders;  ///< The right first.
    int chest = kNone;
};

[[nodiscard]] std::optional<Head> measure_head(const Model& body, const Flesh& flesh,
                                               const Anatomy& anatomy);

[[nodiscard]] Wearer measure_wearer(const Model& body, const Flesh& flesh, const Anatomy& anatomy);

}  // namespace haft::bake

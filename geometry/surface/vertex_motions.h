#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/animation/rigged_surface.h"

namespace haft {

/// A point of a surface, as a weighted mean of up to three vertices.
struct VertexBlend {
    Triangle vertices{};
    Vec3 weights{1, 0, 0};
};

/// How differently two points move.
struct MotionGap {
    double skin = 0;   ///< The fraction of their weight that is on different bones.
    double morph = 0;  ///< How far morph targets can take them apart, in metres.
};

/// Weights within this of each other count as the same skin. It allows for 8-bit weights, and for a
/// vertex in the middle of a long edge, whose weights are seldom the mean of the ends'.
constexpr double kMaxSkinGap = 0.15;

/// Compares the ways in which a surface's vertices move. It refers to the surface, and is for one
/// thread.
class VertexMotions {
public:
    /// For a rigid surface.
    VertexMotions() = default;

    /// `surface` is `rig_vertices(model, rest)`.
    VertexMotions(const Model& model, const Pose& rest, const RiggedSurface& surface);

    /// The same for vertices that move alike, to within rounding.
    [[nodiscard]] std::uint64_t fingerprint(std::uint32_t vertex) const;

    [[nodiscard]] MotionGap between(const VertexBlend& one, const VertexBlend& other) const;

private:
    /// A bone or a morph weight. Deformers that always move together have the same one.
    struct Driver {
        int number = 0;
        Mat3 world_from_offset{0};  ///< For a morph target, over the range of its weight.
    };

    /// A weight on a bone in w, or a morph target's offset in xyz.
    struct Part {
        int driver = 0;
        Vec4 value{0};
    };

    void add_parts(std::uint32_t vertex, double factor) const;

    const RiggedSurface* surface_ = nullptr;
    std::vector<Driver> drivers_;  ///< By deformer.
    mutable std::vector<Part> parts_;
    mutable std::vector<std::size_t>
        slots_;  ///< Where in `parts_` each driver last was, from kNone up.
};

}  // namespace haft

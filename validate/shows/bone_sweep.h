#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/cover/dressed_figure.h"
#include "validate/penetration/sweep/relative_motion.h"

namespace haft::validate {

/// The deformers of a figure as seen from one bone, at one instant.
struct BoneInstant {
    double time = 0;
    std::vector<glm::mat4x3> matrices;
};

/// A triangle at both ends of an interval. No point of it strays further than `error` from the
/// straight line between them.
struct SweptTriangle {
    std::array<Float3, 3> start{};
    std::array<Float3, 3> end{};
    float error = 0;

    [[nodiscard]] FloatBox box() const;
};

/// The quickest proof that cloth stays clear of a face: it stays above the face's plane.
class SweptPlane {
public:
    SweptPlane() = default;
    explicit SweptPlane(const SweptTriangle& face);

    [[nodiscard]] bool stays_under(const SweptTriangle& cloth) const {
        const auto lowest = [this](const std::array<Float3, 3>& corners) {
            return std::min(glm::dot(corners[0], normal_),
                            std::min(glm::dot(corners[1], normal_), glm::dot(corners[2], normal_)));
        };
        return std::min(lowest(cloth.start) - start_, lowest(cloth.end) - end_) > cloth.error;
    }

private:
    Float3 normal_{0};
    float start_ = 0;  ///< The face's greatest height along `normal_`, with its chord error.
    float end_ = 0;
};

enum class Effort { kLikelyAxes, kEveryAxis };

/// Whether two triangles are proved not to meet at any instant of their interval.
[[nodiscard]] bool stay_apart(const SweptTriangle& one, const SweptTriangle& other,
                              Effort effort = Effort::kEveryAxis);

/// At any instant, no point of the one has moved against any of the other by more than half of this
/// since the start, or else will not before the end.
[[nodiscard]] float relative_travel(const SweptTriangle& one, const SweptTriangle& other);

/// A figure's motion over an interval, in a frame that rides on one bone. There, skin and cloth
/// that follow the bone are at rest however the body moves.
class BoneSweep {
public:
    /// `wanted` marks the deformers that will be asked about. All the rest must outlive it.
    BoneSweep(const DressedFigure& figure, const Model& model, const Clip& keys, int bone,
              const std::vector<bool>& wanted);

    [[nodiscard]] BoneInstant instant(double time);

    /// By deformer, for a stretch with no key inside it.
    [[nodiscard]] std::vector<float> chord_errors(double from, double to);

    /// Sets the interval that the rest describe. `errors` bound each deformer's chord error between
    /// any two neighbours of `instants`, of which the first and last must outlive the interval.
    void set_interval(std::span<const BoneInstant> instants, std::span<const float> errors);

    [[nodiscard]] SweptTriangle swept(const Triangle& triangle);

    /// Holds every point of `box`, which is in a joint's own space, all through the interval.
    [[nodiscard]] FloatBox swept_box(std::uint32_t deformer, const FloatBox& box) const;

private:
    /// How far a deformer takes a point from its chord: at most `at_pivot[i]`, plus `spread` times
    /// the point's distance from pivot i. The pivots are the node's own origin and the frame's.
    struct Deviation {
        float spread = 0;
        std::array<float, 2> at_pivot{};
        Float3 frame_origin{0};
        float between_instants = 0;

        [[nodiscard]] float of(const glm::vec4& term) const;
    };

    struct SweptVertex {
        Float3 start{0};
        Float3 end{0};
        float error = 0;
        std::uint32_t interval = 0;
    };

    const SweptVertex& swept_vertex(std::uint32_t vertex);

    const DressedFigure& figure_;
    std::vector<std::uint32_t> numbers_;  ///< Of the wanted deformers, in the figure.
    std::vector<Deformer> deformers_;
    RelativeMotion motion_;
    const BoneInstant* start_ = nullptr;
    const BoneInstant* end_ = nullptr;
    std::vector<Deviation> deviations_;
    std::vector<SweptVertex> vertices_;
    std::uint32_t interval_ = 0;
};

}  // namespace haft::validate

#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "validate/shows/bone_sweep.h"
#include "validate/shows/covered_body.h"

namespace haft::validate {

/// A covered face, and a triangle of the piece that covers it.
struct NearPair {
    std::uint32_t covered = 0;  ///< Into CoveredBody::faces.
    std::uint32_t cloth = 0;    ///< Into the triangles of its layer.
};

/// What is needed of a body in any clip, to find which skin and cloth may meet.
struct SweepPlan {
    /// Some neighbouring triangles of a piece. Each joint has a box of the points that it moves.
    struct Cluster {
        std::uint32_t first = 0;
        std::uint32_t end = 0;
        std::vector<std::pair<std::uint32_t, FloatBox>> boxes;
    };
    /// The covered faces of one region, which are swept in the frame of its bone.
    struct Frame {
        int bone = kNone;
        std::vector<std::uint32_t> covered;  ///< In the order of CoveredBody::faces.
        std::vector<bool> deformers;         ///< Those that move them, or their pieces.
    };

    explicit SweepPlan(const CoveredBody& body);

    std::vector<std::vector<Cluster>> clusters;  ///< By layer.
    std::vector<Frame> frames;
    std::vector<std::uint32_t> frame_of_covered;
};

/// The stretch from one tested instant to the next.
struct TimeStep {
    double from = 0;
    double to = 0;
    /// Whether the poses between them are played. Otherwise it is a jump, or the gap between two
    /// sampled frames, and every point is taken to go straight.
    bool is_played = false;
};

/// Adds to `pairs`, which has a list for each of `steps`, every pair of one frame that is not proved
/// to stay apart during that step. The steps follow one another.
void find_near_pairs(const CoveredBody& body, const SweepPlan& plan, const SweepPlan::Frame& frame,
                     BoneSweep& sweep, std::span<const TimeStep> steps,
                     std::span<std::vector<NearPair>> pairs);

}  // namespace haft::validate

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
    bool ends_at_key = true;  ///< Or at a sampled frame, or the end of what is played.
};

/// Goes through some steps in order, and gives for each the pairs of one frame that are not proved
/// to stay apart during it. Pairs are gathered for a window of steps, which is then halved.
class NearPairs {
public:
    /// There must be a step. All must outlive it.
    NearPairs(const CoveredBody& body, const SweepPlan& plan, const SweepPlan::Frame& frame,
              const Model& model, const Clip& keys, std::span<const TimeStep> steps);

    /// Moves on to the next step, the first at first, and adds its pairs. Faces that `left_out`
    /// marks, by CoveredBody::faces, have none.
    void add_next(const std::vector<bool>& left_out, std::vector<NearPair>& pairs);

    /// Adds this step's pairs for faces of the frame that were left out of it.
    void add_left_out(std::span<const std::uint32_t> covered, std::vector<NearPair>& pairs);

    /// For use between the calls above.
    [[nodiscard]] BoneSweep& sweep() { return sweep_; }

private:
    struct BoxedTriangle {
        FloatBox box;
        std::uint32_t number;
    };
    /// The triangles of a piece that come near the frame's skin during the window.
    struct NearCloth {
        std::vector<BoxedTriangle> triangles;
        std::vector<BoxedTriangle> clusters;  ///< Each `number` is where it ends in `triangles`.
    };
    /// A face of `frame_.covered`, and the cloth that it may meet.
    struct Candidate {
        std::uint32_t face;
        std::uint32_t cloth;
        std::uint32_t gathering;  ///< It is stale unless this is still the face's.
    };
    /// The steps from `first` up to `end`.
    struct Level {
        std::size_t first = 0;
        std::size_t end = 0;
        std::vector<Candidate> candidates;
    };

    void set_interval(std::size_t first, std::size_t end);
    [[nodiscard]] SweptTriangle swept_skin(std::uint32_t face);
    [[nodiscard]] bool is_skin_loose();
    [[nodiscard]] bool is_cloth_loose(std::uint32_t layer, const FloatBox& skin);
    void open_window();
    void find_near_cloth(std::uint32_t layer, const FloatBox& skin);
    void gather(std::span<const std::uint32_t> faces, std::vector<Candidate>& found);
    void gather_cluster(std::span<const std::uint32_t> faces, std::vector<Candidate>& found);
    [[nodiscard]] std::vector<Candidate> narrowed(std::size_t first, std::size_t end,
                                                  std::span<const Candidate> candidates);

    const CoveredBody& body_;
    const SweepPlan& plan_;
    const SweepPlan::Frame& frame_;
    BoneSweep sweep_;
    std::vector<BoneInstant> instants_;       ///< One more than there are steps.
    std::vector<std::vector<float>> errors_;  ///< By step, then deformer.
    std::size_t next_ = 0;
    std::size_t window_steps_;
    std::vector<Level> levels_;     ///< The window, then ever smaller parts of it.
    std::vector<NearCloth> cloth_;  ///< By layer.
    std::vector<std::uint32_t>
        gatherings_;  ///< By face. 0 where it has no candidates in `levels_`.
    std::uint32_t last_gathering_ = 0;
    std::vector<BoxedTriangle> near_;
};

}  // namespace haft::validate

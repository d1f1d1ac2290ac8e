#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "validate/penetration/search/cell.h"
#include "validate/penetration/search/pose_cache.h"

namespace haft::validate {

/// The upper bounds gathered so far on what counts over one cell and one interval. Each is a value
/// at the six corners of the cell's prism, with every chord error allowed for.
class CellBounds {
public:
    CellBounds(const CollisionPair& pair, const Kernels& kernels, const PoseCache& poses);

    void start(TimeInterval& interval, const Cell& cell);

    [[nodiscard]] const Prism& prism() const { return prism_; }

    /// For a face, a grip with its hand face, and the constraint of `blend_against`.
    [[nodiscard]] bool has_room() const { return count_ + 4 <= kMostBlended; }

    /// The greatest chord error and shift among the faces that the bounds rest on.
    [[nodiscard]] const MotionError& motion_error() const { return motion_error_; }
    void reset_motion_error() { motion_error_ = {}; }

    /// Each of these returns the new bound's peak, or infinity where it had that bound already.
    float add_face(FaceId face);
    /// A grip adds nothing where the cell reaches further than `within` from its cylinder. Its
    /// bound is taken no lower than `enough`.
    float add_grip(int grip, FaceId hand_face, float within, float enough);

    [[nodiscard]] Blend blend() const;

    /// Tries to show that, at every point, either some face outside the `watched` labels is as near
    /// as any face in them, to within `tie`, or what counts is no more than `threshold`. It holds
    /// where the peak is not above 0.
    [[nodiscard]] Blend blend_against(const std::vector<std::uint8_t>& watched, float threshold,
                                      float tie);

    /// Whether every face in the `watched` labels stays at least `distance` from the cell.
    [[nodiscard]] bool keeps_from(const std::vector<std::uint8_t>& watched, float distance);

private:
    struct Source {
        FaceId face;
        int grip = kNone;  ///< kNone for the distance to the face.
        MotionError motion_error;
    };

    [[nodiscard]] int find(FaceId face, int grip) const;
    [[nodiscard]] int face_bound(FaceId face);
    [[nodiscard]] int label_of(FaceId face) const {
        return solid_sweep_->tree->nodes[face.node].label[face.lane];
    }
    [[nodiscard]] std::span<const Floats> faces_outside(const std::vector<std::uint8_t>& watched);
    [[nodiscard]] std::optional<Floats> lower_bound_to(const std::vector<std::uint8_t>& watched,
                                                       std::span<const Floats> covers, float lead);
    [[nodiscard]] Floats least_lag(std::span<const Floats> faces, const Floats& lower) const;
    void note(const MotionError& motion_error);

    const CollisionPair& pair_;
    const Kernels& kernels_;
    const PoseCache& poses_;

    TimeInterval* interval_ = nullptr;
    Sweep* solid_sweep_ = nullptr;
    const TreeShell* solid_ = nullptr;
    Prism prism_{};
    MotionError motion_error_;
    int count_ = 0;
    std::array<Floats, kMostBlended> values_{};
    std::array<Source, kMostBlended> sources_{};
    std::array<Floats, kMostBlended> chosen_{};  ///< What `faces_outside` returns.

    // The last faces that were bounded from below. The same labels are asked for repeatedly.
    std::vector<FaceHeights> heights_;
    std::size_t height_count_ = 0;
    std::vector<std::uint8_t> height_labels_;
    float height_reach_ = 0;
};

}  // namespace haft::validate

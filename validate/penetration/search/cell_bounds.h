#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "validate/penetration/search/cell.h"
#include "validate/penetration/search/patch_split.h"
#include "validate/penetration/search/pose_cache.h"

namespace haft::validate {

/// Bounds on d alone, or on min(d, z).
enum class Rows { kFaces, kFacesAndCylinders };

/// The upper bounds gathered so far on what counts over one cell and one interval. Each is a value
/// at the six corners of the cell's prism, with every chord error allowed for.
class CellBounds {
public:
    CellBounds(const CollisionPair& pair, const Kernels& kernels, const PoseCache& poses);

    void start(TimeInterval& interval, const Cell& cell);

    [[nodiscard]] const Prism& prism() const { return prism_; }

    /// For a face, a hand face, a cylinder, and the constraint of `blend_against`.
    [[nodiscard]] bool has_room() const { return size() + 4 <= kMostBlended; }
    [[nodiscard]] int size() const { return face_count_ + cylinder_count_; }

    /// The greatest chord error and shift among the faces that the bounds rest on.
    [[nodiscard]] const MotionError& motion_error() const { return motion_error_; }
    void reset_motion_error() { motion_error_ = {}; }

    /// Each of these returns its bound's peak.
    float add_face(FaceId face);
    float add_cylinder(int grip);
    void drop_cylinders() { cylinder_count_ = 0; }

    [[nodiscard]] Blend blend(Rows rows) const;

    /// Tries to show that, at every point, either a mean of `rows` is no more than `threshold`, or
    /// some face outside the `watched` labels is as near as any face in them, to within its label's
    /// entry in `leads`. It holds where the peak is not above 0. Otherwise `open` says where
    /// it may not.
    [[nodiscard]] Blend blend_against(Rows rows, float threshold,
                                      const std::vector<std::uint8_t>& watched,
                                      std::span<const float> leads, OpenRegion& open);

    /// Where every one of `rows` is over `threshold`.
    [[nodiscard]] OpenRegion region_over(Rows rows, float threshold) const;

    /// Whether every face in the `watched` labels stays at least `distance` from the cell.
    [[nodiscard]] bool keeps_from(const std::vector<std::uint8_t>& watched, float distance);

private:
    using Table = std::array<Floats, kMostBlended>;

    struct Source {
        FaceId face;
        MotionError motion_error;
    };

    /// The faces of some labels, bounded from below.
    struct Heights {
        std::vector<FaceHeights> blocks{16};
        std::size_t count = 0;
        std::vector<std::uint8_t> labels;
        float reach = 0;
    };

    [[nodiscard]] int label_of(FaceId face) const {
        return solid_sweep_->tree->nodes[face.node].label[face.lane];
    }
    [[nodiscard]] int fill(Table& table, Rows rows, float less) const;
    [[nodiscard]] std::span<const FaceHeights> heights_of(const std::vector<std::uint8_t>& watched,
                                                          float reach);
    [[nodiscard]] std::optional<Floats> lower_bound_to(const std::vector<std::uint8_t>& watched,
                                                       std::span<const Floats> covers);
    [[nodiscard]] Floats least_lag(std::span<const Floats> faces, const Floats& lower) const;
    void note(const MotionError& motion_error);

    const Kernels& kernels_;
    const PoseCache& poses_;

    TimeInterval* interval_ = nullptr;
    Sweep* solid_sweep_ = nullptr;
    const TreeShell* solid_ = nullptr;
    Prism prism_{};
    MotionError motion_error_;
    int face_count_ = 0;
    Table faces_{};
    std::array<Source, kMostBlended> sources_{};
    int cylinder_count_ = 0;
    Table cylinders_{};
    std::array<int, kMostBlended> grips_{};

    // A cell asks again and again about the labels at each side of one border.
    std::array<Heights, 2> heights_;
    std::size_t latest_heights_ = 0;
};

}  // namespace haft::validate

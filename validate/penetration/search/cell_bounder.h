#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "validate/penetration/search/cell_bounds.h"
#include "validate/penetration/search/depth_probe.h"
#include "validate/penetration/search/patch_split.h"

namespace haft::validate {

enum class Decision {
    kDrop,        ///< No point of the cell is over its threshold.
    kSplitPatch,  ///< Its size keeps the bounds too loose.
    kSplitTime,   ///< The interval's length does.
    kSplitDraw,   ///< The range of a bow's draw does.
};

/// Bounds the depth over one cell and one interval, and measures where the bound says to look.
class CellBounder {
public:
    CellBounder(const CollisionPair& pair, const Kernels& kernels, PoseCache& poses,
                Thresholds& thresholds, DepthProbe& depth_probe);

    [[nodiscard]] Decision decide(TimeInterval& interval, Cell& cell);

    /// For the last cell, where it was not dropped.
    [[nodiscard]] const SplitAdvice& advice() const { return advice_; }

    /// The lowest threshold between a probe label and any face of a solid.
    [[nodiscard]] float lowest_threshold(const TimeInterval& interval, int side, int label,
                                         int solid) const;

private:
    [[nodiscard]] bool is_plainly_shallow();
    [[nodiscard]] bool is_outside();
    [[nodiscard]] bool is_bounded();
    [[nodiscard]] bool slips_out();
    [[nodiscard]] bool is_out(const Prism& moved, float slack, float threshold);
    [[nodiscard]] Decision choose_split();
    [[nodiscard]] float choose_side();

    void take_grip(int grip);
    [[nodiscard]] Blend excess();
    [[nodiscard]] Blend excess_off_cylinder();
    [[nodiscard]] Blend excess_off_hand(OpenRegion& open);
    void find_open_region();

    [[nodiscard]] Reading examine(const Floats& weights);
    [[nodiscard]] float threshold_of(int solid_label) const;
    void watch_labels_under(float depth);
    [[nodiscard]] Sweep& solid_sweep() const { return *interval_->sides[1 - cell_->side]; }

    const CollisionPair& pair_;
    const Kernels& kernels_;
    const PoseCache& poses_;
    Thresholds& thresholds_;
    DepthProbe& depth_probe_;
    CellBounds bounds_;
    std::vector<std::uint8_t> watched_;
    std::vector<float> leads_;

    // The current cell.
    TimeInterval* interval_ = nullptr;
    Cell* cell_ = nullptr;
    const TreeShell* solid_ = nullptr;
    int label_ = 0;
    int near_label_ = 0;  ///< Of the face that was last found near it.
    float lowest_ = 0;
    float room_ = 0;    ///< How far under its threshold the deepest point examined is.
    Floats weakest_{};  ///< Weights on the corners, for where the last blend was greatest.
    FaceId crossing_;
    std::optional<Float3> outside_point_;
    SplitAdvice advice_;
};

}  // namespace haft::validate

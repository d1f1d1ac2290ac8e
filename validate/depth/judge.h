#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "validate/depth/blend.h"
#include "validate/depth/gauge.h"

namespace haft {

/// A patch of one side's face, to be tried inside one solid of the other side.
struct Cell {
    int side = kItemSide;
    int solid = 0;
    FaceId face;
    Patch patch{{{0, 0}, {1, 0}, {0, 1}}};
    FaceId hint;          ///< A face of the solid that was near it or near its parent.
    bool inside = false;  ///< No face crosses it in this span, and it starts inside.
};

enum class Verdict {
    kSettled,     ///< It holds no news.
    kSplitPatch,  ///< Its size keeps the bounds too loose.
    kSplitTime,   ///< The span's length does.
};

/// Bounds the depth over one cell and one span, and measures where the bound says to look.
class Judge {
public:
    Judge(const Duel& duel, const Kernels& kernels, Reel& reel, Ledger& ledger, Gauge& gauge);

    [[nodiscard]] Verdict judge(Span& span, Cell& cell);

    /// The corner at which the last cell's longest side starts.
    [[nodiscard]] int longest_side() const { return longest_side_; }

    /// The lowest threshold between a probe label and any face of a solid.
    [[nodiscard]] float lowest_threshold(const Span& span, int side, int label, int solid) const;

private:
    [[nodiscard]] bool is_plainly_shallow();
    [[nodiscard]] bool is_outside();
    [[nodiscard]] bool is_bounded();
    [[nodiscard]] Verdict choose_split();

    [[nodiscard]] Reading examine(const Floats& weights, bool& outside);
    bool add_face_bound(FaceId face);
    bool add_grip_bound(int grip, FaceId hand_face);
    [[nodiscard]] bool is_covered(const Blend& blend);
    [[nodiscard]] float threshold_of(int solid_label) const;
    [[nodiscard]] Sweep& solid_sweep() const { return *span_->sides[1 - cell_->side]; }
    void note(const Unrest& unrest);

    const Duel& duel_;
    const Kernels& kernels_;
    Reel& reel_;
    Ledger& ledger_;
    Gauge& gauge_;
    std::vector<std::uint8_t> uncovered_;

    // The cell in hand.
    Span* span_ = nullptr;
    Cell* cell_ = nullptr;
    const TreeShell* solid_ = nullptr;
    int label_ = 0;
    Prism prism_{};
    float lowest_ = 0;
    float room_ = 0;  ///< How far under its threshold the deepest point examined is.
    Unrest unrest_;
    FaceId crossing_;
    int longest_side_ = 0;
    int bound_count_ = 0;
    std::array<Floats, kMostBlended> bounds_{};
    std::array<Unrest, kMostBlended> bound_unrest_{};
    std::array<FaceId, kMostBlended> bound_faces_{};
    std::array<int, kMostBlended> bound_grips_{};  ///< kNone for the distance to a face.
};

}  // namespace haft

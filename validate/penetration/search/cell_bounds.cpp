#include "validate/penetration/search/cell_bounds.h"

#include <algorithm>
#include <limits>

namespace haft::validate {
namespace {

constexpr float kNoNewBound = std::numeric_limits<float>::infinity();

float peak_of(const Floats& values) {
    return std::max(std::max(std::max(values[0], values[1]), std::max(values[2], values[4])),
                    std::max(values[5], values[6]));
}

}  // namespace

CellBounds::CellBounds(const CollisionPair& pair, const Kernels& kernels, const PoseCache& poses)
    : pair_(pair),
      kernels_(kernels),
      poses_(poses),
      heights_(16),
      height_labels_(std::max(pair.sides[0].labels, pair.sides[1].labels)) {}

void CellBounds::start(TimeInterval& interval, const Cell& cell) {
    interval_ = &interval;
    solid_sweep_ = interval.sides[1 - cell.side];
    solid_ = &solid_sweep_->tree->shells[cell.solid];
    motion_error_ = {};
    count_ = 0;
    height_reach_ = -1;
    kernels_.make_prism(*interval.sides[cell.side], cell.face, cell.patch, prism_);
}

void CellBounds::note(const MotionError& motion_error) {
    motion_error_ = {std::max(motion_error_.chord_error, motion_error.chord_error),
                     std::max(motion_error_.shift, motion_error.shift)};
}

int CellBounds::find(FaceId face, int grip) const {
    for (int index = 0; index < count_; ++index) {
        if (sources_[index].face == face && sources_[index].grip == grip) {
            return index;
        }
    }
    return kNone;
}

int CellBounds::face_bound(FaceId face) {
    int index = find(face, kNone);
    if (index == kNone) {
        index = count_++;
        CornerBound bound;
        kernels_.distance_upper_bound(*solid_sweep_, face, prism_, bound);
        for (int lane = 0; lane < kLanes; ++lane) {
            values_[index][lane] = bound.values[lane] + prism_.chord_error;
        }
        sources_[index] = {face, kNone, bound.motion_error};
    }
    note(sources_[index].motion_error);
    return index;
}

float CellBounds::add_face(FaceId face) {
    const int before = count_;
    const int index = face_bound(face);
    return index == before ? peak_of(values_[index]) : kNoNewBound;
}

// The bounds on the distance to faces that are not in the `watched` labels.
std::span<const Floats> CellBounds::faces_outside(const std::vector<std::uint8_t>& watched) {
    std::size_t count = 0;
    for (int index = 0; index < count_; ++index) {
        if (sources_[index].grip == kNone && watched[label_of(sources_[index].face)] == 0) {
            chosen_[count++] = values_[index];
        }
    }
    return std::span(chosen_).first(count);
}

// Leaves out each watched face that is nowhere nearer than one of `covers` by more than `lead`.
// Taking the faces one by one matters round a limb, where each has a different neighbour for cover.
std::optional<Floats> CellBounds::lower_bound_to(const std::vector<std::uint8_t>& watched,
                                                 std::span<const Floats> covers, float lead) {
    std::array<Floats, kMostBlended> raised;
    float reach = kNoNewBound;
    for (std::size_t index = 0; index < covers.size(); ++index) {
        for (int lane = 0; lane < kLanes; ++lane) {
            raised[index][lane] = covers[index][lane] + (prism_.chord_error - lead);
        }
        reach = std::min(reach, peak_of(covers[index]) + prism_.chord_error);
    }
    bool known = reach <= height_reach_;
    for (const int label : solid_->labels) {
        known = known && height_labels_[label] == watched[label];
        height_labels_[label] = watched[label];
    }
    while (!known) {
        height_reach_ = reach;
        height_count_ = kernels_.face_heights(*solid_sweep_, solid_->root, prism_, watched.data(),
                                              reach, heights_.data(), heights_.size());
        known = height_count_ <= heights_.size();
        heights_.resize(std::max(heights_.size(), height_count_));
    }
    CornerBound bound;
    if (!kernels_.least_uncovered(std::span(heights_).first(height_count_),
                                  std::span(raised).first(covers.size()), bound)) {
        return std::nullopt;
    }
    note(bound.motion_error);
    for (float& value : bound.values.lane) {
        value -= prism_.chord_error;
    }
    return bound.values;
}

// max(z, w), where w is at most the distance to one hand face less a lower bound on the distance to
// all the others.
float CellBounds::add_grip(int grip, FaceId hand_face, float within, float enough) {
    if (const int index = find(hand_face, grip); index != kNone) {
        note(sources_[index].motion_error);
        return kNoNewBound;
    }
    Floats values;
    kernels_.outside_cylinder(poses_.grips_in(*interval_).cylinders[grip], prism_, values);
    const float chord_error = prism_.chord_error + interval_->sides[kItemSide]->chord_errors[0][0];
    for (float& value : values.lane) {
        value += chord_error;
    }
    if (peak_of(values) > within) {
        return kNoNewBound;
    }
    if (hand_face.exists()) {
        const Floats& hand = values_[face_bound(hand_face)];
        const std::vector<std::uint8_t>& others = pair_.grips[grip].is_not_hand;
        const std::span<const Floats> hands = faces_outside(others);
        if (peak_of(values) <= enough && !lower_bound_to(others, hands, enough)) {
            return enough;
        }
        // No corner of z is under this, so a w that is no greater changes nothing.
        const float least = std::ranges::min(values.lane);
        if (const std::optional<Floats> rest = lower_bound_to(others, hands, least)) {
            for (int lane = 0; lane < kLanes; ++lane) {
                values[lane] = std::max(values[lane], hand[lane] - (*rest)[lane]);
            }
        }
    }
    values_[count_] = values;
    sources_[count_++] = {hand_face, grip, motion_error_};
    return peak_of(values);
}

Blend CellBounds::blend() const {
    Blend best;
    kernels_.best_blend(std::span(values_).first(count_), best);
    return best;
}

// The two conditions go into one game, as a constraint and its Lagrange multiplier would. So the
// search closes in on the deepest point of a label's border as fast as on any other peak.
Blend CellBounds::blend_against(const std::vector<std::uint8_t>& watched, float threshold,
                                float tie) {
    std::array<Floats, kMostBlended> excess;
    int rows = count_;
    Blend result{.peak = kNoNewBound};
    if (const std::span<const Floats> others = faces_outside(watched); !others.empty()) {
        const std::optional<Floats> lower = lower_bound_to(watched, others, 0);
        if (!lower) {
            return {.peak = 0};
        }
        excess[rows] = least_lag(others, *lower);
        for (float& lag : excess[rows].lane) {
            lag -= tie;
        }
        result.peak = peak_of(excess[rows++]);
    }
    if (result.peak > 0) {
        for (int index = 0; index < count_; ++index) {
            for (int lane = 0; lane < kLanes; ++lane) {
                excess[index][lane] = values_[index][lane] - threshold;
            }
        }
        kernels_.best_blend(std::span(excess).first(rows), result);
    }
    return result;
}

// How much further the nearest of `faces` is than `lower`, at most. The faces get a mean of their
// own. The mean that bounds what counts may rest on a grip alone, which says nothing of which face
// is nearest, and with the wrong faces no cell is small enough to be dropped.
Floats CellBounds::least_lag(std::span<const Floats> faces, const Floats& lower) const {
    std::array<Floats, kMostBlended> lags;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        for (int lane = 0; lane < kLanes; ++lane) {
            lags[face][lane] = faces[face][lane] - lower[lane];
        }
    }
    if (faces.size() == 1) {
        return lags[0];
    }
    Blend best;
    kernels_.best_blend(std::span(lags).first(faces.size()), best);
    if (std::ranges::max(best.weights) <= 0) {
        return lags[0];
    }
    Floats mean{};
    for (std::size_t face = 0; face < faces.size(); ++face) {
        for (int lane = 0; lane < kLanes; ++lane) {
            mean[lane] += best.weights[face] * lags[face][lane];
        }
    }
    return mean;
}

bool CellBounds::keeps_from(const std::vector<std::uint8_t>& watched, float distance) {
    Floats cover;
    cover.lane.fill(distance);
    return !lower_bound_to(watched, {&cover, 1}, 0);
}

}  // namespace haft::validate

#include "validate/penetration/search/cell_bounder.h"

#include <algorithm>
#include <limits>

namespace haft::validate {
namespace {

constexpr float kSixth = 1.0F / 6;
constexpr Floats kMiddleOfPrism{{kSixth, kSixth, kSixth, 0, kSixth, kSixth, kSixth, 0}};
constexpr float kBoundless = std::numeric_limits<float>::infinity();

// These are heuristics: they change the time taken and never the guarantees. They
// were tuned on the benchmark.
constexpr int kMostLooks = 4;
constexpr float kHopelessExcess = 0.2F;  // Of the cell's size: further looks rarely gain this much.
constexpr float kLeastCut = 0.25F;
constexpr float kChordErrorFractionOfRoom = 0.8F;
constexpr float kCutFraction = 0.3F;  // Of the threshold: how far outside a cell is cut.
constexpr float kShiftWeight = 3;
constexpr float kChordErrorWeight = 10;
constexpr float kFinestUsefulSide = 2e-5F;  // Any finer, and only time can be what is loose.

}  // namespace

CellBounder::CellBounder(const CollisionPair& pair, const Kernels& kernels, PoseCache& poses,
                         Thresholds& thresholds, DepthProbe& depth_probe)
    : pair_(pair),
      kernels_(kernels),
      poses_(poses),
      thresholds_(thresholds),
      depth_probe_(depth_probe),
      bounds_(pair, kernels, poses),
      watched_(std::max(pair.sides[0].labels, pair.sides[1].labels)) {}

float CellBounder::lowest_threshold(const TimeInterval& interval, int side, int label,
                                    int solid) const {
    if (label == kMixedLabels) {
        return thresholds_.least_threshold();
    }
    float lowest = kBoundless;
    for (const int solid_label : pair_.sides[1 - side].tree->shells[solid].labels) {
        lowest = std::min(lowest, thresholds_.threshold(pair_.contact(side, label, solid_label),
                                                        interval.segments));
    }
    return lowest;
}

float CellBounder::threshold_of(int solid_label) const {
    return thresholds_.threshold(pair_.contact(cell_->side, label_, solid_label),
                                 interval_->segments);
}

void CellBounder::watch_labels_under(float depth) {
    for (const int label : solid_->labels) {
        watched_[label] = threshold_of(label) < depth ? 1 : 0;
    }
}

Decision CellBounder::decide(TimeInterval& interval, Cell& cell) {
    interval_ = &interval;
    cell_ = &cell;
    solid_ = &pair_.sides[1 - cell.side].tree->shells[cell.solid];
    label_ = depth_probe_.label_of(cell.side, cell.face);
    lowest_ = lowest_threshold(interval, cell.side, label_, cell.solid);
    room_ = kBoundless;
    crossing_ = {};
    outside_point_.reset();
    advice_.clearance.reset();
    bounds_.start(interval, cell);
    const bool dropped = is_plainly_shallow() || is_outside() || is_bounded() || slips_out();
    return dropped ? Decision::kDrop : choose_split();
}

// The bounds that need no search: the grip for a patch of the hand, and the face that was near.
bool CellBounder::is_plainly_shallow() {
    const bool of_item = cell_->side == kItemSide;
    const Prism& prism = bounds_.prism();
    if (depth_probe_.is_sheathed(
            *interval_, *cell_, label_,
            {prism.box.min - prism.chord_error, prism.box.max + prism.chord_error})) {
        return true;
    }
    if (of_item && !cell_->hint.exists()) {
        return false;
    }
    if (of_item && bounds_.add_face(cell_->hint) <= lowest_) {
        return true;
    }
    const int body_label = of_item ? depth_probe_.label_of(kOtherSide, cell_->hint) : label_;
    // A patch of the item needs a costly lower bound, so try it only where it could drop the cell.
    float within = kBoundless;
    if (of_item) {
        within = lowest_;
    }
    for (int grip = 0; grip < std::ssize(pair_.grips) && bounds_.has_room(); ++grip) {
        if (pair_.grips[grip].is_hand[body_label] != 0 &&
            bounds_.add_grip(grip, of_item ? cell_->hint : FaceId{}, within, lowest_) <= lowest_) {
            return true;
        }
    }
    return !of_item && cell_->hint.exists() && bounds_.add_face(cell_->hint) <= lowest_;
}

bool CellBounder::is_outside() {
    if (cell_->inside) {
        return false;
    }
    const Prism& prism = bounds_.prism();
    crossing_ = kernels_.crossing_face(solid_sweep(), solid_->root, prism, lowest_);
    if (crossing_.exists()) {
        return false;
    }
    cell_->inside = kernels_.inside(solid_sweep(), solid_->root, point_in(prism.corners, 0), 0);
    cell_->hint = cell_->inside ? cell_->hint : FaceId{};
    return !cell_->inside;
}

// Each round adds the bound that is tight where the blend so far is weakest. That same point is the
// best guess at the deepest point, so the bound comes down as the threshold goes up.
bool CellBounder::is_bounded() {
    bounds_.reset_motion_error();
    weakest_ = kMiddleOfPrism;
    const FloatBox& box = bounds_.prism().box;
    float last_threshold = 0;
    for (int look = 0; look < kMostLooks; ++look) {
        const Reading reading = examine(weakest_);
        const float threshold = thresholds_.threshold(reading.contact, interval_->segments);
        cell_->hint = look == 0 ? reading.nearest.face : cell_->hint;
        if (!bounds_.has_room()) {
            return false;
        }
        float peak = bounds_.add_face(reading.nearest.face);
        if (reading.counted + bounds_.prism().chord_error > threshold) {
            return false;
        }
        if (reading.grip != kNone && cell_->side == kItemSide && peak > lowest_) {
            peak = std::min(peak,
                            bounds_.add_grip(reading.grip, reading.hand_face, kBoundless, lowest_));
        }
        if (peak <= lowest_) {
            return true;
        }
        if (peak == kBoundless && threshold == last_threshold) {
            return false;
        }
        last_threshold = threshold;
        Blend blend = bounds_.blend();
        if (blend.peak <= lowest_) {
            return true;
        }
        float excess = blend.peak - threshold;
        if (excess <= 0) {
            // It is under this label's threshold, but another of the solid's may have a lower one.
            watch_labels_under(blend.peak);
            blend = bounds_.blend_against(watched_, lowest_, kTieSlack);
            excess = blend.peak;
            if (excess <= 0) {
                return true;
            }
        }
        weakest_ = blend.where;
        if (excess > kHopelessExcess * glm::distance(box.min, box.max)) {
            return false;
        }
    }
    return false;
}

// Reads the prism at a mean of its corners, and measures that point of the face at the interval's
// ends where it may improve on the results.
Reading CellBounder::examine(const Floats& weights) {
    const float fraction = interval_->is_instant() ? 0 : weights[4] + weights[5] + weights[6];
    const Points& corners = bounds_.prism().corners;
    ProbePoint probe{cell_->side, cell_->solid, cell_->face};
    Float3 point(0);
    for (int corner = 0; corner < 3; ++corner) {
        const float weight = weights[corner] + weights[corner + 4];
        probe.barycentric += weight * cell_->patch[corner];
        point +=
            weight * glm::mix(point_in(corners, corner), point_in(corners, corner + 4), fraction);
    }
    const Reading reading = depth_probe_.read(*interval_, probe, point, fraction);
    if (reading.counted > thresholds_.improves_above(reading.contact, interval_->segments)) {
        if (!cell_->inside && !kernels_.inside(solid_sweep(), solid_->root, point, fraction)) {
            outside_point_ = point;
            room_ = std::min(room_, lowest_ + reading.nearest.distance);
            return reading;
        }
        if (interval_->is_instant()) {
            depth_probe_.record(*interval_->from, probe, point, reading);
        } else {
            depth_probe_.witness_ends(*interval_, fraction, probe, reading);
        }
        lowest_ = lowest_threshold(*interval_, cell_->side, label_, cell_->solid);
    }
    room_ = std::min(room_,
                     thresholds_.threshold(reading.contact, interval_->segments) - reading.counted);
    return reading;
}

// No point is deeper than the length of a move that takes the whole cell outside. That drops a
// cell which dips in and also reaches far out, and one that lies just under many faces at once.
bool CellBounder::slips_out() {
    const Prism& prism = bounds_.prism();
    const bool straddles = outside_point_ && crossing_.exists();
    if (!straddles && room_ <= 0) {
        return false;
    }
    const FaceId face = straddles ? crossing_ : cell_->hint;
    const float own = threshold_of(depth_probe_.label_of(1 - cell_->side, face));
    // A face whose limit is lifted gives no length to move by.
    const float threshold = own == kBoundless ? lowest_ : own;
    if (threshold == kBoundless) {
        return true;
    }
    const float face_chord_error = kernels_.open(solid_sweep(), face.node).chord_error[face.lane];
    const float slack = std::min(prism.chord_error + face_chord_error, threshold);
    const float reach = threshold - slack;
    const Float3 toward = straddles ? *outside_point_
                                    : (point_in(prism.corners, 0) + point_in(prism.corners, 1) +
                                       point_in(prism.corners, 2)) /
                                          3.0F;
    Prism moved;
    Floats heights;
    const auto through_face = [&](float sign, float leeway) {
        kernels_.push_out(solid_sweep(), face, toward, sign * reach, prism, moved, heights);
        return std::ranges::all_of(heights.lane,
                                   [&](float height) { return sign * height > -leeway; }) &&
               is_out(moved, slack, threshold);
    };
    const auto over_face = [&](float sign) {
        return kernels_.push_over(solid_sweep(), face, sign * reach, prism, moved) &&
               is_out(moved, slack, threshold);
    };
    if (!straddles) {
        // The shortest move out is through the nearest face. Flush with it, either side may be out.
        return through_face(-1, reach) || (!cell_->inside && through_face(1, reach));
    }
    if (through_face(1, 2 * reach) || over_face(1) || over_face(-1)) {
        return true;
    }
    if (std::ranges::min(heights.lane) < 0) {
        Float3& clearance = advice_.clearance.emplace();
        for (int corner = 0; corner < 3; ++corner) {
            clearance[corner] =
                std::min(heights[corner], heights[corner + 4]) - kCutFraction * lowest_;
        }
    }
    return false;
}

// Whether a copy of the cell, moved by `threshold` less `slack`, is outside, and that depth is
// within the threshold of every face that near.
bool CellBounder::is_out(const Prism& moved, float slack, float threshold) {
    if (kernels_.crossing_face(solid_sweep(), solid_->root, moved, slack).exists() ||
        kernels_.inside(solid_sweep(), solid_->root, point_in(moved.corners, 0), 0)) {
        return false;
    }
    watch_labels_under(threshold);
    return threshold <= lowest_ || bounds_.keeps_from(watched_, threshold);
}

// Bounds are exact at a cell's corners, so a long side is cut near where they were weakest. Returns
// the length of the longest side.
float CellBounder::choose_side() {
    const Points& corners = bounds_.prism().corners;
    float longest = 0;
    float best = -1;
    for (int start = 0; start < 3; ++start) {
        const int end = (start + 1) % 3;
        const float length =
            std::max(glm::distance(point_in(corners, start), point_in(corners, end)),
                     glm::distance(point_in(corners, start + 4), point_in(corners, end + 4)));
        longest = std::max(longest, length);
        const float at_start = weakest_[start] + weakest_[start + 4];
        const float at_end = weakest_[end] + weakest_[end + 4];
        if (const float merit = (1 + 4 * at_start * at_end) * length; merit > best) {
            best = merit;
            advice_.side = start;
            advice_.fraction = at_start * at_end > 0 ? at_end / (at_start + at_end) : 0.5F;
        }
    }
    advice_.fraction = std::clamp(advice_.fraction, kLeastCut, 1 - kLeastCut);
    return longest;
}

Decision CellBounder::choose_split() {
    const Prism& prism = bounds_.prism();
    const float longest = choose_side();
    if (interval_->is_instant()) {
        return Decision::kSplitPatch;
    }
    MotionError motion_error = bounds_.motion_error();
    if (crossing_.exists()) {
        CornerBound bound;
        kernels_.distance_upper_bound(solid_sweep(), crossing_, prism, bound);
        motion_error = {std::max(motion_error.chord_error, bound.motion_error.chord_error),
                        std::max(motion_error.shift, bound.motion_error.shift)};
    }
    const float chord_error = motion_error.chord_error + prism.chord_error;
    const bool time_is_looser =
        chord_error >= kChordErrorFractionOfRoom * room_ ||
        kShiftWeight * motion_error.shift + kChordErrorWeight * chord_error + kFinestUsefulSide >=
            longest;
    if (!time_is_looser) {
        return Decision::kSplitPatch;
    }
    // A point that is over its threshold at this very draw needs witnesses at more times.
    if (room_ <= 0 && interval_->from != interval_->to) {
        return Decision::kSplitTime;
    }
    std::array<float, 2> errors{motion_error.chord_error, motion_error.chord_error};
    errors[cell_->side] = prism.chord_error;
    return poses_.draw_is_looser(*interval_, errors, motion_error.shift) ? Decision::kSplitDraw
                                                                         : Decision::kSplitTime;
}

}  // namespace haft::validate

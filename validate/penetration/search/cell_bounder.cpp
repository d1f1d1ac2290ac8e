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
constexpr int kMostLooks = 3;
constexpr float kHopelessExcess = 0.2F;  // Of the cell's size: further looks rarely gain this much.
constexpr float kLateWeight = 0.51F;     // The middle of an interval is read at its start.
constexpr float kLeastCut = 0.25F;
constexpr float kChordErrorFractionOfRoom = 0.8F;
constexpr float kCutFraction = 0.3F;  // Of the threshold: how far outside a cell is cut.
constexpr float kShiftWeight = 5;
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
      watched_(std::max(pair.sides[0].labels, pair.sides[1].labels)),
      leads_(watched_.size()) {}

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
    advice_.open.count = 0;
    crossing_ = {};
    outside_point_.reset();
    advice_.clearance.reset();
    bounds_.start(interval, cell);
    if (is_plainly_shallow() || is_outside() || is_bounded() || slips_out()) {
        return Decision::kDrop;
    }
    find_open_region();
    return choose_split();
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
    if (!of_item) {
        for (int grip = 0; grip < std::ssize(pair_.grips) && bounds_.has_room(); ++grip) {
            if (pair_.grips[grip].is_hand[label_] != 0 && bounds_.add_cylinder(grip) <= lowest_) {
                return true;
            }
        }
    }
    if (!cell_->hint.exists()) {
        return false;
    }
    if (bounds_.add_face(cell_->hint) <= lowest_) {
        return true;
    }
    near_label_ = depth_probe_.label_of(1 - cell_->side, cell_->hint);
    for (int grip = 0; of_item && grip < std::ssize(pair_.grips) && bounds_.has_room(); ++grip) {
        if (pair_.grips[grip].is_hand[near_label_] != 0) {
            take_grip(grip);
            if (cell_->cylinder_proved) {
                return excess().peak <= 0;
            }
        }
    }
    return false;
}

// Cylinders may share a mean only if they share a hand, and so a w.
void CellBounder::take_grip(int grip) {
    if (cell_->grip != grip && cell_->grip != kNone &&
        pair_.grips[cell_->grip].is_hand != pair_.grips[grip].is_hand) {
        bounds_.drop_cylinders();
        cell_->cylinder_proved = false;
        cell_->hand_proved = false;
        advice_.open.count = 0;
    }
    cell_->grip = grip;
    if (!cell_->cylinder_proved && bounds_.add_cylinder(grip) <= lowest_) {
        cell_->cylinder_proved = true;
        advice_.open.count = 0;
    }
}

// How far what counts may be over its threshold, and where. It is the greater of min(d, z) and
// min(d, w). Each gets a mean of its own, since the greater of z and w bends too sharply to be
// bounded well from the corners.
Blend CellBounder::excess() {
    if (!cell_->cylinder_proved) {
        const Blend blend = excess_off_cylinder();
        cell_->cylinder_proved = blend.peak <= 0;
        if (!cell_->cylinder_proved || cell_->grip == kNone) {
            return blend;
        }
        advice_.open.count = 0;
    }
    return cell_->hand_proved ? Blend{.peak = 0} : excess_off_hand(advice_.open);
}

Blend CellBounder::excess_off_cylinder() {
    Blend blend = bounds_.blend(Rows::kFacesAndCylinders);
    const float threshold = threshold_of(near_label_);
    if (blend.peak <= lowest_ || blend.peak > threshold) {
        blend.peak -= threshold;
        return blend;
    }
    // It is under this label's threshold, but another of the solid's may have a lower one.
    watch_labels_under(blend.peak);
    for (const int label : solid_->labels) {
        leads_[label] = kTieSlack;
    }
    return bounds_.blend_against(Rows::kFacesAndCylinders, lowest_, watched_, leads_, advice_.open);
}

// w is within a threshold where a hand face is as near as any other, to within that much. It is
// not positive on the hand, so the hand's own thresholds play no part.
Blend CellBounder::excess_off_hand(OpenRegion& open) {
    const PairGrip& grip = pair_.grips[cell_->grip];
    float lowest = kBoundless;
    for (const int label : solid_->labels) {
        if (grip.is_hand[label] == 0) {
            lowest = std::min(lowest, threshold_of(label));
        }
    }
    const float threshold = grip.is_hand[near_label_] != 0 ? lowest : threshold_of(near_label_);
    const float depth = bounds_.blend(Rows::kFaces).peak;
    if (depth <= lowest) {
        return {.peak = 0};
    }
    if (depth > threshold) {
        for (const int label : solid_->labels) {
            leads_[label] = threshold;
        }
        if (threshold == lowest) {
            return bounds_.blend_against(Rows::kFaces, lowest, grip.is_not_hand, leads_, open);
        }
        OpenRegion too_small;  // It leaves out what is over a lower threshold only.
        const Blend blend =
            bounds_.blend_against(Rows::kFaces, threshold, grip.is_not_hand, leads_, too_small);
        if (blend.peak > 0) {
            return blend;
        }
    }
    watch_labels_under(std::min(depth, threshold));
    for (const int label : solid_->labels) {
        watched_[label] &= grip.is_not_hand[label];
        leads_[label] = grip.is_hand[label] != 0 ? lowest : kTieSlack;
    }
    return bounds_.blend_against(Rows::kFaces, lowest, watched_, leads_, open);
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
    cell_->inside = kernels_.inside(solid_sweep(), solid_->root, point_in(prism.corners, 0));
    cell_->hint = cell_->inside ? cell_->hint : FaceId{};
    return !cell_->inside;
}

// Each round adds the bound that is tight where the blend so far is weakest. That same point is the
// best guess at the deepest point, so the bound comes down as the threshold goes up.
bool CellBounder::is_bounded() {
    bounds_.reset_motion_error();
    weakest_ = kMiddleOfPrism;
    const FloatBox& box = bounds_.prism().box;
    const float hopeless = kHopelessExcess * glm::distance(box.min, box.max);
    float last_threshold = 0;
    // Where the face that was near nearly suffices, it stands in for a look at the middle.
    if (cell_->hint.exists() && bounds_.has_room()) {
        if (cell_->grip != kNone) {
            take_grip(cell_->grip);
        }
        bounds_.add_face(cell_->hint);
        const Blend blend = excess();
        if (blend.peak <= 0) {
            return true;
        }
        if (blend.peak < hopeless) {
            weakest_ = blend.where;
            last_threshold = threshold_of(near_label_);
        }
    }
    for (int look = 0; look < kMostLooks; ++look) {
        const Reading reading = examine(weakest_);
        const float threshold = thresholds_.threshold(reading.contact, interval_->segments);
        cell_->hint = look == 0 ? reading.nearest.face : cell_->hint;
        if (!bounds_.has_room()) {
            return false;
        }
        near_label_ = depth_probe_.label_of(1 - cell_->side, reading.nearest.face);
        const int known = bounds_.size();
        const float peak = bounds_.add_face(reading.nearest.face);
        if (reading.counted + bounds_.prism().chord_error > threshold) {
            return false;
        }
        if (peak <= lowest_) {
            return true;
        }
        if (reading.grip != kNone && cell_->side == kItemSide) {
            take_grip(reading.grip);
            bounds_.add_face(reading.hand_face);
        }
        if (bounds_.size() == known && threshold == last_threshold) {
            return false;
        }
        last_threshold = threshold;
        const Blend blend = excess();
        if (blend.peak <= 0) {
            return true;
        }
        weakest_ = blend.where;
        if (blend.peak > hopeless) {
            return false;
        }
    }
    return false;
}

// Reads the point of the patch at a mean of the prism's corners, at the nearer end of the interval.
// Where that improves on the results, it measures it at the other end too.
Reading CellBounder::examine(const Floats& weights) {
    const bool late = weights[4] + weights[5] + weights[6] > kLateWeight;
    PoseSample& sample = late ? *interval_->to : *interval_->from;
    ProbePoint probe{cell_->side, cell_->solid, cell_->face};
    Float3 point(0);
    for (int corner = 0; corner < 3; ++corner) {
        const float weight = weights[corner] + weights[corner + 4];
        probe.barycentric += weight * cell_->patch[corner];
        point += weight * point_in(bounds_.prism().corners, late ? corner + 4 : corner);
    }
    const Reading reading = depth_probe_.read(sample, probe, point);
    if (reading.counted > thresholds_.improves_above(reading.contact, interval_->segments)) {
        if (!cell_->inside &&
            !kernels_.inside(*sample.instant.sides[1 - cell_->side], solid_->root, point)) {
            outside_point_ = point;
            room_ = std::min(room_, lowest_ + reading.nearest.distance);
            return reading;
        }
        depth_probe_.witness_ends(*interval_, sample, probe, point, reading);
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
        kernels_.inside(solid_sweep(), solid_->root, point_in(moved.corners, 0))) {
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

// So far the open region, if there is one, is that of min(d, z), or once that is proved of min(d,
// w).
void CellBounder::find_open_region() {
    const auto has_both_open = [this] {
        return cell_->grip != kNone && !cell_->cylinder_proved && !cell_->hand_proved;
    };
    if (has_both_open() && room_ > 0 && !outside_point_ && bounds_.has_room()) {
        OpenRegion unused;
        cell_->hand_proved = excess_off_hand(unused).peak <= 0;
    }
    if (has_both_open() || advice_.open.count == 0) {
        const bool needs_hand = cell_->grip != kNone && !cell_->hand_proved;
        advice_.open =
            bounds_.region_over(needs_hand ? Rows::kFaces : Rows::kFacesAndCylinders, lowest_);
    }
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

#include "validate/depth/judge.h"

#include <algorithm>
#include <limits>

#include "validate/depth/tune.h"

namespace haft {
namespace {

constexpr float kSixth = 1.0F / 6;
constexpr Floats kMiddleOfPrism{{kSixth, kSixth, kSixth, 0, kSixth, kSixth, kSixth, 0}};

float peak_of(const Floats& values) {
    return std::max(std::max(std::max(values[0], values[1]), std::max(values[2], values[4])),
                    std::max(values[5], values[6]));
}

}  // namespace

Judge::Judge(const Duel& duel, const Kernels& kernels, Reel& reel, Ledger& ledger, Gauge& gauge)
    : duel_(duel),
      kernels_(kernels),
      reel_(reel),
      ledger_(ledger),
      gauge_(gauge),
      uncovered_(std::max(duel.sides[0].labels, duel.sides[1].labels)) {}

float Judge::lowest_threshold(const Span& span, int side, int label, int solid) const {
    if (label == kMixedLabels) {
        return ledger_.least_threshold();
    }
    float lowest = std::numeric_limits<float>::infinity();
    for (const int solid_label : duel_.sides[1 - side].tree->shells[solid].labels) {
        lowest = std::min(lowest,
                          ledger_.threshold(duel_.contact(side, label, solid_label), span.slots));
    }
    return lowest;
}

float Judge::threshold_of(int solid_label) const {
    return ledger_.threshold(duel_.contact(cell_->side, label_, solid_label), span_->slots);
}

Verdict Judge::judge(Span& span, Cell& cell) {
    span_ = &span;
    cell_ = &cell;
    solid_ = &duel_.sides[1 - cell.side].tree->shells[cell.solid];
    label_ = gauge_.label_of(cell.side, cell.face);
    lowest_ = lowest_threshold(span, cell.side, label_, cell.solid);
    room_ = std::numeric_limits<float>::infinity();
    unrest_ = {};
    crossing_ = {};
    bound_count_ = 0;
    kernels_.make_prism(*span.sides[cell.side], cell.face, cell.patch, prism_);
    COUNT(0);
    if (is_plainly_shallow()) {
        COUNT(1);
        return Verdict::kSettled;
    }
    if (is_outside()) {
        COUNT(2);
        return Verdict::kSettled;
    }
    if (is_bounded()) {
        COUNT(3);
        return Verdict::kSettled;
    }
    const Verdict verdict = choose_split();
    COUNT(verdict == Verdict::kSplitPatch ? 4 : 5);
    return verdict;
}

// The bounds that need no search: the grip for a patch of the hand, and the face that was near.
bool Judge::is_plainly_shallow() {
    const ProbePoint probe{cell_->side, cell_->solid, cell_->face};
    for (int grip = 0; cell_->side == kOtherSide && grip < std::ssize(duel_.grips); ++grip) {
        if (gauge_.applies(duel_.grips[grip], probe) && bound_count_ < kMostBlended / 2 &&
            add_grip_bound(grip, {}) && peak_of(bounds_[bound_count_ - 1]) <= lowest_) {
            return true;
        }
    }
    return cell_->hint.exists() && add_face_bound(cell_->hint) &&
           peak_of(bounds_[bound_count_ - 1]) <= lowest_;
}

bool Judge::is_outside() {
    if (cell_->inside) {
        return false;
    }
    crossing_ = kernels_.crossing_face(solid_sweep(), solid_->root, prism_, lowest_);
    if (crossing_.exists()) {
        return false;
    }
    cell_->inside = kernels_.inside(solid_sweep(), solid_->root, point_in(prism_.corners, 0), 0);
    return !cell_->inside;
}

// Each look adds the bound that is tight where the blend so far is weakest. That same place is the
// best guess at the deepest point, so the bound comes down as the threshold goes up.
bool Judge::is_bounded() {
    unrest_ = {};
    Floats where = kMiddleOfPrism;
    for (int look = 0; look < TUNE(0, 4) && bound_count_ + 2 <= kMostBlended; ++look) {
        bool outside = false;
        COUNT(6);
        const Reading reading = examine(where, outside);
        const float threshold = ledger_.threshold(reading.contact, span_->slots);
        room_ =
            std::min(room_, threshold + (outside ? reading.nearest.distance : -reading.counted));
        if (look == 0) {
            cell_->hint = reading.nearest.face;
        }
        if (reading.counted + prism_.stray > threshold) {
            if (look == 0 && !span_->is_instant()) {
                add_face_bound(reading.nearest.face);
            }
            return false;
        }
        bool added = add_face_bound(reading.nearest.face);
        if (reading.grip != kNone && cell_->side == kItemSide) {
            added = add_grip_bound(reading.grip, reading.hand_face) || added;
        }
        if (!added && look > 0) {
            return false;
        }
        const Blend blend = best_blend(std::span(bounds_).first(bound_count_), span_->is_instant());
        if (blend.peak <= threshold) {
            return is_covered(blend);
        }
        where = blend.where;
    }
    return false;
}

// Reads the prism at a mean of its corners, and measures that point of the face at the span's ends
// where it may be news.
Reading Judge::examine(const Floats& weights, bool& outside) {
    const float share = span_->is_instant() ? 0 : weights[4] + weights[5] + weights[6];
    ProbePoint probe{cell_->side, cell_->solid, cell_->face};
    Float3 point(0);
    for (int corner = 0; corner < 3; ++corner) {
        const float weight = weights[corner] + weights[corner + 4];
        probe.place += weight * cell_->patch[corner];
        point += weight * glm::mix(point_in(prism_.corners, corner),
                                   point_in(prism_.corners, corner + 4), share);
    }
    const Reading reading = gauge_.read(*span_, probe, point, share);
    if (reading.counted <= ledger_.news_above(reading.contact, span_->slots)) {
        return reading;
    }
    outside = !cell_->inside && !kernels_.inside(solid_sweep(), solid_->root, point, share);
    if (outside) {
        return reading;
    }
    if (span_->is_instant()) {
        gauge_.record(*span_->from, probe, point, reading);
        return reading;
    }
    for (Moment* end :
         {share <= 0.5F ? span_->from : span_->to, share <= 0.5F ? span_->to : span_->from}) {
        if (reading.counted > ledger_.news_above(reading.contact, end->instant.slots)) {
            gauge_.witness(*end, probe);
        }
    }
    return reading;
}

void Judge::note(const Unrest& unrest) {
    unrest_ = {std::max(unrest_.stray, unrest.stray), std::max(unrest_.shift, unrest.shift)};
}

bool Judge::add_face_bound(FaceId face) {
    for (int index = 0; index < bound_count_; ++index) {
        if (bound_faces_[index] == face && bound_grips_[index] == kNone) {
            note(bound_unrest_[index]);
            return false;
        }
    }
    CornerBound bound;
    kernels_.ceiling(solid_sweep(), face, prism_, bound);
    note(bound.unrest);
    for (int lane = 0; lane < kLanes; ++lane) {
        bounds_[bound_count_][lane] = bound.values[lane] + prism_.stray;
    }
    bound_unrest_[bound_count_] = bound.unrest;
    bound_faces_[bound_count_] = face;
    bound_grips_[bound_count_++] = kNone;
    return true;
}

// max(z, w), where w is at most the distance to one hand face less a floor under all the others.
bool Judge::add_grip_bound(int grip, FaceId hand_face) {
    for (int index = 0; index < bound_count_; ++index) {
        if (bound_grips_[index] == grip && bound_faces_[index] == hand_face) {
            return false;
        }
    }
    Floats& values = bounds_[bound_count_];
    kernels_.outside_cylinder(reel_.grips_in(*span_)[grip], prism_, values);
    const float stray = prism_.stray + span_->sides[kItemSide]->strays[0][0];
    for (float& value : values.lane) {
        value += stray;
    }
    if (hand_face.exists()) {
        CornerBound hand;
        CornerBound others;
        kernels_.ceiling(solid_sweep(), hand_face, prism_, hand);
        COUNT(7);
        kernels_.floor(solid_sweep(), solid_->root, prism_, duel_.grips[grip].is_not_hand.data(),
                       peak_of(hand.values) + 2 * prism_.stray, others);
        note(hand.unrest);
        note(others.unrest);
        for (int lane = 0; lane < kLanes; ++lane) {
            values[lane] =
                std::max(values[lane], hand.values[lane] - others.values[lane] + 2 * prism_.stray);
        }
    }
    bound_faces_[bound_count_] = hand_face;
    bound_grips_[bound_count_++] = grip;
    return true;
}

// A blend's peak may be news for some of the solid's labels. The cell is settled all the same if a
// face of another label is everywhere as near as any of theirs, ties allowed.
bool Judge::is_covered(const Blend& blend) {
    bool any_uncovered = false;
    for (const int label : solid_->labels) {
        uncovered_[label] = threshold_of(label) < blend.peak ? 1 : 0;
        any_uncovered = any_uncovered || uncovered_[label] != 0;
    }
    if (!any_uncovered) {
        return true;
    }
    Floats covered{};
    float sum = 0;
    for (int index = 0; index < bound_count_; ++index) {
        if (bound_grips_[index] == kNone &&
            uncovered_[gauge_.label_of(1 - cell_->side, bound_faces_[index])] == 0) {
            const float weight = blend.weights[index] + 1e-6F;
            sum += weight;
            for (int lane = 0; lane < kLanes; ++lane) {
                covered[lane] += weight * bounds_[index][lane];
            }
        }
    }
    for (float& value : covered.lane) {
        value = value / sum + prism_.stray - kTieSlack;
    }
    CornerBound others;
    COUNT(8);
    kernels_.floor(solid_sweep(), solid_->root, prism_, uncovered_.data(),
                   std::max(peak_of(covered), 0.0F), others);
    note(others.unrest);
    for (int lane = 0; lane < kLanes; ++lane) {
        if (!(covered[lane] <= std::max(others.values[lane], 0.0F))) {
            COUNT(9);
            return false;
        }
    }
    return true;
}

Verdict Judge::choose_split() {
    float longest = 0;
    for (int corner = 0; corner < 3; ++corner) {
        for (const int end : {0, 4}) {
            const Float3 side = point_in(prism_.corners, end + (corner + 1) % 3) -
                                point_in(prism_.corners, end + corner);
            if (const float squared = glm::dot(side, side); squared > longest) {
                longest = squared;
                longest_side_ = corner;
            }
        }
    }
    if (span_->is_instant()) {
        return Verdict::kSplitPatch;
    }
    if (crossing_.exists()) {
        CornerBound bound;
        kernels_.ceiling(solid_sweep(), crossing_, prism_, bound);
        note(bound.unrest);
    }
    const float stray = unrest_.stray + prism_.stray;
    const bool time_is_looser =
        stray >= TUNE(1, 0.5F) * room_ ||
        TUNE(2, 1.0F) * unrest_.shift + TUNE(3, 4.0F) * stray >= std::sqrt(longest);
    return time_is_looser ? Verdict::kSplitTime : Verdict::kSplitPatch;
}

}  // namespace haft

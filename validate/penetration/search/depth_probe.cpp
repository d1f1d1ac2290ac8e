#include "validate/penetration/search/depth_probe.h"

#include <algorithm>
#include <utility>

namespace haft::validate {
namespace {

float distance_outside(const SweptGrips& grips, int grip, const Float3& point) {
    const SweptCylinder& cylinder = grips.cylinders[grip];
    const Float3 offset = grips.in_item(0, point) - cylinder.from;
    const float along = glm::dot(offset, cylinder.axis);
    const Float3 across = offset - cylinder.axis * along;
    const float squared = glm::dot(across, across);
    Float3 beyond = cylinder.axis * (along - std::clamp(along, 0.0F, cylinder.length));
    if (squared > cylinder.radius * cylinder.radius) {
        beyond += across * (1 - cylinder.radius / std::sqrt(squared));
    }
    const glm::mat4& outward = grips.frame_from_item[0];
    return glm::length(Float3(outward[0]) * beyond.x + Float3(outward[1]) * beyond.y +
                       Float3(outward[2]) * beyond.z);
}

}  // namespace

DepthProbe::DepthProbe(const CollisionPair& pair, const Kernels& kernels, PoseCache& poses,
                       Thresholds& thresholds)
    : pair_(pair), kernels_(kernels), poses_(poses), thresholds_(thresholds) {}

bool DepthProbe::applies(const PairGrip& grip, const ProbePoint& probe) const {
    if (probe.side == kOtherSide) {
        return grip.is_hand[label_of(kOtherSide, probe.face)] != 0;
    }
    return std::ranges::any_of(solid_of(probe).labels,
                               [&grip](int label) { return grip.is_hand[label] != 0; });
}

Reading DepthProbe::read(PoseSample& sample, const ProbePoint& probe, const Float3& point) const {
    Sweep& solid = *sample.instant.sides[1 - probe.side];
    const int root = solid_of(probe).root;
    Reading reading{.nearest = kernels_.nearest(solid, root, point, nullptr)};
    const int label = label_of(1 - probe.side, reading.nearest.face);
    reading.contact = pair_.contact(probe.side, label_of(probe.side, probe.face), label);
    reading.counted = reading.nearest.distance;
    for (int index = 0; index < std::ssize(pair_.grips); ++index) {
        const PairGrip& grip = pair_.grips[index];
        if (!applies(grip, probe)) {
            continue;
        }
        float unmeant = distance_outside(poses_.grips_in(sample.instant), index, point);
        FaceId hand_face = reading.nearest.face;
        if (unmeant < reading.counted && probe.side == kItemSide && grip.is_hand[label] == 0) {
            const Nearest hand = kernels_.nearest(solid, root, point, grip.is_hand.data());
            unmeant = std::max(unmeant, hand.distance - reading.nearest.distance);
            hand_face = hand.face;
        }
        if (unmeant < reading.counted) {
            reading.counted = unmeant;
            reading.grip = index;
            reading.hand_face = hand_face;
        }
    }
    return reading;
}

bool DepthProbe::is_sheathed(TimeInterval& interval, const Cell& cell, int label,
                             const FloatBox& box) const {
    if (cell.side == kItemSide || label == kMixedLabels || !poses_.item_is_still()) {
        return false;
    }
    const SweptGrips& grips = poses_.grips_in(interval);
    for (std::size_t index = 0; index < pair_.grips.size(); ++index) {
        const auto& [from, to] = pair_.grips[index].sheathed[cell.solid];
        if (from >= to || pair_.grips[index].is_hand[label] == 0) {
            continue;
        }
        const SweptCylinder& cylinder = grips.cylinders[index];
        const glm::mat4& inward = grips.item_from_frame[0];
        const Float3 slope = cylinder.axis * glm::mat3(inward);
        const float middle = glm::dot(slope, box.min + box.max) / 2 +
                             glm::dot(Float3(inward[3]) - cylinder.from, cylinder.axis);
        const float half = glm::dot(glm::abs(slope), box.max - box.min) / 2;
        if (middle - half > from && middle + half < to) {
            return true;
        }
    }
    return false;
}

Float3 DepthProbe::position_at(PoseSample& sample, const ProbePoint& probe) const {
    Prism prism;
    kernels_.make_prism(*sample.instant.sides[probe.side], probe.face,
                        {probe.barycentric, probe.barycentric, probe.barycentric}, prism);
    return point_in(prism.corners, 0);
}

bool DepthProbe::is_improvement(PoseSample& sample, const ProbePoint& probe, const Float3& point,
                                const Reading& reading) const {
    return reading.counted > thresholds_.improves_above(reading.contact, sample.instant.segments) &&
           !poses_.is_hidden(sample) &&
           kernels_.inside(*sample.instant.sides[1 - probe.side], solid_of(probe).root, point);
}

void DepthProbe::witness(PoseSample& sample, const ProbePoint& probe) {
    const Float3 point = position_at(sample, probe);
    const Reading reading = read(sample, probe, point);
    if (is_improvement(sample, probe, point, reading)) {
        record(sample, probe, point, reading);
    }
}

void DepthProbe::witness_ends(const TimeInterval& interval, PoseSample& end,
                              const ProbePoint& probe, const Float3& point,
                              const Reading& reading) {
    if (interval.is_instant() || is_improvement(end, probe, point, reading)) {
        record(end, probe, point, reading);
    }
    PoseSample& other = &end == interval.from ? *interval.to : *interval.from;
    if (&other != &end &&
        reading.counted > thresholds_.improves_above(reading.contact, other.instant.segments)) {
        witness(other, probe);
    }
}

void DepthProbe::record(PoseSample& sample, const ProbePoint& probe, const Float3& point,
                        const Reading& reading) {
    const bool known = thresholds_.is_over(reading.contact, sample.instant.segments);
    thresholds_.record(
        reading.contact, sample.instant.segments,
        {reading.counted, sample.time, point, probe, reading.nearest.face, poses_.draw().pivot()});
    if (!known && sample.index != kNone) {
        follow(sample.index, 1, reading.contact, probe);
        follow(sample.index, -1, reading.contact, probe);
    }
}

void DepthProbe::follow(int from, int step, int contact, const ProbePoint& probe) {
    int index = from + step;
    for (; index >= 0 && index < poses_.sample_count(); index += step) {
        PoseSample& sample = poses_.sample_at(index);
        if (thresholds_.is_over(contact, sample.instant.segments)) {
            return;
        }
        const Float3 point = position_at(sample, probe);
        const Reading reading = read(sample, probe, point);
        if (reading.contact != contact || !is_improvement(sample, probe, point, reading)) {
            return;
        }
        thresholds_.record(contact, sample.instant.segments,
                           {reading.counted, sample.time, point, probe, reading.nearest.face,
                            poses_.draw().pivot()});
    }
    if (index > 0) {
        unfinished_.push_back(probe);
    }
}

void DepthProbe::resume() {
    for (const ProbePoint& probe : std::exchange(unfinished_, {})) {
        witness(poses_.sample_at(0), probe);
    }
}

}  // namespace haft::validate

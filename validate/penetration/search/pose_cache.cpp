#include "validate/penetration/search/pose_cache.h"

#include <algorithm>

namespace haft::validate {
namespace {

// Rigs hide things with scales from 0 to 0.001. A speck must be small by both measures, so that
// neither a tiny item nor a vast one that is scaled to fit is taken for hidden.
constexpr double kSpeckFraction = 0.002;  // Of the item's own size.
constexpr double kLargestSpeck = 2 * kMillimetre;
// With one size for pose samples and intervals alike, an interval at just that size would be halved
// for ever.
constexpr double kSpecksInHiddenInterval = 1.5;

// A range of the draw with less slack than this is as good as its pivot.
constexpr double kNegligibleSlack = 1e-6;
constexpr std::size_t kMostKeptDraws = 4096;

// Heuristics, which change the time taken and never the guarantees. Bounds follow a shift in time
// and lose little by it, while all of a draw's slack is lost.
constexpr float kShiftAgainstSlack = 0.2F;
constexpr float kNegligibleShiftInTime = 2e-5F;
constexpr double kBriefInterval = 1e-3;

std::vector<Boxes> reach_boxes(std::span<const Deformer> deformers) {
    std::vector<Boxes> boxes((deformers.size() + kLanes - 1) / kLanes);
    for (std::size_t index = 0; index < deformers.size(); ++index) {
        const int lane = static_cast<int>(index % kLanes);
        set_point(boxes[index / kLanes].min, lane, deformers[index].reach.min);
        set_point(boxes[index / kLanes].max, lane, deformers[index].reach.max);
    }
    return boxes;
}

void reset_posed(PosedSurface& posed, const PairSide& side, const RelativeMotion& motion) {
    posed.deformers.resize((side.deformers.size() + kLanes - 1) / kLanes);
    posed.tops.resize(side.tree->top_nodes);
    posed.forget();
    motion.write_matrices(side.deformers, posed.deformers.data());
}

void reset_sweep(Sweep& sweep, const PairSide& side, PosedSurface& from, PosedSurface& to) {
    sweep.tree = side.tree;
    sweep.from = &from;
    sweep.to = &to;
    sweep.chord_errors.assign(from.deformers.size(), Floats{});
    sweep.tops.resize(side.tree->top_nodes);
    sweep.forget();
}

Mat4 first_deformer(const PosedSurface& posed) {
    Mat4 matrix(1);
    for (int column = 0; column < 4; ++column) {
        matrix[column] = Vec4(point_in(posed.deformers[0][column], 0), column == 3 ? 1 : 0);
    }
    return matrix;
}

double longest_diagonal(const Box& box, const Mat3& matrix) {
    const Vec3 size = box.max - box.min;
    double longest = 0;
    for (const Vec3& direction : {Vec3(1), Vec3(-1, 1, 1), Vec3(1, -1, 1), Vec3(1, 1, -1)}) {
        longest = std::max(longest, glm::length(matrix * (size * direction)));
    }
    return longest;
}

// A bound on the matrix's norm, by Gershgorin's theorem. It is exact for an even scale.
double greatest_stretch(const Mat3& matrix) {
    const Mat3 square = glm::transpose(matrix) * matrix;
    double most = 0;
    for (int column = 0; column < 3; ++column) {
        most = std::max(most, glm::dot(glm::abs(square[column]), Vec3(1)));
    }
    return std::sqrt(most);
}

Matrices in_prism_lanes(const std::array<glm::mat4, 2>& ends) {
    Matrices matrices{};
    for (int column = 0; column < 4; ++column) {
        for (int lane = 0; lane < kLanes; ++lane) {
            set_point(matrices[column], lane, ends[lane / 4][column]);
        }
    }
    return matrices;
}

}  // namespace

PoseCache::PoseCache(RelativeMotion motion, const CollisionPair& pair, const Kernels& kernels)
    : pair_(pair), kernels_(kernels), motion_(std::move(motion)) {
    for (int side = 0; side < 2; ++side) {
        const PairSide& surface = pair.sides[side];
        reach_[side] = reach_boxes(surface.deformers);
        still_[side] = std::ranges::all_of(surface.deformers, [this](const Deformer& deformer) {
            return motion_.is_still(deformer);
        });
        if (still_[side]) {
            reset_posed(still_posed_[side], surface, motion_);
            reset_sweep(still_sweeps_[side], surface, still_posed_[side], still_posed_[side]);
            reset_sweep(slack_sweeps_[side], surface, still_posed_[side], still_posed_[side]);
        }
    }
    set_draw({});
    if (still_[kItemSide]) {
        kernels_.skin_all(still_sweeps_[kItemSide]);
        fill_grips(still_sweeps_[kItemSide], still_grips_);
    }
}

void PoseCache::pose_joints(int side, PosedSurface& posed) const {
    if (drawn_->joints[side].empty() || posed.deformers.empty()) {
        return;
    }
    const Mat4 frame_from_item = first_deformer(posed);
    for (std::size_t index = 1; index <= drawn_->joints[side].size(); ++index) {
        const Mat4 matrix = frame_from_item * drawn_->joints[side][index - 1];
        for (int column = 0; column < 4; ++column) {
            set_point(posed.deformers[index / kLanes][column], static_cast<int>(index % kLanes),
                      Float3(matrix[column]));
        }
    }
    posed.forget();
}

// The first deformer's chord error holds for the bow at any one draw. The slack is in the item
// frame, and that frame's matrix is within its chord error, over the reach, of its straight path.
void PoseCache::add_slack(int side, Sweep& sweep) const {
    const float carried = sweep.chord_errors[0][0];
    const Vec3 size = pair_.sides[side].deformers[0].reach.size();
    const double scale = std::max(greatest_stretch(Mat3(first_deformer(*sweep.from))),
                                  greatest_stretch(Mat3(first_deformer(*sweep.to)))) +
                         2 * carried / std::min({size.x, size.y, size.z});
    for (std::size_t index = 1; index <= drawn_->slack[side].size(); ++index) {
        sweep.chord_errors[index / kLanes][static_cast<int>(index % kLanes)] =
            carried + static_cast<float>(scale * drawn_->slack[side][index - 1]);
    }
    sweep.has_slack = true;
    sweep.forget();
}

void PoseCache::add_slack(TimeInterval& interval) const {
    for (int side = 0; side < 2; ++side) {
        if (pair_.sides[side].draw != nullptr &&
            interval.sides[side] == &interval.own_sides[side]) {
            add_slack(side, interval.own_sides[side]);
        }
    }
}

void PoseCache::set_draw(const DrawRange& range) {
    if (draws_.size() == kMostKeptDraws) {
        draws_.clear();
    }
    const auto [entry, is_new] = draws_.try_emplace({range.from, range.to});
    drawn_ = &entry->second;
    draw_ = range;
    greatest_slack_ = 0;
    for (int side = 0; side < 2; ++side) {
        const DrawPath* path = pair_.sides[side].draw;
        if (path == nullptr) {
            continue;
        }
        if (is_new) {
            entry->second.joints[side] = path->pose(range.pivot());
            entry->second.slack[side] = path->slack(range);
        }
        greatest_slack_ = std::max(greatest_slack_, std::ranges::max(drawn_->slack[side]));
        if (still_[side]) {
            if (is_new) {
                pose_joints(side, still_posed_[side]);
                add_slack(side, slack_sweeps_[side]);
                entry->second.still_deformers[side] = still_posed_[side].deformers;
                entry->second.still_errors[side] = slack_sweeps_[side].chord_errors;
            }
            still_posed_[side].deformers = drawn_->still_deformers[side];
            slack_sweeps_[side].chord_errors = drawn_->still_errors[side];
            still_posed_[side].forget();
            still_sweeps_[side].forget();
            slack_sweeps_[side].forget();
            continue;
        }
        for (std::deque<PoseSample>* all : {&samples_, &middles_}) {
            for (PoseSample& sample : *all) {
                pose_joints(side, sample.posed[side]);
                sample.instant.own_sides[side].forget();
            }
        }
    }
    for (TimeInterval& interval : intervals_) {
        add_slack(interval);
    }
}

bool PoseCache::draw_is_looser(const TimeInterval& interval,
                               const std::array<float, 2>& chord_errors, float shift) const {
    if (greatest_slack_ < kNegligibleSlack) {
        return false;
    }
    float by_draw = 0;
    float by_time = kShiftAgainstSlack * shift;
    for (int side = 0; side < 2; ++side) {
        const float in_time = pair_.sides[side].draw != nullptr
                                  ? interval.sides[side]->chord_errors[0][0]
                                  : chord_errors[side];
        by_time += in_time;
        by_draw += std::max(chord_errors[side] - in_time, 0.0F);
    }
    return by_draw > std::max(by_time, kNegligibleShiftInTime) ||
           (by_time < kNegligibleShiftInTime &&
            interval.to->time - interval.from->time < kBriefInterval);
}

void PoseCache::set_sample(PoseSample& sample, double time, int index) {
    sample.time = time;
    sample.index = index;
    motion_.pose(time);
    for (int side = 0; side < 2; ++side) {
        if (!still_[side]) {
            reset_posed(sample.posed[side], pair_.sides[side], motion_);
            pose_joints(side, sample.posed[side]);
        }
    }
    set_interval(sample.instant, sample, sample, 0);
}

void PoseCache::set_interval(TimeInterval& interval, PoseSample& from, PoseSample& to,
                             SegmentSet segments) {
    interval.from = &from;
    interval.to = &to;
    interval.segments = segments;
    interval.grips.cylinders.clear();
    for (int side = 0; side < 2; ++side) {
        const bool has_slack = pair_.sides[side].draw != nullptr && !interval.is_instant();
        interval.sides[side] = still_[side] ? &(has_slack ? slack_sweeps_ : still_sweeps_)[side]
                                            : &interval.own_sides[side];
        if (!still_[side]) {
            reset_sweep(interval.own_sides[side], pair_.sides[side], from.posed[side],
                        to.posed[side]);
        }
    }
}

void PoseCache::load_window(const Timeline& timeline, std::span<const Segment> segments) {
    const std::size_t base = segments.front().first;
    sample_count_ = static_cast<int>(segments.back().last - base + 1);
    samples_.resize(std::max<std::size_t>(samples_.size(), sample_count_));
    for (int index = 0; index < sample_count_; ++index) {
        set_sample(samples_[index], timeline.times[base + index], index);
    }
    segments_.clear();
    for (int side = 0; side < 2; ++side) {
        segment_errors_[side].assign(segments.size() * reach_[side].size(), Floats{});
    }
    for (const Segment& segment : segments) {
        const std::size_t index = segments_.size();
        segments_.push_back({segment.first - base, segment.last - base});
        samples_[segment.first - base].instant.segments |= SegmentSet{1} << index;
        samples_[segment.last - base].instant.segments |= SegmentSet{1} << index;
        if (segment.first == segment.last) {
            continue;
        }
        motion_.bound(timeline.times[segment.first], timeline.times[segment.last]);
        for (int side = 0; side < 2; ++side) {
            if (!still_[side]) {
                motion_.write_chord_errors(pair_.sides[side].deformers,
                                           &segment_errors_[side][index * reach_[side].size()]);
            }
        }
    }
}

TimeInterval& PoseCache::interval_at(std::size_t depth) {
    intervals_.resize(std::max(intervals_.size(), depth + 1));
    return intervals_[depth];
}

// A true path stays within its segment's chord error of the polyline through the window's pose
// samples, and that polyline is furthest from the interval's straight path at one of its
// corners.
TimeInterval& PoseCache::open_segments(int first, int last, std::size_t depth) {
    PoseSample& from = samples_[segments_[first].first];
    PoseSample& to = samples_[segments_[last].last];
    if (&from == &to && !has_draw()) {
        return from.instant;
    }
    TimeInterval& interval = interval_at(depth);
    set_interval(interval, from, to,
                 (~SegmentSet{0} >> (kWindowSegments - 1 - (last - first))) << first);
    for (int side = 0; side < 2; ++side) {
        for (int index = from.index + 1; index < to.index && !still_[side]; ++index) {
            const PoseSample& between = samples_[index];
            kernels_.measure_chord_errors(
                reach_[side], from.posed[side].deformers.data(), to.posed[side].deformers.data(),
                between.posed[side].deformers.data(),
                static_cast<float>((between.time - from.time) / (to.time - from.time)),
                interval.own_sides[side].chord_errors.data());
        }
    }
    add_segment_errors(interval, first, last);
    add_slack(interval);
    return interval;
}

void PoseCache::add_segment_errors(TimeInterval& interval, int first, int last) {
    for (int side = 0; side < 2; ++side) {
        const std::size_t count = still_[side] ? 0 : reach_[side].size();
        for (std::size_t eight = 0; eight < count; ++eight) {
            Floats most{};
            for (int segment = first; segment <= last; ++segment) {
                for (int lane = 0; lane < kLanes; ++lane) {
                    most[lane] =
                        std::max(most[lane], segment_errors_[side][segment * count + eight][lane]);
                }
            }
            for (int lane = 0; lane < kLanes; ++lane) {
                interval.own_sides[side].chord_errors[eight][lane] += most[lane];
            }
        }
    }
}

PoseSample& PoseCache::open_middle(const TimeInterval& interval, std::size_t depth) {
    middles_.resize(std::max(middles_.size(), depth + 1));
    PoseSample& middle = middles_[depth];
    set_sample(middle, (interval.from->time + interval.to->time) / 2, kNone);
    middle.instant.segments = interval.segments;
    return middle;
}

TimeInterval& PoseCache::open_between(PoseSample& from, PoseSample& to, SegmentSet segments,
                                      std::size_t depth) {
    TimeInterval& interval = interval_at(depth);
    set_interval(interval, from, to, segments);
    motion_.bound(from.time, to.time);
    for (int side = 0; side < 2; ++side) {
        if (!still_[side]) {
            motion_.write_chord_errors(pair_.sides[side].deformers,
                                       interval.own_sides[side].chord_errors.data());
        }
    }
    add_slack(interval);
    return interval;
}

float PoseCache::greatest_move(const TimeInterval& interval) const {
    float greatest = 0;
    for (int side = 0; side < 2; ++side) {
        const Sweep& sweep = *interval.sides[side];
        std::vector<Floats> moves = sweep.chord_errors;
        const Matrices* start = sweep.from->deformers.data();
        kernels_.measure_chord_errors(reach_[side], start, start, sweep.to->deformers.data(), 0,
                                      moves.data());
        for (const Floats& eight : moves) {
            greatest = std::max(greatest, 2 * std::ranges::max(eight.lane));
        }
    }
    return greatest;
}

bool PoseCache::is_hidden(const PoseSample& sample) const {
    return stays_within_specks(sample.instant, 1);
}

bool PoseCache::stays_hidden(const TimeInterval& interval) const {
    return stays_within_specks(interval, kSpecksInHiddenInterval);
}

// Along straight paths a diagonal is longest at an end, and each of its two corners has a chord
// error.
bool PoseCache::stays_within_specks(const TimeInterval& interval, double specks) const {
    for (int side = 0; side < 2; ++side) {
        if (!pair_.sides[side].is_item) {
            continue;
        }
        const Box& reach = pair_.sides[side].deformers[0].reach;
        const Sweep& sweep = *interval.sides[side];
        const double speck =
            std::min(kLargestSpeck, kSpeckFraction * glm::distance(reach.min, reach.max));
        const double room = specks * speck - 2 * sweep.chord_errors[0][0];
        if (longest_diagonal(reach, Mat3(first_deformer(*sweep.from))) < room &&
            longest_diagonal(reach, Mat3(first_deformer(*sweep.to))) < room) {
            return true;
        }
    }
    return false;
}

void PoseCache::release(PoseSample& sample) const {
    // The search comes back for the other half of a draw.
    for (int side = 0; side < 2 && !has_draw(); ++side) {
        sample.instant.own_sides[side].forget();
        sample.posed[side].forget();
    }
}

const SweptGrips& PoseCache::fill_grips(const Sweep& item, SweptGrips& grips) const {
    if (grips.cylinders.size() == pair_.grips.size()) {
        return grips;
    }
    grips.scale = 1e-12F;
    for (int end = 0; end < 2; ++end) {
        const Mat4 matrix = first_deformer(end == 0 ? *item.from : *item.to);
        for (int axis = 0; axis < 3; ++axis) {
            grips.scale = std::max(grips.scale, glm::length(Float3(matrix[axis])));
        }
        grips.frame_from_item[end] = matrix;
        // An item scaled to nothing has no inverse. Zero then stands in, which is safe: any point
        // of the cylinder gives an upper bound on the distance to it.
        grips.item_from_frame[end] =
            std::abs(glm::determinant(Mat3(matrix))) > 1e-18 ? glm::inverse(matrix) : Mat4(0);
    }
    for (const PairGrip& grip : pair_.grips) {
        const auto& [from, to, radius] = grip.cylinder;
        grips.cylinders.push_back(
            {in_prism_lanes(grips.frame_from_item), in_prism_lanes(grips.item_from_frame), from,
             glm::normalize(to - from), static_cast<float>(glm::length(to - from)),
             static_cast<float>(radius)});
    }
    return grips;
}

}  // namespace haft::validate

#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "validate/penetration/kernels/kernels.h"
#include "validate/penetration/search/collision_pair.h"
#include "validate/penetration/search/timeline.h"
#include "validate/penetration/sweep/relative_motion.h"

namespace haft::validate {

/// A bit for each segment of the current window.
using SegmentSet = std::uint64_t;
constexpr std::size_t kWindowSegments = 64;

struct PoseSample;

/// The item's transform at both ends of an interval, and its grips there.
struct SweptGrips {
    std::array<glm::mat4, 2> frame_from_item{};
    std::array<glm::mat4, 2> item_from_frame{};
    float scale = 0;  ///< The greatest along any of the item's axes, at either end.
    std::vector<SweptCylinder> cylinders;

    [[nodiscard]] Float3 in_item(int end, const Float3& point) const {
        const glm::mat4& inward = item_from_frame[end];
        return Float3(inward[0]) * point.x + Float3(inward[1]) * point.y +
               Float3(inward[2]) * point.z + Float3(inward[3]);
    }
};

/// Both sides of a collision pair over a stretch of time, or at one instant.
struct TimeInterval {
    PoseSample* from = nullptr;
    PoseSample* to = nullptr;
    SegmentSet segments = 0;  ///< Those that it covers or lies in.
    std::array<Sweep*, 2> sides{};
    std::array<Sweep, 2> own_sides;
    SweptGrips grips;  ///< Filled by PoseCache::grips_in.

    /// Whether it is a pose sample's own, with one time and one draw, and so no error.
    [[nodiscard]] bool is_instant() const;
};

/// Both sides posed at one time.
struct PoseSample {
    double time = 0;
    int index = kNone;  ///< In the window, or kNone inside a segment.
    std::array<PosedSurface, 2> posed;
    TimeInterval instant;
};

inline bool TimeInterval::is_instant() const {
    return this == &from->instant;
}

/// Poses a collision pair through one clip, a window of segments at a time. What it returns is
/// overwritten by later calls.
class PoseCache {
public:
    PoseCache(RelativeMotion motion, const CollisionPair& pair, const Kernels& kernels);

    void load_window(const Timeline& timeline, std::span<const Segment> segments);
    [[nodiscard]] int sample_count() const { return sample_count_; }
    [[nodiscard]] PoseSample& sample_at(int index) { return samples_[index]; }

    /// The window's segments `first` to `last`. One interval is open at each depth.
    [[nodiscard]] TimeInterval& open_segments(int first, int last, std::size_t depth);

    /// A pose sample halfway through an interval that lies in one segment. One is open at each
    /// depth.
    [[nodiscard]] PoseSample& open_middle(const TimeInterval& interval, std::size_t depth);
    [[nodiscard]] TimeInterval& open_between(PoseSample& from, PoseSample& to, SegmentSet segments,
                                             std::size_t depth);

    /// Whether a side is a bow. Pose samples then have it at the pivot of `draw`, and intervals
    /// cover all of that range, by chord errors that include its slack.
    [[nodiscard]] bool has_draw() const {
        return pair_.sides[kItemSide].draw != nullptr || pair_.sides[kOtherSide].draw != nullptr;
    }
    [[nodiscard]] const DrawRange& draw() const { return draw_; }

    /// Open intervals and pose samples stay valid, but nodes opened in their sweeps do not.
    void set_draw(const DrawRange& range);

    /// Whether halving the draw tightens a bound more than halving the time. `chord_errors` are
    /// those of each side at the place in question, and `shift` is how far the sides move there.
    [[nodiscard]] bool draw_is_looser(const TimeInterval& interval,
                                      const std::array<float, 2>& chord_errors, float shift) const;

    /// A bound on how far any point gets from where it starts an interval.
    [[nodiscard]] float greatest_move(const TimeInterval& interval) const;

    /// Whether an item is scaled away to a speck, as games hide things. Nothing is measured then.
    [[nodiscard]] bool is_hidden(const PoseSample& sample) const;

    /// Whether an item is a speck all through an interval, which then needs no search.
    [[nodiscard]] bool stays_hidden(const TimeInterval& interval) const;

    /// Frees what was skinned for a pose sample that the search has passed.
    void release(PoseSample& sample) const;

    [[nodiscard]] const SweptGrips& grips_in(TimeInterval& interval) const {
        return still_[kItemSide] ? still_grips_
                                 : fill_grips(*interval.sides[kItemSide], interval.grips);
    }

    [[nodiscard]] bool item_is_still() const { return still_[kItemSide]; }

private:
    /// By side, the joints of a bow at a range's pivot, and their slack.
    struct DrawPoses {
        std::array<std::vector<Mat4>, 2> joints;
        std::array<std::vector<double>, 2> slack;
        std::array<std::vector<Matrices>, 2> still_deformers;  ///< Where its bone is still.
        std::array<std::vector<Floats>, 2> still_errors;
    };

    [[nodiscard]] bool stays_within_specks(const TimeInterval& interval, double specks) const;
    void set_sample(PoseSample& sample, double time, int index);
    void set_interval(TimeInterval& interval, PoseSample& from, PoseSample& to,
                      SegmentSet segments);
    void pose_joints(int side, PosedSurface& posed) const;
    void add_slack(int side, Sweep& sweep) const;
    void add_slack(TimeInterval& interval) const;
    void add_segment_errors(TimeInterval& interval, int first, int last);
    [[nodiscard]] TimeInterval& interval_at(std::size_t depth);
    const SweptGrips& fill_grips(const Sweep& item, SweptGrips& grips) const;

    const CollisionPair& pair_;
    const Kernels& kernels_;
    RelativeMotion motion_;
    std::array<std::vector<Boxes>, 2> reach_;
    std::array<bool, 2> still_{};
    std::array<PosedSurface, 2> still_posed_;
    std::array<Sweep, 2> still_sweeps_;
    SweptGrips still_grips_;
    DrawRange draw_;
    std::map<std::pair<double, double>, DrawPoses> draws_;  ///< The search returns to most ranges.
    const DrawPoses* drawn_ = nullptr;                      ///< That of `draw_`.
    double greatest_slack_ = 0;
    std::array<Sweep, 2> slack_sweeps_;  ///< Of a still bow, in every interval but an instant.
    std::vector<Segment> segments_;      ///< Their ends index `samples_`.
    std::array<std::vector<Floats>, 2> segment_errors_;  ///< By segment, then by deformer.
    std::deque<PoseSample> samples_;
    int sample_count_ = 0;
    std::deque<PoseSample> middles_;
    std::deque<TimeInterval> intervals_;
};

}  // namespace haft::validate

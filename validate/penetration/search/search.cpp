#include "validate/penetration/search/search.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "validate/penetration/search/hints.h"
#include "validate/penetration/through/through_search.h"

namespace haft::validate {
namespace {

constexpr double kShortestInterval = 1e-9;
constexpr float kNegligibleMove = 5e-6F;
constexpr float kMostUsefulChordError = 0.02F;
constexpr int kMostPatchSplits = 100;
constexpr int kStepsToPose = 20;  // About what a new interval costs, in cells.
// The pairing fails once a window is undecided, so the rest must not each take as long.
constexpr int kHasteOnceUndecided = 20;

// A cell or branch that could not be dropped over an interval, and is tried in its halves.
struct Pending {
    Cell cell;
    unsigned branches = 0;  ///< Where set, it is these branches of the node in `cell.face`.
    bool by_draw = false;   ///< The halves are those of a bow's draw, and not of the time.
};

FloatBox lane_box(const Boxes& boxes, int lane, float margin) {
    return {point_in(boxes.min, lane) - margin, point_in(boxes.max, lane) + margin};
}

bool boxes_meet(const FloatBox& one, const FloatBox& other) {
    return one.min.x <= other.max.x && other.min.x <= one.max.x && one.min.y <= other.max.y &&
           other.min.y <= one.max.y && one.min.z <= other.max.z && other.min.z <= one.max.z;
}

float longest_side_of(const FloatBox& box) {
    const Float3 size = box.max - box.min;
    return std::max({size.x, size.y, size.z});
}

// How far the middle of a branch's box moves.
float shift_of(const SweptNode& node, int lane) {
    const FloatBox from = lane_box(node.from->boxes, lane, 0);
    const FloatBox to = lane_box(node.to->boxes, lane, 0);
    return glm::length(to.min + to.max - from.min - from.max) / 2;
}

class PairSearch {
public:
    PairSearch(const CollisionPair& pair, const Kernels& kernels, PoseCache& poses,
               const SearchSettings& settings)
        : pair_(pair),
          kernels_(kernels),
          poses_(poses),
          settings_(settings),
          thresholds_(pair.rules, settings.goal, settings.precision),
          depth_probe_(pair, kernels, poses, thresholds_),
          bounder_(pair, kernels, poses, thresholds_, depth_probe_) {
        for (int side = 0; side < 2; ++side) {
            add_roots(side);
        }
        if (settings.goal == Goal::kFindings && !pair.through_rules.empty()) {
            through_.emplace(pair, kernels, poses, settings.precision);
        }
    }

    void search_window(const Timeline& timeline, std::span<const Segment> segments) {
        poses_.load_window(timeline, segments);
        depth_probe_.resume();
        const std::int64_t max_steps =
            settings_.max_steps / (undecided_.empty() ? 1 : kHasteOnceUndecided);
        steps_left_ = max_steps;
        released_ = 0;
        search_segments(0, static_cast<int>(segments.size()) - 1, 0, 0);
        if (through_) {
            const std::vector<TimeRange> left =
                through_->search_window(timeline, segments, thresholds_, max_steps);
            undecided_.insert(undecided_.end(), left.begin(), left.end());
            std::ranges::sort(undecided_, {}, &TimeRange::from);
        }
        thresholds_.close_window(timeline, segments);
    }

    SearchResult finish() {
        return {thresholds_.take_records(),
                through_ ? through_->take_records() : std::vector<ContactRecord>(),
                std::move(undecided_)};
    }

private:
    void add_roots(int side) {
        const SkinTree& probes = *pair_.sides[side].tree;
        const SkinTree& solids = *pair_.sides[1 - side].tree;
        for (int solid = 0; solid < std::ssize(solids.shells); ++solid) {
            for (std::size_t shell = 0;
                 shell < probes.shells.size() && is_solid(solids.shells[solid].solidity);
                 shell += kLanes) {
                const int top = probes.nodes[probes.shells[shell].root].parent;
                pending_.push_back({{side, solid, {top}}, probes.nodes[top].branches});
            }
        }
    }

    // Both searches take the pending list from `start` on, and leave the list as they found it.
    void search_segments(int first, int last, std::size_t start, std::size_t depth) {
        TimeInterval& interval = poses_.open_segments(first, last, depth);
        if (first == last) {
            search_within_segment(interval, start, depth);
            for (; released_ < interval.to->index; ++released_) {
                poses_.release(poses_.sample_at(released_));
            }
            return;
        }
        search_interval(interval, start, [&](std::size_t left) {
            const int middle = (first + last) / 2;
            search_segments(first, middle, left, depth + 1);
            search_segments(middle + 1, last, left, depth + 1);
        });
    }

    void search_within_segment(TimeInterval& interval, std::size_t start, std::size_t depth) {
        search_interval(interval, start, [&](std::size_t left) {
            if (interval.to->time - interval.from->time < kShortestInterval) {
                finish_at_ends(interval, left);
            } else {
                PoseSample& middle = poses_.open_middle(interval, depth);
                search_within_segment(
                    poses_.open_between(*interval.from, middle, interval.segments, depth + 1), left,
                    depth + 1);
                search_within_segment(
                    poses_.open_between(middle, *interval.to, interval.segments, depth + 1), left,
                    depth + 1);
            }
        });
    }

    // Visits the interval. What is left is searched in each half of the draw or, from the index
    // that `halve_time` is given, in each half of the time.
    template <typename HalveTime>
    void search_interval(TimeInterval& interval, std::size_t start, const HalveTime& halve_time) {
        const std::size_t end = pending_.size();
        if (visit_pending(interval, start)) {
            const std::size_t for_draw = poses_.has_draw() ? put_draws_last(end) : pending_.size();
            if (for_draw < pending_.size()) {
                const DrawRange whole = poses_.draw();
                for (const DrawRange& half : whole.halves()) {
                    poses_.set_draw(half);
                    search_interval(interval, for_draw, halve_time);
                }
                poses_.set_draw(whole);
                pending_.resize(for_draw);
            }
            if (for_draw > end) {
                halve_time(end);
            }
        }
        pending_.resize(end);
    }

    // Returns the index of the first of them.
    std::size_t put_draws_last(std::size_t start) {
        const auto first =
            std::stable_partition(pending_.begin() + static_cast<std::ptrdiff_t>(start),
                                  pending_.end(), [](const Pending& one) { return !one.by_draw; });
        return first - pending_.begin();
    }

    // An interval this short is as good as its two ends, unless something truly leaps in it.
    void finish_at_ends(const TimeInterval& interval, std::size_t start) {
        if (poses_.greatest_move(interval) > kNegligibleMove) {
            give_up(interval);
            return;
        }
        visit_pending(interval.from->instant, start);
        visit_pending(interval.to->instant, start);
    }

    // Returns whether the interval's halves have work to do.
    bool visit_pending(TimeInterval& interval, std::size_t start) {
        if (poses_.stays_hidden(interval)) {
            return false;
        }
        steps_left_ -= kStepsToPose;
        const std::size_t end = pending_.size();
        for (std::size_t index = start; index < end; ++index) {
            const Pending next = pending_[index];
            if (next.branches != 0) {
                visit_branches(interval, next.cell, next.branches);
            } else {
                visit_cell(interval, next.cell, 0);
            }
        }
        if (steps_left_ < 0) {
            give_up(interval);
            return false;
        }
        return pending_.size() > end;
    }

    void give_up(const TimeInterval& interval) {
        undecided_.push_back({interval.from->time, interval.to->time});
    }

    // Where the solid can be at all. A point deeper than d is at least d inside that box.
    FloatBox solid_box(TimeInterval& interval, const Cell& cell) const {
        Sweep& sweep = *interval.sides[1 - cell.side];
        const TreeNode& root = sweep.tree->nodes[sweep.tree->shells[cell.solid].root];
        const SweptNode& top = kernels_.open(sweep, root.parent);
        return lane_box(top.boxes, root.lane_in_parent, top.chord_error[root.lane_in_parent]);
    }

    void visit_branches(TimeInterval& interval, Cell cell, unsigned branches) {
        const SweptNode& node = kernels_.open(*interval.sides[cell.side], cell.face.node);
        const FloatBox solid = solid_box(interval, cell);
        std::array<unsigned, 2> deferred{};  // For the time, and for the draw.
        for (; branches != 0 && --steps_left_ >= 0; branches &= branches - 1) {
            const int lane = std::countr_zero(branches);
            const FloatBox box = lane_box(node.boxes, lane, node.chord_error[lane]);
            if (!boxes_meet(box, solid)) {
                continue;
            }
            const float lowest =
                bounder_.lowest_threshold(interval, cell.side, node.shape->label[lane], cell.solid);
            const FloatBox deep{solid.min + lowest, solid.max - lowest};
            cell.face.lane = static_cast<std::uint8_t>(lane);
            if (boxes_meet(deep, deep) && boxes_meet(box, deep)) {
                if (const Decision decision = visit_branch(interval, cell, node, deep);
                    decision != Decision::kDrop) {
                    deferred[decision == Decision::kSplitDraw ? 1 : 0] |= 1U << lane;
                }
            }
        }
        cell.inside = false;
        for (const int by_draw : {0, 1}) {
            if (deferred[by_draw] != 0) {
                pending_.push_back({cell, deferred[by_draw], by_draw == 1});
            }
        }
    }

    // Returns kDrop once the branch is dealt with, or else what to halve first.
    Decision visit_branch(TimeInterval& interval, Cell cell, const SweptNode& node,
                          const FloatBox& deep) {
        const int lane = cell.face.lane;
        const FloatBox box = lane_box(node.boxes, lane, node.chord_error[lane]);
        if (depth_probe_.is_sheathed(interval, cell, node.shape->label[lane], box)) {
            return Decision::kDrop;
        }
        if (!cell.inside) {
            Sweep& solid = *interval.sides[1 - cell.side];
            const int root = solid.tree->shells[cell.solid].root;
            MotionError motion_error;
            if (!kernels_.box_touches(solid, root, box, motion_error)) {
                if (!kernels_.inside(solid, root, (box.min + box.max) / 2.0F)) {
                    return Decision::kDrop;
                }
                cell.inside = true;
            } else if (!interval.is_instant() &&
                       moves_too_much(interval, node, lane, motion_error)) {
                std::array<float, 2> errors{motion_error.chord_error, motion_error.chord_error};
                errors[cell.side] = node.chord_error[lane];
                return poses_.draw_is_looser(interval, errors,
                                             motion_error.shift + shift_of(node, lane))
                           ? Decision::kSplitDraw
                           : Decision::kSplitTime;
            }
        }
        if ((node.shape->blocks >> lane & 1U) == 0) {
            cell.face = {node.shape->child[lane]};
            visit_branches(interval, cell,
                           interval.sides[cell.side]->tree->nodes[cell.face.node].branches);
            return Decision::kDrop;
        }
        unsigned faces = kernels_.faces_in(
            *interval.sides[cell.side], cell.face.node, lane,
            {deep.min - node.chord_error[lane], deep.max + node.chord_error[lane]});
        for (; faces != 0; faces &= faces - 1) {
            cell.face.block_lane = static_cast<std::uint8_t>(std::countr_zero(faces));
            cell.hint = hints_.recall(cell);
            visit_cell(interval, cell, 0);
        }
        return Decision::kDrop;
    }

    // Descending into a branch that moves by more than its own size drops little. Boxes tell
    // that only roughly, so inside a segment, where time could be halved for ever, only chord
    // errors count.
    static bool moves_too_much(const TimeInterval& interval, const SweptNode& node, int lane,
                               const MotionError& solid) {
        const FloatBox from = lane_box(node.from->boxes, lane, 0);
        const FloatBox to = lane_box(node.to->boxes, lane, 0);
        const float shift = solid.shift + shift_of(node, lane);
        const float chord_error = solid.chord_error + node.chord_error[lane];
        const float size = std::max(longest_side_of(from), longest_side_of(to));
        return chord_error > kMostUsefulChordError ||
               (!std::has_single_bit(interval.segments) && 2 * shift + 8 * chord_error > size);
    }

    void visit_cell(TimeInterval& interval, Cell cell, int splits) {
        if (--steps_left_ < 0) {
            return;
        }
        const Decision decision = bounder_.decide(interval, cell);
        if (splits == 0) {
            hints_.remember(cell);
        }
        if (decision == Decision::kDrop) {
            return;
        }
        if (decision != Decision::kSplitPatch) {
            if (const std::optional<Patch> open =
                    shrink_patch(cell.patch, bounder_.advice().open)) {
                cell.patch = *open;
                cell.inside = false;
                pending_.push_back({cell, 0, decision == Decision::kSplitDraw});
            }
            return;
        }
        if (splits == kMostPatchSplits) {
            steps_left_ = -1;  // Floats can tell its halves apart no longer.
            return;
        }
        const PatchPieces pieces = split_patch(cell.patch, bounder_.advice(), splits);
        for (int piece = 0; piece < pieces.count; ++piece) {
            cell.patch = pieces.patches[piece];
            visit_cell(interval, cell, splits + 1);
        }
    }

    const CollisionPair& pair_;
    const Kernels& kernels_;
    PoseCache& poses_;
    const SearchSettings& settings_;
    Thresholds thresholds_;
    DepthProbe depth_probe_;
    CellBounder bounder_;
    std::optional<ThroughSearch> through_;
    std::vector<Pending> pending_;
    Hints hints_;
    std::vector<TimeRange> undecided_;
    std::int64_t steps_left_ = 0;
    int released_ = 0;
};

}  // namespace

SearchResult search_segments(const CollisionPair& pair, const Kernels& kernels, PoseCache& poses,
                             const Timeline& timeline, std::span<const Segment> segments,
                             const SearchSettings& settings) {
    PairSearch search(pair, kernels, poses, settings);
    for (std::size_t windows = (segments.size() + kWindowSegments - 1) / kWindowSegments;
         windows > 0; --windows) {
        const std::size_t count = segments.size() / windows;
        search.search_window(timeline, segments.first(count));
        segments = segments.subspan(count);
    }
    return search.finish();
}

}  // namespace haft::validate

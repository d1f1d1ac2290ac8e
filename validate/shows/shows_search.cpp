#include "validate/shows/shows_search.h"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>

#include "geometry/cover/skin_probe.h"

namespace haft::validate {
namespace {

// In metres over the limit: what is a finding, and what a pass rules out.
constexpr double kShownMargin = 0.1e-3;
constexpr double kProvedMargin = 0.25e-3;

// Skin that is through its piece but cannot be seen is tested again when it has moved this far
// against it.
constexpr double kHiddenTravel = 0.005;

// In steps of work, of which a test of two triangles is one.
constexpr std::int64_t kStepsToPose = 5000;
constexpr std::int64_t kStepsToRead = 50;
constexpr std::int64_t kStepsToSweep = 100;
constexpr int kMostStepHalvings = 24;

/// What was measured at one instant.
struct TestedPose {
    struct Through {
        std::uint32_t covered = 0;
        std::uint32_t cloth = 0;  ///< Into the triangles of its layer.
        double depth = 0;         ///< Of the deepest point that shows.
    };

    double time = 0;
    std::vector<Through> through;  ///< The faces that are, in order.
    std::vector<bool> fails;       ///< By group.

    [[nodiscard]] const Through* find(std::uint32_t covered) const {
        const auto found = std::ranges::lower_bound(through, covered, {}, &Through::covered);
        return found != through.end() && found->covered == covered ? &*found : nullptr;
    }
};

class ShowsSearch {
public:
    explicit ShowsSearch(const ShowsTask& task)
        : task_(task),
          body_(task.body),
          probe_(body_.figure, body_.coverage),
          result_{.records = std::vector<ShownRecord>(body_.groups.size())},
          near_cloth_(body_.faces.size()),
          last_shown_(body_.groups.size(), kNone),
          work_left_(task.max_steps) {}

    ShowsResult run(double start, std::span<const TimeStep> steps) {
        std::vector<std::vector<NearPair>> pairs(steps.size());
        for (const SweepPlan::Frame& frame : task_.plan.frames) {
            if (!steps.empty()) {
                sweeps_.emplace_back(body_.figure, task_.model, task_.keys, frame.bone,
                                     frame.deformers);
                find_near_pairs(body_, task_.plan, frame, sweeps_.back(), steps, pairs);
            }
        }
        std::vector<std::uint32_t> all(body_.faces.size());
        std::iota(all.begin(), all.end(), 0U);
        TestedPose before = test(start, std::move(all));
        note_ranges(before.fails, {start, start});
        for (std::size_t at = 0; at < steps.size(); ++at) {
            // No other face can have come through, since it would have had to meet its piece.
            TestedPose after = test(steps[at].to, faces_of(pairs[at], before, before));
            if (steps[at].is_played) {
                search_step(before, after, pairs[at]);
            } else {
                note_ranges(after.fails, {after.time, after.time});
            }
            before = std::move(after);
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] std::uint32_t group_of(std::uint32_t covered) const {
        return body_.faces[covered].group;
    }

    static std::vector<std::uint32_t> faces_of(std::span<const NearPair> pairs,
                                               const TestedPose& one, const TestedPose& other) {
        std::vector<std::uint32_t> faces;
        for (const NearPair& pair : pairs) {
            faces.push_back(pair.covered);
        }
        for (const TestedPose* pose : {&one, &other}) {
            for (const TestedPose::Through& face : pose->through) {
                faces.push_back(face.covered);
            }
        }
        std::ranges::sort(faces);
        faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
        return faces;
    }

    void note_ranges(const std::vector<bool>& fails, const TimeRange& range) {
        for (std::size_t group = 0; group < fails.size(); ++group) {
            std::vector<TimeRange>& ranges = result_.records[group].ranges;
            if (fails[group] && !ranges.empty() && ranges.back().to == range.from) {
                ranges.back().to = range.to;
            } else if (fails[group]) {
                ranges.push_back(range);
            }
        }
    }

    // Once a group fails in a pose, only skin that is deeper than its worst so far is of interest.
    FaceReading read(std::uint32_t covered, TestedPose& pose) {
        const auto [layer, face, group] = body_.faces[covered];
        ShownRecord& worst = result_.records[group];
        const double least =
            pose.fails[group]
                ? worst.depth + std::max<double>(task_.precision.length,
                                                 task_.precision.fraction * worst.depth) / 2
                : 0;
        const FaceReading reading = probe_.read(layer, face, least, near_cloth_[covered]);
        near_cloth_[covered] = reading.cloth;
        if (reading.depth > task_.limits[group] + kShownMargin) {
            pose.fails[group] = true;
            last_shown_[group] = static_cast<int>(covered);
            if (reading.depth > worst.depth) {
                worst = {reading.depth, pose.time, reading.point, covered, std::move(worst.ranges)};
            }
        }
        return reading;
    }

    // `faces` are in order.
    TestedPose test(double time, std::vector<std::uint32_t> faces) {
        TestedPose pose{.time = time, .fails = std::vector<bool>(body_.groups.size())};
        std::erase_if(faces, [&](std::uint32_t one) { return task_.limits[group_of(one)] == kInfinity; });
        if (faces.empty()) {
            return pose;
        }
        probe_.set_pose(pose_at(task_.model, task_.keys, time));
        for (const int covered : last_shown_) {
            if (covered != kNone && std::ranges::binary_search(faces, std::uint32_t(covered))) {
                read(covered, pose);
            }
        }
        for (const std::uint32_t covered : faces) {
            if (const FaceReading reading = read(covered, pose); reading.is_through) {
                const TriangleTree& cloth = body_.figure.layers[body_.faces[covered].layer].tree[0];
                pose.through.push_back({covered, cloth.given_number(reading.cloth), reading.depth});
            }
        }
        return pose;
    }

    void search_step(const TestedPose& start, const TestedPose& end,
                     std::span<const NearPair> pairs) {
        step_ = {start.time, end.time};
        step_fails_ = start.fails;
        note_fails(end);
        search_between(start, end, pairs, kMostStepHalvings);
        note_ranges(step_fails_, step_);
    }

    void note_fails(const TestedPose& pose) {
        for (std::size_t group = 0; group < step_fails_.size(); ++group) {
            step_fails_[group] = step_fails_[group] || pose.fails[group];
        }
    }

    // How far a face may travel against its piece between two tested poses.
    [[nodiscard]] double allowed_travel(std::uint32_t covered, const TestedPose& start,
                                        const TestedPose& end) const {
        double deepest = 0;
        bool is_hidden = false;
        for (const TestedPose::Through* face : {start.find(covered), end.find(covered)}) {
            deepest = std::max(deepest, face != nullptr ? face->depth : 0);
            is_hidden = is_hidden || (face != nullptr && face->depth == 0);
        }
        return std::max(2 * (task_.limits[group_of(covered)] + kProvedMargin - deepest),
                        is_hidden ? kHiddenTravel * body_.figure.scale : 0);
    }

    struct OpenPair {
        NearPair pair;
        double allowed_travel = 0;
        bool is_through = false;  ///< Then it is open even where the two stay apart.
    };

    // Leaves those of one frame that may meet, or are through, and that travel too far.
    void keep_open(BoneSweep& sweep, double from, double to, std::vector<OpenPair>& open) {
        const std::array ends{sweep.instant(from), sweep.instant(to)};
        sweep.set_interval(ends, sweep.chord_errors(from, to));
        work_left_ -= kStepsToSweep + std::ssize(open);
        std::erase_if(open, [&](const OpenPair& one) {
            const auto [layer, face, group] = body_.faces[one.pair.covered];
            const std::vector<FigureLayer>& layers = body_.figure.layers;
            const SweptTriangle skin = sweep.swept(layers[kSkinLayer].triangles[face]);
            const SweptTriangle cloth = sweep.swept(layers[layer].triangles[one.pair.cloth]);
            return relative_travel(skin, cloth) <= one.allowed_travel ||
                   (!one.is_through && stay_apart(skin, cloth));
        });
    }

    // Leaves those that halving does not prove apart. It needs no pose of the whole figure.
    std::vector<NearPair> that_may_meet(BoneSweep& sweep, double from, double to,
                                        std::vector<NearPair> pairs, int halvings) {
        const std::array ends{sweep.instant(from), sweep.instant(to)};
        sweep.set_interval(ends, sweep.chord_errors(from, to));
        work_left_ -= kStepsToSweep + std::ssize(pairs);
        std::vector<NearPair> met;
        std::erase_if(pairs, [&](const NearPair& pair) {
            const auto [layer, face, group] = body_.faces[pair.covered];
            const std::vector<FigureLayer>& layers = body_.figure.layers;
            const SweptTriangle skin = sweep.swept(layers[kSkinLayer].triangles[face]);
            const SweptTriangle cloth = sweep.swept(layers[layer].triangles[pair.cloth]);
            if (stay_apart(skin, cloth)) {
                return true;
            }
            if (halvings == 0 || work_left_ < 0 || relative_travel(skin, cloth) < kShownMargin) {
                met.push_back(pair);
                return true;
            }
            return false;
        });
        const double middle = (from + to) / 2;
        for (const TimeRange& half : {TimeRange{from, middle}, TimeRange{middle, to}}) {
            if (pairs.empty()) {
                break;
            }
            for (const NearPair& pair : that_may_meet(sweep, half.from, half.to, pairs, halvings - 1)) {
                met.push_back(pair);
                std::erase_if(pairs, [&](const NearPair& other) {
                    return other.covered == pair.covered && other.cloth == pair.cloth;
                });
            }
        }
        return met;
    }

    // The pairs for which the two poses do not stand for all those between.
    std::vector<NearPair> open_between(const TestedPose& start, const TestedPose& end,
                                       std::span<const NearPair> pairs) {
        std::map<std::uint32_t, std::vector<OpenPair>> by_frame;
        const auto add = [&](const NearPair& pair) {
            const std::uint32_t group = group_of(pair.covered);
            if (!step_fails_[group] && task_.limits[group] < kInfinity) {
                by_frame[task_.plan.frame_of_covered[pair.covered]].push_back(
                    {pair, allowed_travel(pair.covered, start, end),
                     start.find(pair.covered) != nullptr || end.find(pair.covered) != nullptr});
            }
        };
        std::ranges::for_each(pairs, add);
        for (const TestedPose* pose : {&start, &end}) {
            for (const TestedPose::Through& face : pose->through) {
                add({face.covered, face.cloth});
            }
        }
        std::vector<NearPair> left;
        for (auto& [frame, open] : by_frame) {
            keep_open(sweeps_[frame], start.time, end.time, open);
            std::vector<NearPair> clear;
            for (const OpenPair& one : open) {
                (one.is_through ? left : clear).push_back(one.pair);
            }
            if (!clear.empty()) {
                std::ranges::copy(
                    that_may_meet(sweeps_[frame], start.time, end.time, std::move(clear), 8),
                    std::back_inserter(left));
            }
        }
        return left;
    }

    void search_between(const TestedPose& start, const TestedPose& end,
                        std::span<const NearPair> pairs, int halvings) {
        const std::vector<NearPair> open = open_between(start, end, pairs);
        if (open.empty()) {
            return;
        }
        const double time = (start.time + end.time) / 2;
        if (time == start.time || time == end.time) {
            return;
        }
        if (work_left_ < 0 || halvings == 0) {
            result_.undecided.emplace_back(body_.faces[open.front().covered].layer, step_);
            return;
        }
        std::vector<std::uint32_t> faces = faces_of(open, {}, {});
        work_left_ -= kStepsToPose + kStepsToRead * std::ssize(faces);
        const TestedPose middle = test(time, faces);
        note_fails(middle);
        // Any other face is done with, so the ends are passed on without it.
        const auto narrowed = [&faces](TestedPose pose) {
            std::erase_if(pose.through, [&](const TestedPose::Through& face) {
                return !std::ranges::binary_search(faces, face.covered);
            });
            return pose;
        };
        std::vector<NearPair> of_faces;
        std::ranges::copy_if(pairs, std::back_inserter(of_faces), [&](const NearPair& pair) {
            return std::ranges::binary_search(faces, pair.covered);
        });
        search_between(narrowed(start), middle, of_faces, halvings - 1);
        search_between(middle, narrowed(end), of_faces, halvings - 1);
    }

    const ShowsTask& task_;
    const CoveredBody& body_;
    SkinProbe probe_;
    std::deque<BoneSweep> sweeps_;  // By frame.
    ShowsResult result_;
    std::vector<std::uint32_t> near_cloth_;  // By covered face, in the order of its piece's tree.
    std::vector<int> last_shown_;            // By group: the covered face to try first.
    std::int64_t work_left_;
    TimeRange step_;
    std::vector<bool> step_fails_;  // By group.
};

}  // namespace

ShowsResult search_shown_skin(const ShowsTask& task, double start,
                              std::span<const TimeStep> steps) {
    return ShowsSearch(task).run(start, steps);
}

}  // namespace haft::validate

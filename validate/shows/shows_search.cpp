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
// against it, or when anything has moved half as far.
constexpr double kHiddenTravel = 0.005;

// While a group fails, its deepest skin is looked for at every key, and at least this often.
constexpr std::size_t kMeasuredSteps = 4;

// In steps of work, of which a test of two triangles is one.
constexpr std::int64_t kStepsToDress = 5000;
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
        for (const SweepPlan::Frame& frame : task_.plan.frames) {
            if (!steps.empty()) {
                frames_.emplace_back(body_, task_.plan, frame, task_.model, task_.keys, steps);
            }
        }
        std::vector<std::uint32_t> all(body_.faces.size());
        std::iota(all.begin(), all.end(), 0U);
        settled_ = pose_at(task_.model, task_.keys, start);
        TestedPose before = test(start, std::move(all), true);
        note_ranges(before.fails, {start, start});
        std::size_t last_measured = 0;
        for (std::size_t at = 0; at < steps.size(); ++at) {
            std::vector<NearPair> pairs = next_pairs(before);
            const bool measures = steps[at].ends_at_key || at - last_measured >= kMeasuredSteps;
            last_measured = measures ? at : last_measured;
            // No other face can have come through, since it would have had to meet its piece.
            TestedPose after = steps[at].is_played && has_hardly_moved(steps[at].to)
                                   ? test_all_but_hidden(steps[at].to, pairs, before, measures)
                                   : test(steps[at].to, faces_of(pairs, before), measures);
            if (steps[at].is_played) {
                search_step(before, after, std::move(pairs));
            } else {
                settled_ = pose_at(task_.model, task_.keys, after.time);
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

    // A face that is through already is tested anyway, and needs none.
    std::vector<NearPair> next_pairs(const TestedPose& before) {
        std::vector<bool> left_out(body_.faces.size());
        for (std::uint32_t covered = 0; covered < left_out.size(); ++covered) {
            left_out[covered] = task_.limits[group_of(covered)] == kInfinity;
        }
        for (const TestedPose::Through& face : before.through) {
            left_out[face.covered] = true;
        }
        std::vector<NearPair> pairs;
        for (NearPairs& frame : frames_) {
            frame.add_next(left_out, pairs);
        }
        return pairs;
    }

    // Those of `pairs` and those that are through, in order.
    static std::vector<std::uint32_t> faces_of(std::span<const NearPair> pairs,
                                               const TestedPose& pose) {
        std::vector<std::uint32_t> faces;
        for (const NearPair& pair : pairs) {
            faces.push_back(pair.covered);
        }
        faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
        std::ranges::sort(faces);
        const std::ptrdiff_t paired = std::ssize(faces);
        for (const TestedPose::Through& face : pose.through) {
            faces.push_back(face.covered);
        }
        std::ranges::inplace_merge(faces, faces.begin() + paired);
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
                                                 task_.precision.fraction * worst.depth) /
                                    2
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

    // `faces` are in order. Unless it `measures`, a group is left as soon as it fails.
    TestedPose test(double time, std::vector<std::uint32_t> faces, bool measures) {
        TestedPose pose{.time = time, .fails = std::vector<bool>(body_.groups.size())};
        std::erase_if(faces,
                      [&](std::uint32_t one) { return task_.limits[group_of(one)] == kInfinity; });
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
            const FaceReading reading =
                measures || !pose.fails[group_of(covered)]
                    ? read(covered, pose)
                    : FaceReading{.is_through = true, .cloth = near_cloth_[covered]};
            if (reading.is_through) {
                const TriangleTree& cloth = body_.figure.layers[body_.faces[covered].layer].tree[0];
                pose.through.push_back({covered, cloth.given_number(reading.cloth), reading.depth});
            }
        }
        return pose;
    }

    // Since hidden skin was last tested. If not, that is taken to be now.
    bool has_hardly_moved(double time) {
        Pose pose = pose_at(task_.model, task_.keys, time);
        const auto is_near = [&](const Deformer& deformer) {
            const Mat4 change =
                world_from_deformer(deformer, pose) - world_from_deformer(deformer, settled_);
            const Vec3 most = glm::abs(transform_point(change, deformer.reach.centre())) +
                              Mat3(glm::abs(Vec3(change[0])), glm::abs(Vec3(change[1])),
                                   glm::abs(Vec3(change[2]))) *
                                  deformer.reach.size() / 2.0;
            return glm::length(most) <= kHiddenTravel * body_.figure.scale / 2;
        };
        if (pose.morph_weights == settled_.morph_weights &&
            std::ranges::all_of(body_.figure.vertices.deformers, is_near)) {
            return true;
        }
        settled_ = std::move(pose);
        return false;
    }

    TestedPose test_all_but_hidden(double time, std::span<const NearPair> pairs,
                                   const TestedPose& before, bool measures) {
        TestedPose shown;
        std::vector<TestedPose::Through> hidden;
        for (const TestedPose::Through& face : before.through) {
            (face.depth > 0 || before.fails[group_of(face.covered)] ? shown.through : hidden)
                .push_back(face);
        }
        TestedPose pose = test(time, faces_of(pairs, shown), measures);
        pose.through.insert(pose.through.end(), hidden.begin(), hidden.end());
        std::ranges::sort(pose.through, {}, &TestedPose::Through::covered);
        return pose;
    }

    void search_step(const TestedPose& start, const TestedPose& end, std::vector<NearPair> pairs) {
        step_ = {start.time, end.time};
        step_fails_ = start.fails;
        note_fails(end);
        const std::vector<NearPair> open = open_between(start, end, pairs);
        // A face that was through may go back under its piece, and come through it again.
        std::map<std::uint32_t, std::vector<std::uint32_t>> left_out;
        for (const std::uint32_t covered : faces_of(open, {})) {
            if (start.find(covered) != nullptr) {
                left_out[task_.plan.frame_of_covered[covered]].push_back(covered);
            }
        }
        for (const auto& [frame, faces] : left_out) {
            frames_[frame].add_left_out(faces, pairs);
        }
        halve(start, end, pairs, open, kMostStepHalvings);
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
            for (const NearPair& pair :
                 that_may_meet(sweep, half.from, half.to, pairs, halvings - 1)) {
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
        const auto add = [&](const NearPair& pair, bool is_through) {
            if (!step_fails_[group_of(pair.covered)]) {
                by_frame[task_.plan.frame_of_covered[pair.covered]].push_back(
                    {pair, allowed_travel(pair.covered, start, end), is_through});
            }
        };
        for (const NearPair& pair : pairs) {
            add(pair, false);
        }
        for (const TestedPose* pose : {&start, &end}) {
            for (const TestedPose::Through& face : pose->through) {
                add({face.covered, face.cloth}, true);
            }
        }
        std::vector<NearPair> left;
        for (auto& [frame, open] : by_frame) {
            keep_open(frames_[frame].sweep(), start.time, end.time, open);
            std::vector<NearPair> clear;
            for (const OpenPair& one : open) {
                const bool is_through = start.find(one.pair.covered) != nullptr ||
                                        end.find(one.pair.covered) != nullptr;
                (is_through ? left : clear).push_back(one.pair);
            }
            if (!clear.empty()) {
                std::ranges::copy(that_may_meet(frames_[frame].sweep(), start.time, end.time,
                                                std::move(clear), 8),
                                  std::back_inserter(left));
            }
        }
        return left;
    }

    // Tests the faces of `open` at the middle, and goes on with each half.
    void halve(const TestedPose& start, const TestedPose& end, std::span<const NearPair> pairs,
               std::span<const NearPair> open, int halvings) {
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
        std::vector<std::uint32_t> faces = faces_of(open, {});
        work_left_ -= kStepsToDress + kStepsToRead * std::ssize(faces);
        const TestedPose middle = test(time, faces, false);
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
        const TestedPose first = narrowed(start);
        halve(first, middle, of_faces, open_between(first, middle, of_faces), halvings - 1);
        const TestedPose last = narrowed(end);
        halve(middle, last, of_faces, open_between(middle, last, of_faces), halvings - 1);
    }

    const ShowsTask& task_;
    const CoveredBody& body_;
    SkinProbe probe_;
    std::deque<NearPairs> frames_;
    ShowsResult result_;
    std::vector<std::uint32_t> near_cloth_;  // By covered face, in the order of its piece's tree.
    std::vector<int> last_shown_;            // By group: the covered face to try first.
    std::int64_t work_left_;
    Pose settled_;  // In which hidden skin was last tested.
    TimeRange step_;
    std::vector<bool> step_fails_;  // By group.
};

}  // namespace

ShowsResult search_shown_skin(const ShowsTask& task, double start,
                              std::span<const TimeStep> steps) {
    return ShowsSearch(task).run(start, steps);
}

}  // namespace haft::validate

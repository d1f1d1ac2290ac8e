#include "validate/penetration/clip_check.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "asset/pairing/moving.h"
#include "asset/pairing/shapes.h"
#include "validate/hold/adrift.h"
#include "validate/penetration/body_regions.h"
#include "validate/penetration/check_job.h"
#include "validate/penetration/distant_items.h"
#include "validate/penetration/search/nearby_labels.h"
#include "validate/penetration/search/search.h"
#include "validate/penetration/search_memo.h"
#include "validate/penetration/search_results.h"
#include "validate/penetration/shared_searches.h"
#include "validate/shows/covered_body.h"
#include "validate/shows/shows_check.h"

namespace haft::validate {
namespace {

// A long clip is searched in runs of this many segments, so that it too uses every core. The length
// is fixed, since each run prunes by its own findings and results must not depend on the threads.
constexpr std::size_t kSegmentsInRun = 8 * kWindowSegments;

// Runs `results_of(index)` for each index, one task each, and joins the results in order.
template <typename ResultsOf>
JobResults gather_in_parallel(std::size_t count, const ResultsOf& results_of) {
    std::vector<JobResults> each(count);
    tbb::parallel_for(
        std::size_t{0}, count, [&](std::size_t index) { each[index] = results_of(index); },
        tbb::simple_partitioner());
    JobResults all;
    for (JobResults& results : each) {
        all.add(std::move(results));
    }
    return all;
}

void add_loadout(const Pairing& pairing, PairingResult& result) {
    result.moves = measured_moves(pairing);
    for (const auto& [clip, from, to] : pairing.spans) {
        result.ranges.resize(pairing.clips.size());
        result.ranges[std::ranges::find(pairing.clips, clip) - pairing.clips.begin()].push_back(
            {from, to});
    }
}

// A swing may be in a clip that the pairing skips, and may outlast its clip.
void add_clips_of_swings(const Pairing& pairing, PairingResult& result) {
    for (const Attachment& swing : pairing.attachments) {
        if (swing.shape.is_swing()) {
            const Clip& clip = pairing.body->model.clips[clip_of_swing(swing)];
            const auto at = std::ranges::find(result.clips, clip.name) - result.clips.begin();
            if (at == std::ssize(result.clips)) {
                result.clips.push_back(clip.name);
                result.spans.push_back({clip.start, clip.duration});
            }
            double& end = result.spans[at].to;
            end = std::max(end, end_of_swing(swing, pairing.body->model));
        }
    }
}

class ClipChecker {
public:
    ClipChecker(std::span<const Pairing> pairings, const CheckSettings& settings,
                const Surfaces& surfaces)
        : settings_(settings),
          kernels_(settings.kernels != nullptr ? *settings.kernels : *available_kernels().front()),
          surfaces_(surfaces),
          pairing_count_(pairings.size()),
          shared_(pairings) {}

    [[nodiscard]] PairingResult check(const Pairing& pairing, SearchMemo* memo) const {
        std::vector<CheckJob> jobs = check_jobs(pairing);
        PairingResult result{.name = pairing.name, .slips = pairing.slips};
        result.rest = std::ranges::any_of(
                          jobs, [](const CheckJob& job) { return job.played.source == kNone; }) ||
                      std::ranges::any_of(pairing.attachments, must_cover);
        for (const int clip : pairing.clips) {
            result.clips.push_back(pairing.body->model.clips[clip].name);
            const Clip& keys = pairing.body->model.clips[clip];
            result.spans.push_back({keys.start, keys.duration});
        }
        add_loadout(pairing, result);
        for (const Attachment& attachment : pairing.attachments) {
            if (std::ranges::count(result.items, attachment.item->name) == 0) {
                result.items.push_back(attachment.item->name);
            }
        }
        add_clips_of_swings(pairing, result);
        remove_distant_items(jobs, surfaces_);
        JobResults found = search_all(jobs, Goal::kFindings, memo);
        found.add(find_shown_skin(pairing, surfaces_, settings_, memo));
        merge_results(std::move(found), least_gap(), result);
        if (result.passed() && settings_.find_deepest) {
            const std::vector<Finding> contacts = search_all(jobs, Goal::kDeepest, memo).findings;
            if (!contacts.empty()) {
                result.deepest = *std::ranges::max_element(contacts, {}, &Finding::depth_mm);
            }
        } else {
            report_progress(0.5);
        }
        return result;
    }

    [[nodiscard]] PairingResult check(const Pairing& pairing, const Playback& played) const {
        PairingResult result{.name = pairing.name};
        std::vector<CheckJob> jobs = check_jobs(pairing, played);
        remove_distant_items(jobs, surfaces_);
        merge_results(search_all(jobs, Goal::kFindings, nullptr), least_gap(), result);
        return result;
    }

private:
    // Ranges of time that are no further apart than this are reported as one.
    [[nodiscard]] double least_gap() const {
        return 1.02 * (settings_.fps ? 1 / *settings_.fps : kLongestSegment);
    }

    // Each of a pairing's two searches counts as half of it.
    void report_progress(double fraction_of_pairing) const {
        if (settings_.on_progress) {
            settings_.on_progress(fraction_of_pairing / static_cast<double>(pairing_count_));
        }
    }

    [[nodiscard]] JobResults search_all(std::span<const CheckJob> jobs, Goal goal,
                                        SearchMemo* memo) const {
        if (jobs.empty()) {
            report_progress(0.5);
        }
        const auto progressing = [&](JobResults results) {
            report_progress(0.5 / static_cast<double>(jobs.size()));
            return results;
        };
        if (memo == nullptr) {
            return gather_in_parallel(jobs.size(), [&](std::size_t at) {
                return progressing(results_of(jobs[at], goal));
            });
        }
        const std::vector<std::string> names = search_names(jobs);
        auto& known = goal == Goal::kFindings ? memo->findings : memo->deepest;
        std::vector<JobResults> each(jobs.size());
        JobResults all = gather_in_parallel(jobs.size(), [&](std::size_t at) {
            const auto found = known.find(names[at]);
            each[at] = found != known.end() ? found->second : results_of(jobs[at], goal);
            return progressing(each[at]);
        });
        known.clear();
        for (std::size_t at = 0; at < jobs.size(); ++at) {
            known[names[at]] = std::move(each[at]);
        }
        return all;
    }

    [[nodiscard]] JobResults results_of(const CheckJob& job, Goal goal) const {
        return shared_.once(job, goal, [&] {
            JobResults found = search(job, goal);
            if (goal == Goal::kFindings) {
                found.add({.findings = find_adrift(job, surfaces_, settings_.fps)});
            }
            return found;
        });
    }

    [[nodiscard]] JobResults search(const CheckJob& job, Goal goal) const {
        const CollisionPair pair = job.collision_pair(surfaces_);
        const Playback& played = job.played;
        const auto [skeleton, keys] = job.animation();
        std::vector<Deformer> deformers = pair.sides[kItemSide].deformers;
        std::ranges::copy(pair.sides[kOtherSide].deformers, std::back_inserter(deformers));
        const RelativeMotion motion(*skeleton, *keys, deformers.front(), deformers);
        const Timeline timeline =
            settings_.fps ? sampled_timeline(played.from, played.to, *settings_.fps)
                          : continuous_timeline(played.from, played.to, motion.moving_channels());
        const SearchSettings search_settings{
            goal, settings_.fps ? kSampledPrecision : kContinuousPrecision, settings_.max_steps};
        const std::size_t segments = timeline.segments.size();
        return gather_in_parallel(
            (segments + kSegmentsInRun - 1) / kSegmentsInRun, [&](std::size_t run) {
                const std::size_t first = run * kSegmentsInRun;
                PoseCache poses(motion, pair, kernels_);
                const SearchResult found =
                    search_segments(pair, kernels_, poses, timeline,
                                    std::span(timeline.segments)
                                        .subspan(first, std::min(kSegmentsInRun, segments - first)),
                                    search_settings);
                return describe(job, motion, poses, found);
            });
    }

    [[nodiscard]] JobResults describe(const CheckJob& job, const RelativeMotion& motion,
                                      PoseCache& poses, const SearchResult& found) const {
        JobResults results;
        const auto add = [&](std::span<const ContactRecord> records, Measure measure) {
            for (const ContactRecord& record : records) {
                results.findings.push_back(job.finding(
                    surfaces_, record, motion.world_from_frame(record.worst.time), measure));
                if (const BodySurface* skin = job.skin(surfaces_);
                    settings_.by_bone && skin != nullptr) {
                    note_region(job.pairing->body->model, *skin,
                                record.contact % static_cast<int>(skin->labels.size()),
                                labels_near(record.worst, kNearbyMargin, kernels_, poses),
                                results.findings.back().subject);
                }
            }
        };
        add(found.records, Measure::kDepth);
        add(found.through, Measure::kMove);
        for (const TimeRange& range : found.undecided) {
            results.undecided.push_back(
                {job.attachment->item->name, job.attachment->socket, job.clip_name(), range});
        }
        return results;
    }

    const CheckSettings& settings_;
    const Kernels& kernels_;
    const Surfaces& surfaces_;
    std::size_t pairing_count_;
    mutable SharedSearches shared_;
};

}  // namespace

std::vector<PairingResult> check_clips(std::span<const Pairing> pairings,
                                       const CheckSettings& settings, const SurfaceCache& prepared,
                                       SearchMemo* memos) {
    return check_clips(pairings, settings, Surfaces(pairings, prepared, settings.by_bone), memos);
}

std::vector<PairingResult> check_clips(std::span<const Pairing> pairings,
                                       const CheckSettings& settings, const Surfaces& surfaces,
                                       SearchMemo* memos) {
    const ClipChecker checker(pairings, settings, surfaces);
    std::vector<PairingResult> results(pairings.size());
    tbb::parallel_for(
        std::size_t{0}, pairings.size(),
        [&](std::size_t index) {
            results[index] =
                checker.check(pairings[index], memos != nullptr ? &memos[index] : nullptr);
        },
        tbb::simple_partitioner());
    return results;
}

PairingResult check_playback(const Pairing& pairing, const Playback& played,
                             const CheckSettings& settings, const Surfaces& surfaces) {
    return ClipChecker({&pairing, 1}, settings, surfaces).check(pairing, played);
}

}  // namespace haft::validate

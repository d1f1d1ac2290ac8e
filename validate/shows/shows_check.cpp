#include "validate/shows/shows_check.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <tuple>

#include "asset/pairing/playing.h"
#include "core/hash.h"
#include "geometry/cover/skin_probe.h"
#include "validate/penetration/body_regions.h"
#include "validate/penetration/search/timeline.h"
#include "validate/penetration/search_memo.h"
#include "validate/penetration/shared_searches.h"
#include "validate/shows/shows_cache.h"
#include "validate/shows/shows_search.h"

namespace haft::validate {
namespace {

// The length is fixed, so that results do not depend on the threads.
constexpr std::size_t kShowsStepsInRun = 64;

// Skin that shows for no longer than this may be much deeper between the poses that were tested.
constexpr double kBriefShowing = 4.1 * kLongestSegment;
constexpr int kPeakHalvings = 6;

std::vector<TimeStep> time_steps(const Playback& played, std::optional<double> fps) {
    std::vector<const Channel*> channels;
    for (const Channel& channel : played.keys->channels) {
        if (!is_constant(channel)) {
            channels.push_back(&channel);
        }
    }
    const Timeline timeline = fps ? sampled_timeline(played.from, played.to, *fps)
                                  : continuous_timeline(played.from, played.to, channels);
    std::vector<TimeStep> steps;
    for (std::size_t at = 1; at < timeline.times.size(); ++at) {
        steps.push_back({timeline.times[at - 1], timeline.times[at]});
    }
    for (const auto& [first, last] : timeline.segments) {
        if (first != last) {
            steps[first].is_played = true;
            steps[first].ends_at_key =
                last + 1 == timeline.times.size() ||
                std::ranges::any_of(channels,
                                    [time = timeline.times[last]](const Channel* channel) {
                                        return std::ranges::binary_search(channel->times, time);
                                    });
        }
    }
    return steps;
}

/// One outfit on one body, ready for any clip.
class OutfitCheck {
public:
    OutfitCheck(const Pairing& pairing, const Surfaces& surfaces, const CheckSettings& settings,
                CoveredBody body)
        : pairing_(pairing),
          model_(pairing.body->model),
          surfaces_(surfaces),
          settings_(settings),
          body_(std::move(body)),
          plan_(body_) {}

    [[nodiscard]] JobResults check(const Playback& played) const {
        ShowsTask task{body_,
                       plan_,
                       model_,
                       *played.keys,
                       {},
                       settings_.fps ? kSampledPrecision : kContinuousPrecision,
                       settings_.max_steps};
        for (const CoverGroup& group : body_.groups) {
            task.limits.push_back(shows_limit_mm(body_.piece(group.layer), group, played.source) *
                                  kMillimetre);
        }
        const std::vector<TimeStep> steps = time_steps(played, settings_.fps);
        std::vector<ShowsResult> runs(
            std::max<std::size_t>(1, (steps.size() + kShowsStepsInRun - 1) / kShowsStepsInRun));
        tbb::parallel_for(
            std::size_t{0}, runs.size(),
            [&](std::size_t run) {
                const std::size_t first = run * kShowsStepsInRun;
                const auto own = std::span(steps).subspan(
                    first, std::min(kShowsStepsInRun, steps.size() - first));
                runs[run] = search_shown_skin(task, own.empty() ? played.to : own[0].from, own);
            },
            tbb::simple_partitioner());

        JobResults results;
        std::optional<SkinProbe> probe;
        for (std::size_t group = 0; group < body_.groups.size(); ++group) {
            if (ShownRecord record = joined(runs, group); record.depth > 0) {
                if (!probe) {
                    probe.emplace(body_.figure, body_.coverage);
                }
                deepen(*probe, played, record.time, record);
                climb_to_peak(*probe, played, record);
                results.findings.push_back(finding(*probe, task, played, record));
            }
        }
        for (const ShowsResult& run : runs) {
            for (const auto& [layer, range] : run.undecided) {
                const Attachment& piece = body_.piece(layer);
                results.undecided.push_back(
                    {piece.item->name, piece.socket, clip_name(played), range});
            }
        }
        return results;
    }

private:
    [[nodiscard]] std::optional<std::string> clip_name(const Playback& played) const {
        return CheckJob{.pairing = &pairing_, .played = played}.clip_name();
    }

    static ShownRecord joined(std::span<const ShowsResult> runs, std::size_t group) {
        ShownRecord worst;
        std::vector<TimeRange> ranges;
        for (const ShowsResult& run : runs) {
            const ShownRecord& record = run.records[group];
            ranges.insert(ranges.end(), record.ranges.begin(), record.ranges.end());
            if (record.depth > worst.depth) {
                worst = record;
            }
        }
        worst.ranges = std::move(ranges);
        return worst;
    }

    // Takes any deeper skin of the record's group at this time.
    void deepen(SkinProbe& probe, const Playback& played, double time, ShownRecord& record) const {
        const std::uint32_t group = body_.faces[record.covered].group;
        probe.set_pose(pose_at(model_, *played.keys, time));
        FaceReading reading;
        for (std::uint32_t covered = 0; covered < body_.faces.size(); ++covered) {
            if (const CoveredFace& face = body_.faces[covered]; face.group == group) {
                reading = probe.read(face.layer, face.face, record.depth, reading.cloth);
                if (reading.depth > record.depth) {
                    record = {reading.depth, time, reading.point, covered,
                              std::move(record.ranges)};
                }
            }
        }
    }

    // Tries times ever nearer to either side of the deepest so far.
    void climb_to_peak(SkinProbe& probe, const Playback& played, ShownRecord& record) const {
        double seconds = 0;
        for (const auto& [from, to] : record.ranges) {
            seconds += to - from;
        }
        if (seconds == 0 || seconds > kBriefShowing) {
            return;
        }
        double stride = kLongestSegment;
        for (int halving = 0; halving < kPeakHalvings; ++halving) {
            stride /= 2;
            for (const double time : {record.time - stride, record.time + stride}) {
                if (std::ranges::none_of(record.ranges, [time](const TimeRange& range) {
                        return range.from <= time && time <= range.to;
                    })) {
                    continue;
                }
                deepen(probe, played, time, record);
            }
        }
    }

    // Of the faces that a finding stands for, without those where a `touches` allows more.
    [[nodiscard]] double shown_area(SkinProbe& probe, const ShowsTask& task,
                                    std::size_t group) const {
        const auto key = [this](std::size_t index) {
            const CoverGroup& one = body_.groups[index];
            return std::tuple(one.layer, one.part, one.node, one.region);
        };
        std::vector<std::uint32_t> faces;
        for (const CoveredFace& face : body_.faces) {
            if (key(face.group) == key(group) && task.limits[face.group] <= task.limits[group]) {
                faces.push_back(face.face);
            }
        }
        return probe.shown_on(body_.groups[group].layer, faces).area;
    }

    [[nodiscard]] Finding finding(SkinProbe& probe, const ShowsTask& task, const Playback& played,
                                  const ShownRecord& record) const {
        const CoveredFace& face = body_.faces[record.covered];
        const CoverGroup& group = body_.groups[face.group];
        const Attachment& piece = body_.piece(face.layer);
        probe.set_pose(pose_at(model_, *played.keys, record.time));
        Finding found{
            .kind = ContactKind::kShows,
            .item = piece.item->name,
            .part = piece.item->parts[group.part].name,
            .socket = piece.socket,
            .piece = model_.nodes[group.node].name,
            .bone = model_.nodes[bone_of_triangle(model_, source_of(face.face))].name,
            .clip = clip_name(played),
            .time = record.time,
            .depth_mm = record.depth / kMillimetre,
            .limit_mm = shows_limit_mm(piece, group, played.source),
            .point = record.point,
            .ranges = record.ranges,
            .subject = {.worn = true,
                        .part = group.part,
                        .clip = played.source,
                        .has_hand = false,
                        .skinned = piece.skinning != nullptr,
                        .refitted = piece.item->changes.refitted},
            .area_mm2 = shown_area(probe, task, face.group) / (kMillimetre * kMillimetre)};
        if (group.region != kNone) {
            note_bones(probe, face, found);
        }
        return found;
    }

    [[nodiscard]] std::uint32_t source_of(std::uint32_t face) const {
        return body_.figure.layers[kSkinLayer].sources[face];
    }

    void note_bones(SkinProbe& probe, const CoveredFace& covered, Finding& found) const {
        const BodySurface& skin = surfaces_.body(*pairing_.body, body_.piece(covered.layer));
        const auto label_of = [&](std::uint32_t face) {
            const int node = node_of_triangle(model_, source_of(face));
            const int region = skin.region_of_bone[bone_of_triangle(model_, source_of(face))];
            const auto label = std::ranges::find_if(skin.labels, [&](const BodyLabel& one) {
                return one.piece == node && one.region == region;
            });
            return static_cast<int>(label - skin.labels.begin());
        };
        std::vector<int> nearby;
        for (const std::uint32_t face : probe.faces_near(found.point, kNearbyMargin)) {
            nearby.push_back(label_of(face));
        }
        note_region(model_, skin, label_of(covered.face), nearby, found.subject);
    }

    const Pairing& pairing_;
    const Model& model_;
    const Surfaces& surfaces_;
    const CheckSettings& settings_;
    CoveredBody body_;
    SweepPlan plan_;
};

// All that a search depends on, but for what it plays.
std::string outfit_key(const Pairing& pairing, const CheckSettings& settings, bool by_bone) {
    StreamHasher hasher;
    hasher.add(reinterpret_cast<std::uintptr_t>(pairing.body.get()), settings.fps.value_or(0),
               settings.max_steps, by_bone);
    for (const Attachment& piece : pairing.attachments) {
        if (hides_skin(piece)) {
            hasher.add(attachment_bytes(piece));
        }
    }
    return hasher.hex();
}

}  // namespace

JobResults find_shown_skin(const Pairing& pairing, const Surfaces& surfaces,
                           const CheckSettings& settings, SearchMemo* memo) {
    const auto covering = std::ranges::find_if(pairing.attachments, must_cover);
    if (covering == pairing.attachments.end()) {
        return {};
    }
    // Each is named as a job of the first attachment, whichever that is, so that the name is the
    // same in every pairing.
    const Attachment* first = pairing.attachments.data();
    std::vector<CheckJob> jobs{{&pairing, first, nullptr, whole_clip(pairing.body->model, kNone)}};
    for (const int clip : pairing.clips) {
        for (Playback& played : playbacks(pairing, clip)) {
            jobs.push_back({&pairing, first, nullptr, std::move(played)});
        }
    }
    const std::vector<std::string> names = search_names(jobs);
    std::span<const int> regions;
    if (settings.by_bone) {
        regions = surfaces.body(*pairing.body, *covering).region_of_bone;
    }
    const std::string outfit = outfit_key(pairing, settings, !regions.empty());

    tbb::collaborative_once_flag prepared;
    std::optional<OutfitCheck> check;
    const auto search = [&](const Playback& played) {
        tbb::collaborative_call_once(prepared, [&] {
            if (auto body = cover_body(pairing, surfaces.prepared(), regions)) {
                check.emplace(pairing, surfaces, settings, std::move(*body));
            }
        });
        return check ? check->check(played) : JobResults();
    };
    std::vector<JobResults> each(jobs.size());
    tbb::parallel_for(
        std::size_t{0}, jobs.size(),
        [&](std::size_t at) {
            each[at] = memo != nullptr && memo->shows.contains(names[at])
                           ? memo->shows.at(names[at])
                           : surfaces.prepared().shows().once(
                                 outfit + names[at], [&] { return search(jobs[at].played); });
        },
        tbb::simple_partitioner());
    if (memo != nullptr) {
        memo->shows.clear();
        for (std::size_t at = 0; at < jobs.size(); ++at) {
            memo->shows[names[at]] = each[at];
        }
    }
    JobResults all;
    for (JobResults& results : each) {
        all.add(std::move(results));
    }
    return all;
}

}  // namespace haft::validate

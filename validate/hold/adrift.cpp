#include "validate/hold/adrift.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "asset/pairing/hold.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "asset/report/finding_text.h"
#include "geometry/animation/rigged_surface.h"
#include "validate/penetration/search/timeline.h"
#include "validate/penetration/sweep/relative_motion.h"

// Each rule is a distance that must stay under a limit. Between two poses, every point keeps within
// its chord error of a straight path, and the distance between two points on straight paths is
// greatest at an end. So any one pair of points bounds the gap from above, and an interval is
// halved until some pair's bound is low enough. The depth under the ground is convex in the same
// way.

namespace haft::validate {
namespace {

// How far over its limit a gap may be and still pass, and how well the widest is known.
constexpr double kAdriftPrecision = 0.1 * kMillimetre;
constexpr double kWidestPrecision = 0.002;  // Of the gap.
constexpr int kMostHalvings = 14;           // Of a segment, which leaves under a microsecond.

/// A point of the item, and a point of the body that it is measured to.
struct Tether {
    Vec3 on_item{0};  ///< In the item frame.
    std::vector<WeightedTerm> on_body;
};

struct GapReading {
    Gap gap;
    Tether tether;
    bool excused = false;  ///< The item is put away, or lies within the body.
};

struct GapRule {
    Anchor anchor = Anchor::kFist;
    int bone = kNone;
    double limit_mm = 0;
    std::vector<Deformer> item;  ///< What moves the item.
    std::vector<Deformer> body;  ///< What a tether's terms index.
    std::function<GapReading(const Pose&, double)> read;
};

class GapSearch {
public:
    GapSearch(const CheckJob& job, const GapRule& rule)
        : job_(job),
          rule_(rule),
          animation_(job.animation()),
          motion_(*animation_.first, *animation_.second,
                  rule.anchor == Anchor::kGround ? Deformer{} : rule.item.front(), deformers(rule)),
          limit_(rule.limit_mm * kMillimetre) {}

    [[nodiscard]] std::optional<Finding> run(std::optional<double> fps) {
        const Playback& played = job_.played;
        const std::vector<const Channel*> moving = motion_.moving_channels();
        const Timeline timeline = fps ? sampled_timeline(played.from, played.to, *fps)
                                      : continuous_timeline(played.from, played.to, moving);
        Sample last = sample_at(played.from);
        if (moving.empty()) {
            if (is_over(last)) {
                ranges_.push_back({played.from, played.to});
            }
            return finding();
        }
        for (const auto [first, second] : timeline.segments) {
            Sample start = last.time == timeline.times[first] ? std::move(last)
                                                              : sample_at(timeline.times[first]);
            last = first == second ? start : sample_at(timeline.times[second]);
            over_ = false;
            search(start, last, first == second ? 0 : kMostHalvings);
            if (over_) {
                ranges_.push_back({start.time, last.time});
            }
        }
        return finding();
    }

private:
    struct Sample {
        double time = 0;
        Pose pose;
        std::optional<GapReading> reading;
    };

    static std::vector<Deformer> deformers(const GapRule& rule) {
        std::vector<Deformer> all = rule.item;
        all.insert(all.end(), rule.body.begin(), rule.body.end());
        return all;
    }

    [[nodiscard]] Sample sample_at(double time) const {
        return {time, pose_at(*animation_.first, *animation_.second, time)};
    }

    bool is_over(Sample& sample) {
        if (!sample.reading) {
            sample.reading = rule_.read(sample.pose, sample.time);
        }
        const GapReading& reading = *sample.reading;
        if (reading.excused) {
            return false;
        }
        tether_ = reading.tether;
        if (reading.gap.distance > widest_.distance) {
            widest_ = reading.gap;
            widest_time_ = sample.time;
        }
        return reading.gap.distance > limit_;
    }

    [[nodiscard]] double chord_error(const Deformer& deformer) const {
        Floats errors{};
        motion_.write_chord_errors({&deformer, 1}, &errors);
        return errors[0];
    }

    [[nodiscard]] double item_chord_error() const {
        double most = 0;
        for (const Deformer& deformer : rule_.item) {
            most = std::max(most, chord_error(deformer));
        }
        return most;
    }

    [[nodiscard]] double length_of(const Tether& tether, const Pose& pose) const {
        Vec3 on_body(0);
        for (const auto& [index, value] : tether.on_body) {
            const Deformer& deformer = rule_.body[index];
            const double weight =
                deformer.morph_node == kNone
                    ? 1
                    : pose.morph_weights[deformer.morph_node][deformer.morph_target];
            on_body += weight * Vec3(pose.world_from_node[deformer.node] *
                                     (deformer.node_from_local * value));
        }
        return glm::distance(
            on_body, transform_point(world_from_item(*job_.attachment, pose), tether.on_item));
    }

    [[nodiscard]] double upper_bound(const Tether& tether, const Sample& start,
                                     const Sample& end) const {
        if (tether.on_body.empty()) {
            return kInfinity;
        }
        double error = item_chord_error();
        for (const auto& [index, value] : tether.on_body) {
            const Deformer& deformer = rule_.body[index];
            error += (deformer.morph_node == kNone ? value.w : 1) * chord_error(deformer);
        }
        return std::max(length_of(tether, start.pose), length_of(tether, end.pose)) + error;
    }

    // Both ends have been read.
    [[nodiscard]] double upper_bound(const Sample& start, const Sample& end) const {
        const GapReading& first = *start.reading;
        const GapReading& last = *end.reading;
        if (first.excused && last.excused) {
            return -kInfinity;
        }
        if (rule_.anchor == Anchor::kGround) {
            return std::max(first.gap.distance, last.gap.distance) + item_chord_error();
        }
        return std::min(upper_bound(first.tether, start, end),
                        upper_bound(last.tether, start, end));
    }

    void search(Sample& start, Sample& end, int halvings) {
        motion_.bound(start.time, end.time);
        // What sits well stays by the same point of the body, and needs no new measure.
        if (upper_bound(tether_, start, end) <= limit_) {
            return;
        }
        over_ = is_over(start) || over_;
        over_ = is_over(end) || over_;
        const double enough = over_ ? widest_.distance * (1 + kWidestPrecision) : limit_;
        if (halvings > 0 && !(upper_bound(start, end) <= enough + kAdriftPrecision)) {
            Sample middle = sample_at((start.time + end.time) / 2);
            search(start, middle, halvings - 1);
            search(middle, end, halvings - 1);
        }
    }

    [[nodiscard]] std::optional<Finding> finding() const {
        if (ranges_.empty()) {
            return std::nullopt;
        }
        const Attachment& held = *job_.attachment;
        const bool at_grip = rule_.anchor == Anchor::kFist || rule_.anchor == Anchor::kSecondHand;
        return Finding{
            .kind = ContactKind::kAdrift,
            .item = held.item->name,
            .part = name_in_finding(held.shape, at_grip ? "grip" : "whole"),
            .socket = held.socket,
            .piece = anchor_name(rule_.anchor),
            .bone = rule_.bone == kNone ? "" : job_.pairing->body->model.nodes[rule_.bone].name,
            .clip = job_.clip_name(),
            .time = widest_time_,
            .depth_mm = widest_.distance / kMillimetre,
            .limit_mm = rule_.limit_mm,
            .point = widest_.on_item,
            .ranges = ranges_,
            .subject = {.shape = held.shape,
                        .worn = held.worn,
                        .clip = job_.played.source,
                        .has_hand = held.hand != kNone,
                        .region = rule_.bone},
            .anchor = rule_.anchor,
            .anchor_point = widest_.anchor};
    }

    const CheckJob& job_;
    const GapRule& rule_;
    std::pair<std::shared_ptr<const Model>, std::shared_ptr<const Clip>> animation_;
    RelativeMotion motion_;
    double limit_;
    Tether tether_;      ///< The last that was measured.
    bool over_ = false;  ///< In the segment that is being searched.
    Gap widest_{.distance = -kInfinity};
    double widest_time_ = 0;
    std::vector<TimeRange> ranges_;
};

Deformer deformer_of_item(const Attachment& held) {
    Deformer deformer{.node = held.bone,
                      .node_from_local = held.bone_from_item,
                      .reach = bounds(held.item->mesh.positions)};
    deformer.reach.add(Vec3(0));
    for (const HeldGrip& grip : held.grips) {
        deformer.reach.add(grip.cylinder.from);
        deformer.reach.add(grip.cylinder.to);
    }
    return deformer;
}

GapReading reading_of(const Gap& gap, const Attachment& held, const Pose& pose,
                      std::vector<WeightedTerm> on_body) {
    if (is_put_away(held, pose)) {
        return {.gap = gap, .excused = true};
    }
    return {gap,
            {transform_point(glm::inverse(world_from_item(held, pose)), gap.on_item),
             std::move(on_body)}};
}

// `second` is null for the socket's own hand.
GapRule slack_rule(const Attachment& held, const SecondHand* second) {
    const FistHole& hole = second != nullptr ? second->hole : *held.hole;
    return {.anchor = second != nullptr ? Anchor::kSecondHand : Anchor::kFist,
            .bone = hole.hand,
            .limit_mm = second != nullptr ? second->limit_mm : held.limits.slack_mm,
            .item = {deformer_of_item(held)},
            .body = {{.node = hole.hand, .reach = {hole.centre, hole.centre}}},
            .read = [&held, &hole, second](const Pose& pose, double) {
                return reading_of(
                    second != nullptr ? slack_at(held, *second, pose) : slack_at(held, pose), held,
                    pose, {{0, Vec4(hole.centre, 1)}});
            }};
}

/// What a mounted item may rest on: the body and its garments, with vertices as SkinGap numbers
/// them.
class Support {
public:
    Support(const CheckJob& job, const Surfaces& surfaces) {
        std::size_t vertices = 0;
        for (const Primitive& primitive : job.pairing->body->model.primitives) {
            vertices += primitive.mesh.positions.size();
        }
        add(surfaces.body(*job.pairing->body, *job.attachment), vertices);
        for (const Attachment& worn : job.pairing->attachments) {
            if (worn.skinning) {
                garments.push_back(&worn);
                add(surfaces.garment(worn, *job.attachment), worn.item->mesh.positions.size());
            }
        }
    }

    void add_terms(std::size_t vertex, double weight, std::vector<WeightedTerm>& terms) const {
        auto layer = layers_.begin();
        for (; vertex >= layer->vertices; ++layer) {
            vertex -= layer->vertices;
        }
        for (const auto& [deformer, value] :
             layer->surface->terms_of(static_cast<std::uint32_t>(vertex))) {
            terms.push_back({layer->first_deformer + deformer, value * weight});
        }
    }

    std::vector<const Attachment*> garments;
    std::vector<Deformer> deformers;

private:
    struct Layer {
        const RiggedSurface* surface = nullptr;
        std::size_t vertices = 0;
        std::uint32_t first_deformer = 0;
    };

    void add(const BodySurface& skin, std::size_t vertices) {
        layers_.push_back(
            {skin.tree.surface, vertices, static_cast<std::uint32_t>(deformers.size())});
        deformers.insert(deformers.end(), skin.deformers.begin(), skin.deformers.end());
    }

    std::vector<Layer> layers_;
};

std::optional<Finding> find_gap(const CheckJob& job, const Surfaces& surfaces,
                                std::optional<double> fps) {
    const Attachment& held = *job.attachment;
    const Model& model = job.pairing->body->model;
    const Support support(job, surfaces);
    SkinGap meter(model, held, kNone, support.garments);
    const GapRule rule{
        .anchor = Anchor::kBody,
        .bone = held.bone,
        .limit_mm = held.limits.gap_mm,
        .item = {deformer_of_item(held)},
        .body = support.deformers,
        .read = [&](const Pose& pose, double) {
            const SkinGap::Nearest nearest = meter.at(pose, held.limits.gap_mm * kMillimetre);
            if (nearest.nested) {
                return GapReading{.excused = true};
            }
            std::vector<WeightedTerm> terms;
            for (int corner = 0; corner < 3; ++corner) {
                support.add_terms(nearest.corners[corner], nearest.weights[corner], terms);
            }
            return reading_of(nearest.gap, held, pose, std::move(terms));
        }};
    return GapSearch(job, rule).run(fps);
}

std::optional<Finding> find_under_ground(const CheckJob& job, const Surfaces& surfaces,
                                         std::optional<double> fps) {
    const Attachment& held = *job.attachment;
    const Model& model = job.pairing->body->model;
    const double ground = body_bounds(model, rest_pose(model)).min.y;
    const bool swings = held.shape.is_swing();
    const GapRule rule{
        .anchor = Anchor::kGround,
        .limit_mm = held.limits.ground_mm,
        .item = swings ? job.collision_pair(surfaces).sides[kItemSide].deformers
                       : std::vector{deformer_of_item(held)},
        .read = [&](const Pose& pose, double time) {
            if (swings) {
                const Clip& keys = held.rig->skeleton.clips[held.rig_clip];
                return GapReading{depth_under_ground(
                    ground, posed_item(*held.rig, *held.item, keys, time).positions, Mat4(1))};
            }
            return reading_of(
                depth_under_ground(ground, held.item->mesh.positions, world_from_item(held, pose)),
                held, pose, {});
        }};
    std::optional<Finding> found = GapSearch(job, rule).run(fps);
    return found && has_ground(model, *job.played.keys) ? found : std::nullopt;
}

}  // namespace

std::vector<Finding> find_adrift(const CheckJob& job, const Surfaces& surfaces,
                                 std::optional<double> fps) {
    const Attachment& held = *job.attachment;
    std::vector<Finding> findings;
    if (job.other != nullptr || held.item->mesh.triangles.empty()) {
        return findings;
    }
    const auto add = [&](std::optional<Finding> found) {
        if (found) {
            findings.push_back(std::move(*found));
        }
    };
    // Gear goes wherever the body does, and a drawn bow reaches no lower than a braced one.
    if (held.limits.ground_mm < kInfinity && !held.worn &&
        (held.shape.is_base() || held.shape.is_swing())) {
        add(find_under_ground(job, surfaces, fps));
    }
    if (!held.shape.is_base()) {
        return findings;
    }
    if (held.limits.slack_mm < kInfinity && held.hole) {
        add(GapSearch(job, slack_rule(held, nullptr)).run(fps));
    }
    for (const SecondHand& second : held.second_hands) {
        if (job.played.source != kNone && second.clips[job.played.source]) {
            add(GapSearch(job, slack_rule(held, &second)).run(fps));
        }
    }
    if (held.limits.gap_mm < kInfinity && held.hand == kNone) {
        add(find_gap(job, surfaces, fps));
    }
    return findings;
}

std::vector<std::string> origin_notes(const Pairing& pairing, const PairingResult& result) {
    const Model& model = pairing.body->model;
    std::vector<std::string> notes;
    for (const Attachment& held : pairing.attachments) {
        // The least is what every pose has, without what a clip adds to it.
        const Finding* least = nullptr;
        std::size_t clips = 0;
        bool at_rest = false;
        for (const Finding& finding : result.findings) {
            if ((finding.anchor == Anchor::kFist || finding.anchor == Anchor::kBody) &&
                AttachmentId{finding.socket, finding.item} == id_of(held)) {
                least = least == nullptr || finding.depth_mm < least->depth_mm ? &finding : least;
                clips += finding.clip ? 1 : 0;
                at_rest = at_rest || !finding.clip;
            }
        }
        if (least == nullptr || (!at_rest && clips < result.clips.size())) {
            continue;
        }
        const Pose pose =
            pose_at(model, *whole_clip(pairing, least->subject.clip).keys, least->time);
        const Vec3 move = glm::inverse(Mat3(pose.world_from_node[held.bone])) *
                          (least->anchor_point - least->point) *
                          axis_scales(rest_pose(model).world_from_node[held.bone]);
        const Vec3 shown = glm::round(move * 1e3) / 1e3 + 0.0;
        notes.push_back(fmt::format(
            R"(adding [{:g}, {:g}, {:g}] to the "origin" of socket {} would bring {} to {})",
            shown.x, shown.y, shown.z, held.socket, held.item->name,
            least->anchor == Anchor::kFist ? "the hole of the fist" : "the body"));
    }
    return notes;
}

}  // namespace haft::validate

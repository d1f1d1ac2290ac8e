#include "validate/penetration/distant_items.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "validate/penetration/search/timeline.h"
#include "validate/penetration/sweep/relative_motion.h"

namespace haft::validate {
namespace {

constexpr std::size_t kSegmentsInBox = 4;
constexpr float kNoBound = std::numeric_limits<float>::infinity();
constexpr float kBoxRounding = 0.1e-3F;
// For fewer, the searches themselves take no longer.
constexpr std::size_t kFewestPairsToCull = 3;

// The items of one playback, posed together.
class ItemBoxes {
public:
    ItemBoxes(const Pairing& pairing, const Playback& played, const Surfaces& surfaces)
        : deformers_(carriers(pairing, surfaces)),
          motion_(pairing.body->model, *played.keys, deformers_.front(), deformers_),
          matrices_((deformers_.size() + kLanes - 1) / kLanes),
          chord_errors_(matrices_.size()) {}

    [[nodiscard]] const RelativeMotion& motion() const { return motion_; }

    // By attachment, a box that holds it throughout the segments.
    const std::vector<FloatBox>& over(const Timeline& timeline, std::span<const Segment> segments) {
        boxes_.assign(deformers_.size(), {Float3(kNoBound), Float3(-kNoBound)});
        for (std::size_t at = segments.front().first; at <= segments.back().last; ++at) {
            add_pose(timeline.times[at]);
        }
        std::vector<float> margins(boxes_.size());
        for (const auto& [first, last] : segments) {
            motion_.bound(timeline.times[first], timeline.times[last]);
            motion_.write_chord_errors(deformers_, chord_errors_.data());
            for (std::size_t at = 0; at < margins.size(); ++at) {
                margins[at] = std::max(margins[at], chord_errors_[at / kLanes].lane[at % kLanes]);
            }
        }
        for (std::size_t at = 0; at < margins.size(); ++at) {
            boxes_[at].min -= margins[at] + kBoxRounding;
            boxes_[at].max += margins[at] + kBoxRounding;
        }
        return boxes_;
    }

private:
    static std::vector<Deformer> carriers(const Pairing& pairing, const Surfaces& surfaces) {
        std::vector<Deformer> all;
        all.reserve(pairing.attachments.size());
        for (const Attachment& attachment : pairing.attachments) {
            all.push_back({.node = attachment.bone,
                           .node_from_local = attachment.bone_from_item,
                           .reach = attachment.skinning
                                        ? Box{Vec3(0), Vec3(0)}
                                        : surfaces.item(attachment).deformers[0].reach});
        }
        return all;
    }

    void add_pose(double time) {
        motion_.pose(time);
        motion_.write_matrices(deformers_, matrices_.data());
        for (std::size_t at = 0; at < deformers_.size(); ++at) {
            const Matrices& eight = matrices_[at / kLanes];
            const int lane = static_cast<int>(at % kLanes);
            const Box& reach = deformers_[at].reach;
            Float3 centre = point_in(eight[3], lane);
            Float3 half(0);
            for (int axis = 0; axis < 3; ++axis) {
                centre += point_in(eight[axis], lane) * static_cast<float>(reach.centre()[axis]);
                half += glm::abs(point_in(eight[axis], lane)) *
                        static_cast<float>(reach.size()[axis] / 2);
            }
            boxes_[at] = {glm::min(boxes_[at].min, centre - half),
                          glm::max(boxes_[at].max, centre + half)};
        }
    }

    std::vector<Deformer> deformers_;
    RelativeMotion motion_;
    std::vector<Matrices> matrices_;
    std::vector<Floats> chord_errors_;
    std::vector<FloatBox> boxes_;
};

// Leaves in `pairs`, which all have one playback, those whose boxes never meet.
void keep_distant(std::vector<const CheckJob*>& pairs, const Surfaces& surfaces) {
    const Pairing& pairing = *pairs.front()->pairing;
    const Playback played = pairs.front()->played;
    ItemBoxes items(pairing, played, surfaces);
    const Timeline timeline =
        continuous_timeline(played.from, played.to, items.motion().moving_channels());
    for (std::span<const Segment> left = timeline.segments; !left.empty() && !pairs.empty();) {
        const std::size_t count = std::min(kSegmentsInBox, left.size());
        const std::vector<FloatBox>& boxes = items.over(timeline, left.first(count));
        std::erase_if(pairs, [&](const CheckJob* job) {
            const FloatBox& one = boxes[job->attachment - pairing.attachments.data()];
            const FloatBox& other = boxes[job->other - pairing.attachments.data()];
            const Float3 gap = glm::max(one.min - other.max, other.min - one.max);
            return !(gap.x > 0 || gap.y > 0 || gap.z > 0);
        });
        left = left.subspan(count);
    }
}

}  // namespace

void remove_distant_items(std::vector<CheckJob>& jobs, const Surfaces& surfaces) {
    std::map<std::tuple<int, double, double>, std::size_t> group_of_playback;
    std::vector<std::vector<const CheckJob*>> groups;
    for (const CheckJob& job : jobs) {
        // A swing has joints of its own, and no one bone carries a garment.
        if (job.other != nullptr && !job.other->skinning && !job.attachment->shape.is_swing() &&
            !job.other->shape.is_swing()) {
            const auto entry = group_of_playback.try_emplace(
                {job.played.source, job.played.from, job.played.to}, groups.size());
            groups.resize(group_of_playback.size());
            groups[entry.first->second].push_back(&job);
        }
    }
    std::erase_if(groups, [](const auto& pairs) { return pairs.size() < kFewestPairsToCull; });
    tbb::parallel_for(std::size_t{0}, groups.size(),
                      [&](std::size_t group) { keep_distant(groups[group], surfaces); });
    for (const std::vector<const CheckJob*>& distant : groups) {
        for (const CheckJob* job : distant) {
            jobs[job - jobs.data()].pairing = nullptr;
        }
    }
    std::erase_if(jobs, [](const CheckJob& job) { return job.pairing == nullptr; });
}

}  // namespace haft::validate

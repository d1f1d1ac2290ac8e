#include "validate/shows/near_pairs.h"

#include <algorithm>
#include <limits>
#include <map>

namespace haft::validate {
namespace {

constexpr std::uint32_t kClothClusterSize = 16;
constexpr std::size_t kSkinClusterSize = 8;

// Pairs are gathered over as many steps at once as leaves the boxes about this tight, in metres.
constexpr float kLoosestSweep = 0.012F;
constexpr std::size_t kFewestGatheredSteps = 4;

constexpr FloatBox kNoSweptBox{Float3(std::numeric_limits<float>::infinity()),
                               Float3(-std::numeric_limits<float>::infinity())};

void grow_swept_box(FloatBox& box, const FloatBox& more) {
    box.min = glm::min(box.min, more.min);
    box.max = glm::max(box.max, more.max);
}

bool swept_boxes_meet(const FloatBox& one, const FloatBox& other) {
    const Float3 gap = glm::max(one.min - other.max, other.min - one.max);
    return !(std::max(gap.x, std::max(gap.y, gap.z)) > 0);
}

std::vector<SweepPlan::Cluster> clusters_of(const DressedFigure& figure, const FigureLayer& layer) {
    std::vector<SweepPlan::Cluster> clusters;
    const auto count = static_cast<std::uint32_t>(layer.triangles.size());
    for (std::uint32_t first = 0; first < count; first += kClothClusterSize) {
        SweepPlan::Cluster cluster{first, std::min(count, first + kClothClusterSize)};
        std::map<std::uint32_t, FloatBox> boxes;
        for (std::uint32_t triangle = first; triangle < cluster.end; ++triangle) {
            for (const std::uint32_t vertex : layer.triangles[triangle]) {
                for (const auto& [deformer, value] : figure.vertices.terms_of(vertex)) {
                    const Float3 point(Vec3(value) / value.w);
                    grow_swept_box(boxes.try_emplace(deformer, kNoSweptBox).first->second,
                                   {point, point});
                }
            }
        }
        cluster.boxes.assign(boxes.begin(), boxes.end());
        clusters.push_back(std::move(cluster));
    }
    return clusters;
}

class NearPairFinder {
public:
    NearPairFinder(const CoveredBody& body, const SweepPlan& plan, const SweepPlan::Frame& frame,
                   BoneSweep& sweep, std::span<const TimeStep> steps,
                   std::span<std::vector<NearPair>> pairs)
        : body_(body), plan_(plan), frame_(frame), sweep_(sweep), pairs_(pairs) {
        instants_.push_back(sweep.instant(steps.front().from));
        for (const TimeStep& step : steps) {
            instants_.push_back(sweep.instant(step.to));
            errors_.push_back(step.is_played ? sweep.chord_errors(step.from, step.to)
                                             : std::vector<float>(frame.deformers.size()));
        }
    }

    // For the steps from `first` up to `end`.
    void gather(std::size_t first, std::size_t end) {
        set_interval(first, end);
        if (end - first > kFewestGatheredSteps && is_loose()) {
            gather(first, (first + end) / 2);
            gather((first + end) / 2, end);
            return;
        }
        std::vector<NearPair> near;
        for (auto run = frame_.covered.begin(); run != frame_.covered.end();) {
            const std::uint32_t layer = body_.faces[*run].layer;
            const auto next = std::find_if(run, frame_.covered.end(), [&](std::uint32_t covered) {
                return body_.faces[covered].layer != layer;
            });
            add_pairs(layer, {run, next}, near);
            run = next;
        }
        descend(first, end, near);
    }

private:
    struct BoxedTriangle {
        FloatBox box;
        std::uint32_t number;
    };

    void set_interval(std::size_t first, std::size_t end) {
        std::vector<float> errors = errors_[first];
        for (std::size_t step = first + 1; step < end; ++step) {
            std::ranges::transform(errors, errors_[step], errors.begin(),
                                   [](float one, float other) { return std::max(one, other); });
        }
        sweep_.set_interval(std::span(instants_).subspan(first, end - first + 1), errors);
    }

    SweptTriangle swept_skin(std::uint32_t covered) {
        return sweep_.swept(body_.figure.layers[kSkinLayer].triangles[body_.faces[covered].face]);
    }

    // By the mean over the faces, since a few at a joint always move much more than the rest.
    bool is_loose() {
        float sum = 0;
        float count = 0;
        for (std::size_t at = 0; at < frame_.covered.size(); at += kSkinClusterSize) {
            const SweptTriangle skin = swept_skin(frame_.covered[at]);
            sum += glm::distance(skin.start[0], skin.end[0]) + 4 * skin.error;
            ++count;
        }
        return sum > count * kLoosestSweep * static_cast<float>(body_.figure.scale);
    }

    void add_pairs(std::uint32_t layer, std::span<const std::uint32_t> covered,
                   std::vector<NearPair>& near) {
        const std::vector<Triangle>& triangles = body_.figure.layers[layer].triangles;
        FloatBox all = kNoSweptBox;
        for (const std::uint32_t one : covered) {
            grow_swept_box(all, swept_skin(one).box());
        }
        // The triangles of each cluster that reach the skin's box, and a box around them.
        cloth_.clear();
        std::vector<BoxedTriangle> ends;
        for (const SweepPlan::Cluster& cluster : plan_.clusters[layer]) {
            FloatBox box = kNoSweptBox;
            for (const auto& [deformer, moved] : cluster.boxes) {
                grow_swept_box(box, sweep_.swept_box(deformer, moved));
            }
            if (!swept_boxes_meet(box, all)) {
                continue;
            }
            box = kNoSweptBox;
            const std::size_t before = cloth_.size();
            for (std::uint32_t triangle = cluster.first; triangle < cluster.end; ++triangle) {
                if (const FloatBox own = sweep_.swept(triangles[triangle]).box();
                    swept_boxes_meet(own, all)) {
                    cloth_.push_back({own, triangle});
                    grow_swept_box(box, own);
                }
            }
            if (cloth_.size() > before) {
                ends.push_back({box, static_cast<std::uint32_t>(cloth_.size())});
            }
        }
        for (std::size_t first = 0; first < covered.size(); first += kSkinClusterSize) {
            add_cluster_pairs(
                triangles, covered.subspan(first, std::min(kSkinClusterSize, covered.size() - first)),
                ends, near);
        }
    }

    void add_cluster_pairs(std::span<const Triangle> triangles,
                           std::span<const std::uint32_t> covered,
                           std::span<const BoxedTriangle> ends, std::vector<NearPair>& near) {
        std::array<SweptTriangle, kSkinClusterSize> skin;
        std::array<FloatBox, kSkinClusterSize> boxes{};
        FloatBox all = kNoSweptBox;
        for (std::size_t at = 0; at < covered.size(); ++at) {
            skin[at] = swept_skin(covered[at]);
            boxes[at] = skin[at].box();
            grow_swept_box(all, boxes[at]);
        }
        std::uint32_t end = 0;
        for (const BoxedTriangle& cluster : ends) {
            const std::uint32_t first = std::exchange(end, cluster.number);
            if (!swept_boxes_meet(cluster.box, all)) {
                continue;
            }
            for (const auto& [box, triangle] : std::span(cloth_).subspan(first, end - first)) {
                if (!swept_boxes_meet(box, all)) {
                    continue;
                }
                const SweptTriangle cloth = sweep_.swept(triangles[triangle]);
                for (std::size_t at = 0; at < covered.size(); ++at) {
                    if (swept_boxes_meet(box, boxes[at]) && !stay_apart(skin[at], cloth)) {
                        near.push_back({covered[at], triangle});
                    }
                }
            }
        }
    }

    // `near` may meet at some time in these steps.
    void descend(std::size_t first, std::size_t end, std::span<const NearPair> near) {
        if (near.empty()) {
            return;
        }
        if (end - first == 1) {
            pairs_[first].insert(pairs_[first].end(), near.begin(), near.end());
            return;
        }
        const std::size_t middle = (first + end) / 2;
        for (const auto& [from, to] : {std::pair(first, middle), std::pair(middle, end)}) {
            set_interval(from, to);
            std::vector<NearPair> left;
            for (const NearPair& pair : near) {
                const FigureLayer& piece = body_.figure.layers[body_.faces[pair.covered].layer];
                if (!stay_apart(swept_skin(pair.covered), sweep_.swept(piece.triangles[pair.cloth]))) {
                    left.push_back(pair);
                }
            }
            descend(from, to, left);
        }
    }

    const CoveredBody& body_;
    const SweepPlan& plan_;
    const SweepPlan::Frame& frame_;
    BoneSweep& sweep_;
    std::span<std::vector<NearPair>> pairs_;
    std::vector<BoneInstant> instants_;       // One more than there are steps.
    std::vector<std::vector<float>> errors_;  // By step, then deformer.
    std::vector<BoxedTriangle> cloth_;
};

}  // namespace

SweepPlan::SweepPlan(const CoveredBody& body) : clusters(body.figure.layers.size()) {
    const DressedFigure& figure = body.figure;
    std::map<int, std::uint32_t> numbers;
    for (std::uint32_t covered = 0; covered < body.faces.size(); ++covered) {
        const auto [layer, face, group] = body.faces[covered];
        const auto [entry, added] =
            numbers.try_emplace(figure.faces[face].bone, static_cast<std::uint32_t>(frames.size()));
        if (added) {
            frames.push_back({entry->first, {}, std::vector<bool>(figure.vertices.deformers.size())});
        }
        if (clusters[layer].empty()) {
            clusters[layer] = clusters_of(figure, figure.layers[layer]);
        }
        Frame& frame = frames[entry->second];
        if (frame.covered.empty() || body.faces[frame.covered.back()].layer != layer) {
            for (const Cluster& cluster : clusters[layer]) {
                for (const auto& [deformer, box] : cluster.boxes) {
                    frame.deformers[deformer] = true;
                }
            }
        }
        for (const std::uint32_t vertex : figure.layers[kSkinLayer].triangles[face]) {
            for (const WeightedTerm& term : figure.vertices.terms_of(vertex)) {
                frame.deformers[term.deformer] = true;
            }
        }
        frame.covered.push_back(covered);
        frame_of_covered.push_back(entry->second);
    }
}

void find_near_pairs(const CoveredBody& body, const SweepPlan& plan, const SweepPlan::Frame& frame,
                     BoneSweep& sweep, std::span<const TimeStep> steps,
                     std::span<std::vector<NearPair>> pairs) {
    if (!steps.empty()) {
        NearPairFinder(body, plan, frame, sweep, steps, pairs).gather(0, steps.size());
    }
}

}  // namespace haft::validate

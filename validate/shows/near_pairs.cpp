#include "validate/shows/near_pairs.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>

namespace haft::validate {
namespace {

constexpr std::uint32_t kClothClusterSize = 16;
constexpr std::size_t kSkinClusterSize = 8;

// Pairs are gathered over as many steps at once as leaves the boxes about this tight, in metres.
constexpr float kLoosestSweep = 0.012F;
constexpr std::size_t kFewestGatheredSteps = 2;
constexpr std::size_t kClothStride = 48;  // Of the triangles that tell how loose a piece is.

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

float looseness_of(const SweptTriangle& triangle) {
    return glm::distance(triangle.start[0], triangle.end[0]) + 4 * triangle.error;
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

}  // namespace

SweepPlan::SweepPlan(const CoveredBody& body) : clusters(body.figure.layers.size()) {
    const DressedFigure& figure = body.figure;
    std::map<int, std::uint32_t> numbers;
    for (std::uint32_t covered = 0; covered < body.faces.size(); ++covered) {
        const auto [layer, face, group] = body.faces[covered];
        const auto [entry, added] =
            numbers.try_emplace(figure.faces[face].bone, static_cast<std::uint32_t>(frames.size()));
        if (added) {
            frames.push_back(
                {entry->first, {}, std::vector<bool>(figure.vertices.deformers.size())});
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

NearPairs::NearPairs(const CoveredBody& body, const SweepPlan& plan, const SweepPlan::Frame& frame,
                     const Model& model, const Clip& keys, std::span<const TimeStep> steps)
    : body_(body),
      plan_(plan),
      frame_(frame),
      sweep_(body.figure, model, keys, frame.bone, frame.deformers),
      window_steps_(steps.size()),
      cloth_(body.figure.layers.size()) {
    instants_.push_back(sweep_.instant(steps.front().from));
    for (const TimeStep& step : steps) {
        instants_.push_back(sweep_.instant(step.to));
        errors_.push_back(step.is_played ? sweep_.chord_errors(step.from, step.to)
                                         : std::vector<float>(frame.deformers.size()));
    }
}

void NearPairs::set_interval(std::size_t first, std::size_t end) {
    std::vector<float> errors = errors_[first];
    for (std::size_t step = first + 1; step < end; ++step) {
        std::ranges::transform(errors, errors_[step], errors.begin(),
                               [](float one, float other) { return std::max(one, other); });
    }
    sweep_.set_interval(std::span(instants_).subspan(first, end - first + 1), errors);
}

SweptTriangle NearPairs::swept_skin(std::uint32_t face) {
    return sweep_.swept(
        body_.figure.layers[kSkinLayer].triangles[body_.faces[frame_.covered[face]].face]);
}

// By the mean over the faces, since a few at a joint always move much more than the rest.
bool NearPairs::is_skin_loose() {
    float sum = 0;
    float count = 0;
    for (std::uint32_t face = 0; face < frame_.covered.size(); face += kSkinClusterSize) {
        sum += looseness_of(swept_skin(face));
        ++count;
    }
    return sum > count * kLoosestSweep * static_cast<float>(body_.figure.scale);
}

// As where one boot passes the other foot.
bool NearPairs::is_cloth_loose(std::uint32_t layer, const FloatBox& skin) {
    const std::vector<Triangle>& triangles = body_.figure.layers[layer].triangles;
    float sum = 0;
    float count = 0;
    for (std::size_t at = 0; at < triangles.size(); at += kClothStride) {
        if (const SweptTriangle cloth = sweep_.swept(triangles[at]);
            swept_boxes_meet(cloth.box(), skin)) {
            sum += looseness_of(cloth);
            ++count;
        }
    }
    return sum > count * 2 * kLoosestSweep * static_cast<float>(body_.figure.scale);
}

void NearPairs::open_window() {
    std::map<std::uint32_t, FloatBox> skin;
    for (window_steps_ = std::min(2 * window_steps_, errors_.size() - next_);;
         window_steps_ = std::bit_floor(window_steps_ - 1)) {
        set_interval(next_, next_ + window_steps_);
        const bool is_least = window_steps_ <= kFewestGatheredSteps;
        if (!is_least && is_skin_loose()) {
            continue;
        }
        skin.clear();
        for (std::uint32_t face = 0; face < frame_.covered.size(); ++face) {
            const std::uint32_t layer = body_.faces[frame_.covered[face]].layer;
            grow_swept_box(skin.try_emplace(layer, kNoSweptBox).first->second,
                           swept_skin(face).box());
        }
        if (is_least || std::ranges::none_of(skin, [this](const auto& entry) {
                return is_cloth_loose(entry.first, entry.second);
            })) {
            break;
        }
    }
    levels_.push_back({next_, next_ + window_steps_});
    gatherings_.assign(frame_.covered.size(), 0);
    for (const auto& [layer, box] : skin) {
        find_near_cloth(layer, box);
    }
}

void NearPairs::find_near_cloth(std::uint32_t layer, const FloatBox& skin) {
    const std::vector<Triangle>& triangles = body_.figure.layers[layer].triangles;
    NearCloth& near = cloth_[layer];
    near.triangles.clear();
    near.clusters.clear();
    for (const SweepPlan::Cluster& cluster : plan_.clusters[layer]) {
        FloatBox box = kNoSweptBox;
        for (const auto& [deformer, moved] : cluster.boxes) {
            grow_swept_box(box, sweep_.swept_box(deformer, moved));
        }
        if (!swept_boxes_meet(box, skin)) {
            continue;
        }
        box = kNoSweptBox;
        const std::size_t before = near.triangles.size();
        for (std::uint32_t triangle = cluster.first; triangle < cluster.end; ++triangle) {
            if (const FloatBox own = sweep_.swept(triangles[triangle]).box();
                swept_boxes_meet(own, skin)) {
                near.triangles.push_back({own, triangle});
                grow_swept_box(box, own);
            }
        }
        if (near.triangles.size() > before) {
            near.clusters.push_back({box, static_cast<std::uint32_t>(near.triangles.size())});
        }
    }
}

// For the interval that is set, which is within the window. `faces` are in order.
void NearPairs::gather(std::span<const std::uint32_t> faces, std::vector<Candidate>& found) {
    while (!faces.empty()) {
        const std::uint32_t layer = body_.faces[frame_.covered[faces[0]]].layer;
        std::size_t count = 1;
        while (count < faces.size() && faces[count] - faces[0] < kSkinClusterSize &&
               body_.faces[frame_.covered[faces[count]]].layer == layer) {
            ++count;
        }
        gather_cluster(faces.first(count), found);
        faces = faces.subspan(count);
    }
}

void NearPairs::gather_cluster(std::span<const std::uint32_t> faces,
                               std::vector<Candidate>& found) {
    const std::uint32_t layer = body_.faces[frame_.covered[faces[0]]].layer;
    const std::vector<Triangle>& triangles = body_.figure.layers[layer].triangles;
    FloatBox all = kNoSweptBox;
    for (const std::uint32_t face : faces) {
        grow_swept_box(all, swept_skin(face).box());
    }
    near_.clear();
    std::uint32_t end = 0;
    for (const BoxedTriangle& cluster : cloth_[layer].clusters) {
        const std::uint32_t first = std::exchange(end, cluster.number);
        for (std::uint32_t at = swept_boxes_meet(cluster.box, all) ? first : end; at < end; ++at) {
            if (swept_boxes_meet(cloth_[layer].triangles[at].box, all)) {
                near_.push_back(cloth_[layer].triangles[at]);
            }
        }
    }
    for (const std::uint32_t face : faces) {
        const SweptTriangle skin = swept_skin(face);
        const FloatBox box = skin.box();
        const SweptPlane plane(skin);
        for (const BoxedTriangle& near : near_) {
            if (!swept_boxes_meet(near.box, box)) {
                continue;
            }
            const SweptTriangle cloth = sweep_.swept(triangles[near.number]);
            if (!plane.stays_under(cloth) && !stay_apart(skin, cloth, Effort::kLikelyAxes)) {
                found.push_back({face, near.number, gatherings_[face]});
            }
        }
    }
}

std::vector<NearPairs::Candidate> NearPairs::narrowed(std::size_t first, std::size_t end,
                                                      std::span<const Candidate> candidates) {
    std::vector<Candidate> left;
    if (candidates.empty()) {
        return left;
    }
    set_interval(first, end);
    const Effort effort = end - first == 1 ? Effort::kEveryAxis : Effort::kLikelyAxes;
    for (std::size_t at = 0; at < candidates.size();) {
        const std::uint32_t face = candidates[at].face;
        const FigureLayer& piece = body_.figure.layers[body_.faces[frame_.covered[face]].layer];
        const SweptTriangle skin = swept_skin(face);
        const SweptPlane plane(skin);
        for (; at < candidates.size() && candidates[at].face == face; ++at) {
            if (candidates[at].gathering != gatherings_[face]) {
                continue;
            }
            const SweptTriangle cloth = sweep_.swept(piece.triangles[candidates[at].cloth]);
            if (!plane.stays_under(cloth) && !stay_apart(skin, cloth, effort)) {
                left.push_back(candidates[at]);
            }
        }
    }
    return left;
}

void NearPairs::add_next(const std::vector<bool>& left_out, std::vector<NearPair>& pairs) {
    std::erase_if(levels_, [this](const Level& level) { return level.end <= next_; });
    if (levels_.empty()) {
        open_window();
    }
    std::vector<std::uint32_t> missing;
    ++last_gathering_;
    for (std::uint32_t face = 0; face < frame_.covered.size(); ++face) {
        if (left_out[frame_.covered[face]]) {
            gatherings_[face] = 0;
        } else if (gatherings_[face] == 0) {
            gatherings_[face] = last_gathering_;
            missing.push_back(face);
        }
    }
    if (!missing.empty()) {
        if (next_ > levels_.front().first) {
            set_interval(next_, levels_.front().end);
        }
        std::vector<Candidate> found;
        gather(missing, found);
        for (Level& level : levels_) {
            level.candidates.insert(level.candidates.end(), found.begin(), found.end());
        }
    }
    while (levels_.back().end - levels_.back().first > 2) {
        const Level& above = levels_.back();
        const std::size_t middle = (above.first + above.end) / 2;
        Level half{next_ < middle ? above.first : middle, next_ < middle ? middle : above.end};
        half.candidates = narrowed(half.first, half.end, above.candidates);
        levels_.push_back(std::move(half));
    }
    for (const Candidate& left : narrowed(next_, next_ + 1, levels_.back().candidates)) {
        pairs.push_back({frame_.covered[left.face], left.cloth});
    }
    ++next_;
}

void NearPairs::add_left_out(std::span<const std::uint32_t> covered, std::vector<NearPair>& pairs) {
    std::vector<std::uint32_t> faces;
    for (const std::uint32_t one : covered) {
        faces.push_back(static_cast<std::uint32_t>(std::ranges::lower_bound(frame_.covered, one) -
                                                   frame_.covered.begin()));
    }
    set_interval(next_ - 1, next_);
    std::vector<Candidate> found;
    gather(faces, found);
    for (const Candidate& one : found) {
        pairs.push_back({frame_.covered[one.face], one.cloth});
    }
}

}  // namespace haft::validate

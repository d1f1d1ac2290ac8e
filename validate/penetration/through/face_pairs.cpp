#include "validate/penetration/through/face_pairs.h"

#include <algorithm>
#include <cmath>

#include "validate/penetration/search/thresholds.h"
#include "validate/penetration/through/seams.h"

namespace haft::validate {
namespace {

// Covers rounding, so that a curve which runs exactly over an edge or a corner is not broken there.
constexpr float kCrossingMargin = 5e-6F;
constexpr float kLeastSine = 1e-4F;

// The unit vector across two others, or `otherwise` where they are parallel.
Float3 across_or(const Float3& one, const Float3& other, const Float3& otherwise) {
    const Float3 across = glm::cross(one, other);
    const float squared = glm::dot(across, across);
    const float least = kLeastSine * kLeastSine * glm::dot(one, one) * glm::dot(other, other);
    return squared > std::max(least, 1e-30F) ? across / std::sqrt(squared) : otherwise;
}

// Any axis gives a true bound, so a degenerate one is replaced by another that is useful then.
Points separating_axes(const Float3& edge, const std::array<Float3, 3>& sides) {
    const float squared = glm::dot(edge, edge);
    const Float3 along = squared > 1e-20F ? edge / std::sqrt(squared) : Float3(1, 0, 0);
    const Float3 aside = across_or(along, Float3(0, 0, 1), Float3(0, 1, 0));
    const Float3 normal = across_or(sides[0], sides[1],
                                    across_or(along, sides[0], across_or(along, sides[1], aside)));
    Points axes;
    set_point(axes, 0, normal);
    set_point(axes, 1, across_or(normal, along, aside));
    for (int side = 0; side < 3; ++side) {
        set_point(axes, 2 + side, across_or(edge, sides[side], along));
        set_point(axes, 5 + side, across_or(normal, sides[side], along));
    }
    return axes;
}

struct Projection {
    Floats least;
    Floats most;
};

template <std::size_t Count>
Projection project_on(const Points& axes, const std::array<Float3, Count>& points) {
    Projection made;
    made.least.lane.fill(1e30F);
    made.most.lane.fill(-1e30F);
    for (const Float3& point : points) {
        for (int lane = 0; lane < kLanes; ++lane) {
            const float along =
                axes[0][lane] * point.x + axes[1][lane] * point.y + axes[2][lane] * point.z;
            made.least[lane] = std::min(made.least[lane], along);
            made.most[lane] = std::max(made.most[lane], along);
        }
    }
    return made;
}

// Fractions of an edge. Empty where `from` is not below `to`.
struct EdgeRange {
    float from = 0;
    float to = 1;
};

// Narrows `range` to the part of a line that is inside a cylinder grown by `growth`.
void clip_to_cylinder(const SweptCylinder& cylinder, float growth, const Float3& start,
                      const Float3& end, EdgeRange& range) {
    const auto keep = [&range](float one, float other) {
        range = {std::max(range.from, std::min(one, other)),
                 std::min(range.to, std::max(one, other))};
    };
    const float along = glm::dot(start - cylinder.from, cylinder.axis);
    const float rise = glm::dot(end - start, cylinder.axis);
    const float radius = cylinder.radius + growth;
    if (radius <= 0 || cylinder.length + 2 * growth <= 0 ||
        std::max(along, along + rise) < -growth ||
        std::min(along, along + rise) > cylinder.length + growth) {
        range.to = 0;
        return;
    }
    if (rise != 0) {
        keep((-growth - along) / rise, (cylinder.length + growth - along) / rise);
    }
    const Float3 offset = start - cylinder.from - along * cylinder.axis;
    const Float3 step = end - start - rise * cylinder.axis;
    const float squared = glm::dot(step, step);
    const float nearest = squared > 1e-14F ? -glm::dot(offset, step) / squared : 0;
    const Float3 closest = offset + nearest * step;
    const float room = radius * radius - glm::dot(closest, closest);
    if (room <= 0) {
        range.to = 0;
    } else if (squared > 1e-14F) {
        keep(nearest - std::sqrt(room / squared), nearest + std::sqrt(room / squared));
    }
}

std::uint64_t face_number(FaceId face) {
    return (static_cast<std::uint64_t>(face.node) * kLanes + face.lane) * kLanes + face.block_lane;
}

}  // namespace

Float3 SweptFace::normal(int end) const {
    const auto& [a, b, c] = corners[end];
    return across_or(b - a, c - a, Float3(0));
}

SweptFace swept_face(const Kernels& kernels, Sweep& sweep, FaceId face) {
    const auto [from, to, chord_error] = kernels.posed_block(sweep, face.node, face.lane);
    SweptFace made{.chord_error = chord_error};
    for (int corner = 0; corner < 3; ++corner) {
        made.corners[0][corner] = point_in((*from)[corner], face.block_lane);
        made.corners[1][corner] = point_in((*to)[corner], face.block_lane);
    }
    return made;
}

FloatBox branch_box(const SweptNode& node, int lane) {
    return {point_in(node.boxes.min, lane) - node.chord_error[lane],
            point_in(node.boxes.max, lane) + node.chord_error[lane]};
}

float relative_shift(const SweptFace& one, const SweptFace& other) {
    float squared = 0;
    for (int first = 0; first < 3; ++first) {
        for (int second = 0; second < 3; ++second) {
            const Float3 shift = (one.corners[1][first] - one.corners[0][first]) -
                                 (other.corners[1][second] - other.corners[0][second]);
            squared = std::max(squared, glm::dot(shift, shift));
        }
    }
    return std::sqrt(squared) + 2 * (one.chord_error + other.chord_error);
}

bool EdgeCrossing::holds_unmoved() const {
    return std::ranges::max(low.lane) <= 0 && std::ranges::min(high.lane) >= 0;
}

FacePairs::FacePairs(const CollisionPair& pair, const Kernels& kernels, const PoseCache& poses)
    : pair_(pair), kernels_(kernels), poses_(poses) {}

void FacePairs::start(TimeInterval& interval) {
    interval_ = &interval;
    if (!pairs_.empty()) {
        indices_.clear();
        pairs_.clear();
        crossings_.clear();
        neighbours_.clear();
        neighbour_pairs_.clear();
    }
}

int FacePairs::label_of(int side, FaceId face) const {
    return pair_.sides[side].tree->nodes[face.node].label[face.lane];
}

int FacePairs::index_of(const FaceIds& ids) {
    const auto [entry, added] =
        indices_.try_emplace(face_number(ids[0]) << 32U | face_number(ids[1]), size());
    if (added) {
        FacePair made{.ids = ids,
                      .faces = {swept_face(kernels_, *interval_->sides[0], ids[0]),
                                swept_face(kernels_, *interval_->sides[1], ids[1])},
                      .contact = pair_.contact(kItemSide, label_of(kItemSide, ids[kItemSide]),
                                               label_of(kOtherSide, ids[kOtherSide])),
                      .first_crossing = static_cast<std::uint32_t>(crossings_.size())};
        add_crossings(made);
        pairs_.push_back(made);
    }
    return entry->second;
}

// In the item's units. An interval is given the slack that a pass allows, so that it can be proved
// wherever its instants pass.
float FacePairs::growth(float limit, float chord_error) const {
    const SweptGrips& grips = poses_.grips_in(*interval_);
    const float metres =
        interval_->is_instant()
            ? limit
            : limit + kLimitSlack - chord_error - interval_->sides[kItemSide]->chord_errors[0][0];
    return metres / grips.scale;
}

bool FacePairs::is_in_grip(const SweptFace& face, int grip, float limit) const {
    const SweptGrips& grips = poses_.grips_in(*interval_);
    const SweptCylinder& cylinder = grips.cylinders[grip];
    const float grown = growth(limit, face.chord_error);
    for (int end = 0; end < 2; ++end) {
        if (end == 1 && poses_.item_is_still() && face.corners[1] == face.corners[0]) {
            break;
        }
        for (const Float3& corner : face.corners[end]) {
            const Float3 offset = grips.in_item(end, corner) - cylinder.from;
            const float along = glm::dot(offset, cylinder.axis);
            if (along < -grown || along > cylinder.length + grown ||
                glm::length(offset - along * cylinder.axis) > cylinder.radius + grown) {
                return false;
            }
        }
    }
    return true;
}

void FacePairs::add_crossings(FacePair& made) {
    const float limit = pair_.through_rules[made.contact].limit;
    if (std::isinf(limit)) {
        return;
    }
    for (int grip = 0; grip < std::ssize(pair_.grips); ++grip) {
        if (pair_.grips[grip].is_hand[label_of(kOtherSide, made.ids[kOtherSide])] != 0 &&
            (is_in_grip(made.faces[0], grip, limit) || is_in_grip(made.faces[1], grip, limit))) {
            return;
        }
    }
    for (int side = 0; side < 2; ++side) {
        const auto& [from, to] = made.faces[side].corners;
        for (int edge = 0; edge < 3; ++edge) {
            const int next = (edge + 1) % 3;
            add_outside_grips(made, side, edge, {{{from[edge], from[next]}, {to[edge], to[next]}}},
                              0);
        }
    }
    made.crossing_count = static_cast<std::uint32_t>(crossings_.size()) - made.first_crossing;
    made.crosses = std::ranges::any_of(std::span(crossings_).subspan(made.first_crossing),
                                       &EdgeCrossing::holds_unmoved);
    neighbours_.resize(crossings_.size());
}

void FacePairs::add_outside_grips(const FacePair& made, int side, int edge, const SweptEdge& ends,
                                  std::size_t first_grip) {
    for (std::size_t grip = first_grip; grip < pair_.grips.size(); ++grip) {
        if (pair_.grips[grip].is_hand[label_of(kOtherSide, made.ids[kOtherSide])] == 0) {
            continue;
        }
        const SweptGrips& grips = poses_.grips_in(*interval_);
        const float grown =
            growth(pair_.through_rules[made.contact].limit, made.faces[side].chord_error);
        EdgeRange meant;
        for (int end = 0; end < 2; ++end) {
            clip_to_cylinder(grips.cylinders[grip], grown, grips.in_item(end, ends[end][0]),
                             grips.in_item(end, ends[end][1]), meant);
        }
        if (meant.from >= meant.to) {
            continue;
        }
        for (const EdgeRange& rest : {EdgeRange{0, meant.from}, EdgeRange{meant.to, 1}}) {
            const auto part = [&](int end) {
                return std::array{glm::mix(ends[end][0], ends[end][1], rest.from),
                                  glm::mix(ends[end][0], ends[end][1], rest.to)};
            };
            if (rest.from < rest.to) {
                add_outside_grips(made, side, edge, {part(0), part(1)}, grip + 1);
            }
        }
        return;
    }

    // Vertices travel straight, so an axis that parts the two in the same order at both ends of
    // the interval parts them all through it.
    const auto& face = made.faces[1 - side].corners;
    const auto side_of_face = [&face](int from, int to) {
        return (face[0][to] - face[0][from]) + (face[1][to] - face[1][from]);
    };
    EdgeCrossing crossing{
        .axes = separating_axes((ends[0][1] - ends[0][0]) + (ends[1][1] - ends[1][0]),
                                {side_of_face(0, 1), side_of_face(1, 2), side_of_face(2, 0)}),
        .side = side,
        .edge = edge};
    crossing.low.lane.fill(1e30F);
    crossing.high.lane.fill(-1e30F);
    const float margin = kCrossingMargin + made.faces[0].chord_error + made.faces[1].chord_error;
    for (int end = 0; end < (interval_->is_instant() ? 1 : 2); ++end) {
        const Projection of_edge = project_on(crossing.axes, ends[end]);
        const Projection of_face = project_on(crossing.axes, face[end]);
        const Projection& item = side == kItemSide ? of_edge : of_face;
        const Projection& other = side == kItemSide ? of_face : of_edge;
        for (int lane = 0; lane < kLanes; ++lane) {
            crossing.low[lane] =
                std::min(crossing.low[lane], other.least[lane] - item.most[lane] - margin);
            crossing.high[lane] =
                std::max(crossing.high[lane], other.most[lane] - item.least[lane] + margin);
        }
    }
    crossings_.push_back(crossing);
}

std::span<const int> FacePairs::beyond(int pair, std::uint32_t crossing) {
    if (neighbours_[crossing].first == kNone) {
        const int side = crossings_[crossing].side;
        const int edge = crossings_[crossing].edge;
        const SkinTree& tree = *pair_.sides[side].tree;
        FaceIds ids = pairs_[pair].ids;
        const FaceId own = ids[side];
        const Triangle& vertices = tree.vertices_of(own);
        const auto first = static_cast<int>(neighbour_pairs_.size());
        for (const FaceId face : tree.faces_at(vertices[edge])) {
            if (face != own && tree.block_of(face).shell == tree.block_of(own).shell &&
                std::ranges::count(tree.vertices_of(face), vertices[(edge + 1) % 3]) != 0) {
                ids[side] = face;
                neighbour_pairs_.push_back(index_of(ids));
            }
        }
        if (side == kOtherSide && first == std::ssize(neighbour_pairs_) &&
            pair_.sides[kItemSide].is_held) {
            for (const FaceId face :
                 faces_over_seam(kernels_, *interval_->sides[side], own, edge)) {
                ids[side] = face;
                neighbour_pairs_.push_back(index_of(ids));
            }
        }
        neighbours_[crossing] = {first, static_cast<int>(neighbour_pairs_.size()) - first};
    }
    return std::span(neighbour_pairs_)
        .subspan(neighbours_[crossing].first, neighbours_[crossing].count);
}

std::array<Float3, 2> FacePairs::line_of(int pair) const {
    const FacePair& faces = pairs_[pair];
    std::array<Float3, 2> line{};
    bool found = false;
    for (const EdgeCrossing& crossing :
         std::span(crossings_).subspan(faces.first_crossing, faces.crossing_count)) {
        if (!crossing.holds_unmoved()) {
            continue;
        }
        // Where the edge is within the face's plane and its three sides. An edge that lies in the
        // plane is then cut to the face too.
        const Float3& start = faces.faces[crossing.side].corners[0][crossing.edge];
        const Float3& end = faces.faces[crossing.side].corners[0][(crossing.edge + 1) % 3];
        const Projection face =
            project_on(crossing.axes, faces.faces[1 - crossing.side].corners[0]);
        EdgeRange within;
        for (const int lane : {0, 5, 6, 7}) {
            const Float3 axis = point_in(crossing.axes, lane);
            if (const float rise = glm::dot(axis, end - start); std::abs(rise) > kCrossingMargin) {
                const float one = (face.least[lane] - glm::dot(axis, start)) / rise;
                const float other = (face.most[lane] - glm::dot(axis, start)) / rise;
                const float blur = kCrossingMargin / std::abs(rise);
                within = {std::max(within.from, std::min(one, other) - blur),
                          std::min(within.to, std::max(one, other) + blur)};
            }
        }
        const Float3 point =
            glm::mix(start, end, std::clamp((within.from + within.to) / 2, 0.0F, 1.0F));
        if (!found) {
            line = {point, point};
            found = true;
        }
        const int far = glm::distance(point, line[0]) >= glm::distance(point, line[1]) ? 0 : 1;
        if (glm::distance(point, line[far]) > glm::distance(line[0], line[1])) {
            line[1 - far] = point;
        }
    }
    return line;
}

}  // namespace haft::validate

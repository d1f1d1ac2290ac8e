#include "validate/shows/bone_sweep.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

namespace haft::validate {
namespace {

constexpr float kSweepRounding = 1e-5F;

std::vector<std::uint32_t> wanted_numbers(const std::vector<bool>& wanted) {
    std::vector<std::uint32_t> numbers;
    for (std::uint32_t at = 0; at < wanted.size(); ++at) {
        if (wanted[at]) {
            numbers.push_back(at);
        }
    }
    return numbers;
}

std::vector<Deformer> deformers_numbered(const DressedFigure& figure,
                                         std::span<const std::uint32_t> numbers) {
    std::vector<Deformer> deformers;
    for (const std::uint32_t number : numbers) {
        deformers.push_back(figure.vertices.deformers[number]);
    }
    return deformers;
}

// One axis that has them in the same order at both ends has them so all along the chords.
bool is_parting_axis(const SweptTriangle& one, const SweptTriangle& other, const Float3& axis,
                     float margin) {
    const auto gaps = [&axis](const std::array<Float3, 3>& low, const std::array<Float3, 3>& high) {
        const float a = glm::dot(low[0], axis);
        const float b = glm::dot(low[1], axis);
        const float c = glm::dot(low[2], axis);
        const float d = glm::dot(high[0], axis);
        const float e = glm::dot(high[1], axis);
        const float f = glm::dot(high[2], axis);
        return glm::vec2(std::min(d, std::min(e, f)) - std::max(a, std::max(b, c)),
                         std::min(a, std::min(b, c)) - std::max(d, std::max(e, f)));
    };
    const glm::vec2 both = glm::min(gaps(one.start, other.start), gaps(one.end, other.end));
    const float gap = std::max(both.x, both.y);
    return gap > 0 && gap * gap > margin * margin * glm::dot(axis, axis);
}

std::array<Float3, 3> middle_sides(const SweptTriangle& triangle) {
    const Float3 a = triangle.start[0] + triangle.end[0];
    const Float3 b = triangle.start[1] + triangle.end[1];
    const Float3 c = triangle.start[2] + triangle.end[2];
    return {b - a, c - b, a - c};
}

}  // namespace

FloatBox SweptTriangle::box() const {
    const auto& [a, b, c] = start;
    const auto& [d, e, f] = end;
    const float margin = error + kSweepRounding;
    return {glm::min(glm::min(glm::min(a, b), c), glm::min(glm::min(d, e), f)) - margin,
            glm::max(glm::max(glm::max(a, b), c), glm::max(glm::max(d, e), f)) + margin};
}

bool stay_apart(const SweptTriangle& one, const SweptTriangle& other) {
    const auto parts = [&, margin = one.error + other.error + kSweepRounding](const Float3& axis) {
        return is_parting_axis(one, other, axis, margin);
    };
    const std::array<Float3, 3> sides = middle_sides(one);
    const Float3 normal = glm::cross(sides[0], sides[1]);
    if (parts(normal)) {
        return true;
    }
    const std::array<Float3, 3> other_sides = middle_sides(other);
    const Float3 other_normal = glm::cross(other_sides[0], other_sides[1]);
    if (parts(other_normal)) {
        return true;
    }
    for (std::size_t side = 0; side < 3; ++side) {
        if (parts(glm::cross(normal, sides[side])) ||
            parts(glm::cross(other_normal, other_sides[side]))) {
            return true;
        }
    }
    return std::ranges::any_of(sides, [&](const Float3& side) {
        return std::ranges::any_of(
            other_sides, [&](const Float3& across) { return parts(glm::cross(side, across)); });
    });
}

float relative_travel(const SweptTriangle& one, const SweptTriangle& other) {
    float most = 0;
    for (std::size_t own = 0; own < 3; ++own) {
        for (std::size_t its = 0; its < 3; ++its) {
            const Float3 travel =
                (one.end[own] - one.start[own]) - (other.end[its] - other.start[its]);
            const float squared = glm::dot(travel, travel);
            most = squared <= most ? most : squared;
            if (std::isnan(most)) {
                return std::numeric_limits<float>::infinity();
            }
        }
    }
    return std::sqrt(most) + 2 * (one.error + other.error);
}

BoneSweep::BoneSweep(const DressedFigure& figure, const Model& model, const Clip& keys, int bone,
                     const std::vector<bool>& wanted)
    : figure_(figure),
      numbers_(wanted_numbers(wanted)),
      deformers_(deformers_numbered(figure, numbers_)),
      motion_(model, keys, {.node = bone}, deformers_),
      deviations_(wanted.size()),
      vertices_(figure.vertices.rest.size()) {}

BoneInstant BoneSweep::instant(double time) {
    std::vector<Matrices> lanes(deformers_.size() / kLanes + 1);
    motion_.pose(time);
    motion_.write_matrices(deformers_, lanes.data());
    BoneInstant made{time, std::vector<glm::mat4x3>(deviations_.size())};
    for (std::size_t at = 0; at < numbers_.size(); ++at) {
        for (int column = 0; column < 4; ++column) {
            made.matrices[numbers_[at]][column] =
                point_in(lanes[at / kLanes][column], static_cast<int>(at % kLanes));
        }
    }
    return made;
}

std::vector<float> BoneSweep::chord_errors(double from, double to) {
    std::vector<Floats> lanes(deformers_.size() / kLanes + 1);
    motion_.bound(from, to);
    motion_.write_chord_errors(deformers_, lanes.data());
    std::vector<float> errors(deviations_.size());
    for (std::size_t at = 0; at < numbers_.size(); ++at) {
        errors[numbers_[at]] = lanes[at / kLanes][static_cast<int>(at % kLanes)];
    }
    return errors;
}

void BoneSweep::set_interval(std::span<const BoneInstant> instants, std::span<const float> errors) {
    start_ = &instants.front();
    end_ = &instants.back();
    ++interval_;
    for (const std::uint32_t number : numbers_) {
        Deviation& deviation = deviations_[number] = {.between_instants = errors[number]};
        if (instants.size() <= 2) {
            continue;
        }
        const glm::mat4x3& first = start_->matrices[number];
        const Float3 origin = glm::inverse(glm::mat3(first)) * -first[3];
        deviation.frame_origin = std::isfinite(glm::dot(origin, origin)) ? origin : Float3(0);
        for (const BoneInstant& inner : instants.subspan(1, instants.size() - 2)) {
            const auto along =
                static_cast<float>((inner.time - start_->time) / (end_->time - start_->time));
            const glm::mat4x3 off =
                inner.matrices[number] - (first + (end_->matrices[number] - first) * along);
            deviation.spread = std::max(
                deviation.spread, std::sqrt(glm::dot(off[0], off[0]) + glm::dot(off[1], off[1]) +
                                            glm::dot(off[2], off[2])));
            auto& [own, frame] = deviation.at_pivot;
            own = std::max(own, glm::length(off[3]));
            frame = std::max(frame, glm::length(off * glm::vec4(deviation.frame_origin, 1)));
        }
    }
}

float BoneSweep::Deviation::of(const glm::vec4& term) const {
    // A morph target's term has no weight of its own, and its chord error allows for that.
    const float error = term.w > 0 ? term.w * between_instants : between_instants;
    if (spread == 0) {
        return error + term.w * at_pivot[0];
    }
    return error + std::min(term.w * at_pivot[0] + spread * glm::length(Float3(term)),
                            term.w * at_pivot[1] +
                                spread * glm::length(Float3(term) - term.w * frame_origin));
}

const BoneSweep::SweptVertex& BoneSweep::swept_vertex(std::uint32_t vertex) {
    SweptVertex& known = vertices_[vertex];
    if (known.interval != interval_) {
        SweptVertex made{.interval = interval_};
        for (const auto& [deformer, value] : figure_.vertices.terms_of(vertex)) {
            const glm::vec4 term(value);
            made.start += start_->matrices[deformer] * term;
            made.end += end_->matrices[deformer] * term;
            made.error += deviations_[deformer].of(term);
        }
        known = made;
    }
    return known;
}

SweptTriangle BoneSweep::swept(const Triangle& triangle) {
    const SweptVertex& a = swept_vertex(triangle[0]);
    const SweptVertex& b = swept_vertex(triangle[1]);
    const SweptVertex& c = swept_vertex(triangle[2]);
    return {{a.start, b.start, c.start},
            {a.end, b.end, c.end},
            std::max(a.error, std::max(b.error, c.error))};
}

FloatBox BoneSweep::swept_box(std::uint32_t deformer, const FloatBox& box) const {
    const glm::vec4 centre((box.min + box.max) / 2.0F, 1);
    const Float3 half = (box.max - box.min) / 2.0F;
    const Deviation& deviation = deviations_[deformer];
    const float margin =
        deviation.of(centre) + deviation.spread * glm::length(half) + 10 * kSweepRounding;
    const auto at = [&](const BoneInstant& instant) {
        const glm::mat4x3& matrix = instant.matrices[deformer];
        const Float3 reach = glm::abs(matrix[0]) * half.x + glm::abs(matrix[1]) * half.y +
                             glm::abs(matrix[2]) * half.z + margin;
        const Float3 middle = matrix * centre;
        return FloatBox{middle - reach, middle + reach};
    };
    const FloatBox first = at(*start_);
    const FloatBox last = at(*end_);
    return {glm::min(first.min, last.min), glm::max(first.max, last.max)};
}

}  // namespace haft::validate

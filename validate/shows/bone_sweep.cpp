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

using AxisLanes = float __attribute__((vector_size(16)));

/// Four directions, side by side so that one instruction serves them all.
struct FourAxes {
    FourAxes(const Float3& a, const Float3& b, const Float3& c, const Float3& d)
        : x{a.x, b.x, c.x, d.x}, y{a.y, b.y, c.y, d.y}, z{a.z, b.z, c.z, d.z} {}

    // The least and the greatest height of a triangle along each.
    [[nodiscard]] std::array<AxisLanes, 2> extent(const std::array<Float3, 3>& corners) const {
        const AxisLanes a = x * corners[0].x + y * corners[0].y + z * corners[0].z;
        const AxisLanes b = x * corners[1].x + y * corners[1].y + z * corners[1].z;
        const AxisLanes c = x * corners[2].x + y * corners[2].y + z * corners[2].z;
        const AxisLanes low = a < b ? a : b;
        const AxisLanes high = a < b ? b : a;
        return {low < c ? low : c, high < c ? c : high};
    }

    // An axis that has them in the same order at both ends has them so all along the chords.
    [[nodiscard]] bool part(const SweptTriangle& one, const SweptTriangle& other) const {
        const auto [own_low, own_high] = extent(one.start);
        const auto [own_end_low, own_end_high] = extent(one.end);
        const auto [its_low, its_high] = extent(other.start);
        const auto [its_end_low, its_end_high] = extent(other.end);
        const auto least = [](AxisLanes a, AxisLanes b) { return a < b ? a : b; };
        const AxisLanes above = least(its_low - own_high, its_end_low - own_end_high);
        const AxisLanes below = least(own_low - its_high, own_end_low - its_end_high);
        const AxisLanes gap = above < below ? below : above;
        const float margin = one.error + other.error + kSweepRounding;
        const auto parts = (gap > 0) & (gap * gap > margin * margin * (x * x + y * y + z * z));
        return (parts[0] | parts[1] | parts[2] | parts[3]) != 0;
    }

    AxisLanes x;
    AxisLanes y;
    AxisLanes z;
};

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

SweptPlane::SweptPlane(const SweptTriangle& face) {
    const std::array<Float3, 3> sides = middle_sides(face);
    normal_ = glm::normalize(glm::cross(sides[0], sides[1]));
    const auto top = [&](const std::array<Float3, 3>& corners) {
        return std::max({glm::dot(corners[0], normal_), glm::dot(corners[1], normal_),
                         glm::dot(corners[2], normal_)}) +
               face.error + kSweepRounding;
    };
    start_ = top(face.start);
    end_ = top(face.end);
}

bool stay_apart(const SweptTriangle& one, const SweptTriangle& other, Effort effort) {
    const auto [a, b, c] = middle_sides(one);
    const auto [d, e, f] = middle_sides(other);
    const Float3 own = glm::cross(a, b);
    const Float3 its = glm::cross(d, e);
    if (FourAxes(its, glm::cross(own, a), glm::cross(own, b), glm::cross(own, c))
            .part(one, other) ||
        FourAxes(own, glm::cross(its, d), glm::cross(its, e), glm::cross(its, f))
            .part(one, other)) {
        return true;
    }
    const auto across = [&, &first = d, &second = e, &third = f](const Float3& side) {
        return FourAxes(glm::cross(side, first), glm::cross(side, second), glm::cross(side, third),
                        glm::cross(side, its))
            .part(one, other);
    };
    return effort == Effort::kEveryAxis && (across(a) || across(b) || across(c));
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

#include "validate/penetration/search/cell_bounds.h"

#include <algorithm>
#include <limits>

namespace haft::validate {
namespace {

constexpr float kNoBound = std::numeric_limits<float>::infinity();

float peak_of(const Floats& values) {
    return std::max(std::max(std::max(values[0], values[1]), std::max(values[2], values[4])),
                    std::max(values[5], values[6]));
}

Floats raised_by(Floats values, float amount) {
    for (float& value : values.lane) {
        value += amount;
    }
    return values;
}

// At no time in the interval is a value greater than it is at both ends.
OpenRegion region_of(std::span<const Floats> excesses) {
    OpenRegion open;
    for (const Floats& excess : excesses) {
        open.excesses[open.count++] = {std::max(excess[0], excess[4]),
                                       std::max(excess[1], excess[5]),
                                       std::max(excess[2], excess[6])};
    }
    return open;
}

}  // namespace

CellBounds::CellBounds(const CollisionPair& pair, const Kernels& kernels, const PoseCache& poses)
    : kernels_(kernels), poses_(poses) {
    for (Heights& heights : heights_) {
        heights.labels.resize(std::max(pair.sides[0].labels, pair.sides[1].labels));
    }
}

void CellBounds::start(TimeInterval& interval, const Cell& cell) {
    interval_ = &interval;
    solid_sweep_ = interval.sides[1 - cell.side];
    solid_ = &solid_sweep_->tree->shells[cell.solid];
    motion_error_ = {};
    face_count_ = 0;
    cylinder_count_ = 0;
    for (Heights& heights : heights_) {
        heights.reach = -1;
    }
    kernels_.make_prism(*interval.sides[cell.side], cell.face, cell.patch, prism_);
}

void CellBounds::note(const MotionError& motion_error) {
    motion_error_ = {std::max(motion_error_.chord_error, motion_error.chord_error),
                     std::max(motion_error_.shift, motion_error.shift)};
}

float CellBounds::add_face(FaceId face) {
    int index = 0;
    while (index < face_count_ && sources_[index].face != face) {
        ++index;
    }
    if (index == face_count_) {
        ++face_count_;
        CornerBound bound;
        kernels_.distance_upper_bound(*solid_sweep_, face, prism_, bound);
        faces_[index] = raised_by(bound.values, prism_.chord_error);
        sources_[index] = {face, bound.motion_error};
    }
    note(sources_[index].motion_error);
    return peak_of(faces_[index]);
}

float CellBounds::add_cylinder(int grip) {
    int index = 0;
    while (index < cylinder_count_ && grips_[index] != grip) {
        ++index;
    }
    if (index == cylinder_count_) {
        ++cylinder_count_;
        Floats values;
        kernels_.outside_cylinder(poses_.grips_in(*interval_).cylinders[grip], prism_, values);
        cylinders_[index] =
            raised_by(values, prism_.chord_error + interval_->sides[kItemSide]->chord_errors[0][0]);
        grips_[index] = grip;
    }
    return peak_of(cylinders_[index]);
}

// Returns how many rows it wrote.
int CellBounds::fill(Table& table, Rows rows, float less) const {
    int count = 0;
    for (int face = 0; face < face_count_; ++face) {
        table[count++] = raised_by(faces_[face], -less);
    }
    for (int grip = 0; grip < cylinder_count_ && rows == Rows::kFacesAndCylinders; ++grip) {
        table[count++] = raised_by(cylinders_[grip], -less);
    }
    return count;
}

std::span<const FaceHeights> CellBounds::heights_of(const std::vector<std::uint8_t>& watched,
                                                    float reach) {
    const auto is_of_watched = [&](const Heights& heights) {
        return std::ranges::all_of(
            solid_->labels, [&](int label) { return heights.labels[label] == watched[label]; });
    };
    if (!is_of_watched(heights_[latest_heights_])) {
        latest_heights_ = 1 - latest_heights_;
    }
    Heights& heights = heights_[latest_heights_];
    for (bool known = reach <= heights.reach && is_of_watched(heights); !known;) {
        for (const int label : solid_->labels) {
            heights.labels[label] = watched[label];
        }
        heights.reach = reach;
        heights.count = kernels_.face_heights(*solid_sweep_, solid_->root, prism_, watched.data(),
                                              reach, heights.blocks.data(), heights.blocks.size());
        known = heights.count <= heights.blocks.size();
        heights.blocks.resize(std::max(heights.blocks.size(), heights.count));
    }
    return std::span(heights.blocks).first(heights.count);
}

// Leaves out each watched face that is nowhere nearer than one of `covers`. Taking the faces one by
// one matters round a limb, where each has a different neighbour for cover.
std::optional<Floats> CellBounds::lower_bound_to(const std::vector<std::uint8_t>& watched,
                                                 std::span<const Floats> covers) {
    Table raised;
    float reach = kNoBound;
    for (std::size_t index = 0; index < covers.size(); ++index) {
        raised[index] = raised_by(covers[index], prism_.chord_error);
        reach = std::min(reach, peak_of(raised[index]));
    }
    CornerBound bound;
    if (reach <= 0 || !kernels_.least_uncovered(heights_of(watched, reach),
                                                std::span(raised).first(covers.size()), bound)) {
        return std::nullopt;
    }
    note(bound.motion_error);
    return raised_by(bound.values, -prism_.chord_error);
}

OpenRegion CellBounds::region_over(Rows rows, float threshold) const {
    Table table;
    return region_of(std::span(table).first(fill(table, rows, threshold)));
}

Blend CellBounds::blend(Rows rows) const {
    Table table;
    Blend best;
    kernels_.best_blend(std::span(table).first(fill(table, rows, 0)), best);
    return best;
}

// The two conditions go into one game, as a constraint and its Lagrange multiplier would. So the
// search closes in on the deepest point of a label's border as fast as on any other peak.
Blend CellBounds::blend_against(Rows rows, float threshold,
                                const std::vector<std::uint8_t>& watched,
                                std::span<const float> leads, OpenRegion& open) {
    Table covers;
    std::size_t cover_count = 0;
    for (int face = 0; face < face_count_; ++face) {
        if (const int label = label_of(sources_[face].face); watched[label] == 0) {
            covers[cover_count++] = raised_by(faces_[face], -leads[label]);
        }
    }
    Table excess;
    int count = fill(excess, rows, threshold);
    if (cover_count > 0) {
        const std::span<const Floats> others = std::span(covers).first(cover_count);
        const std::optional<Floats> lower = lower_bound_to(watched, others);
        if (!lower) {
            return {.peak = 0};
        }
        excess[count] = least_lag(others, *lower);
        if (peak_of(excess[count++]) <= 0) {
            return {.peak = 0};
        }
    }
    Blend result;
    kernels_.best_blend(std::span(excess).first(count), result);
    if (result.peak > 0) {
        open = region_of(std::span(excess).first(count));
    }
    return result;
}

// How much further the nearest of `faces` is than `lower`, at most. The faces get a mean of their
// own. The mean that bounds what counts may rest on a grip alone, which says nothing of which face
// is nearest, and with the wrong faces no cell is small enough to be dropped.
Floats CellBounds::least_lag(std::span<const Floats> faces, const Floats& lower) const {
    Table lags;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        for (int lane = 0; lane < kLanes; ++lane) {
            lags[face][lane] = faces[face][lane] - lower[lane];
        }
    }
    if (faces.size() == 1) {
        return lags[0];
    }
    Blend best;
    kernels_.best_blend(std::span(lags).first(faces.size()), best);
    if (std::ranges::max(best.weights) <= 0) {
        return lags[0];
    }
    Floats mean{};
    for (std::size_t face = 0; face < faces.size(); ++face) {
        for (int lane = 0; lane < kLanes; ++lane) {
            mean[lane] += best.weights[face] * lags[face][lane];
        }
    }
    return mean;
}

bool CellBounds::keeps_from(const std::vector<std::uint8_t>& watched, float distance) {
    Floats cover;
    cover.lane.fill(distance);
    return !lower_bound_to(watched, {&cover, 1});
}

}  // namespace haft::validate

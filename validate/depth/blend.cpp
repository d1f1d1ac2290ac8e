#include "validate/depth/blend.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace haft {
namespace {

constexpr int kMostCorners = 6;
constexpr std::array<int, kMostCorners> kCornerLanes{0, 1, 2, 4, 5, 6};

// Choosing the mean is a zero-sum game between bounds and corners, solved here by the simplex
// method: maximise the sum of x, where for each corner the sum of x * bound is at most 1.
class GameTable {
public:
    GameTable(std::span<const Floats> bounds, int corners)
        : rows_(corners), columns_(static_cast<int>(bounds.size())) {
        constexpr double kLift = 0.01;  // Keeps every entry positive.
        for (int row = 0; row < rows_; ++row) {
            for (int column = 0; column < columns_; ++column) {
                cells_[row][column] = bounds[column][kCornerLanes[row]] + kLift;
            }
            cells_[row][columns_] = 1;
            row_names_[row] = kMostBlended + row;
        }
        std::fill_n(cells_[rows_].begin(), columns_, -1.0);
        cells_[rows_][columns_] = 0;
        std::iota(column_names_.begin(), column_names_.end(), 0);
    }

    bool improve() {
        const auto& costs = cells_[rows_];
        const int column = static_cast<int>(
            std::min_element(costs.begin(), costs.begin() + columns_) - costs.begin());
        if (costs[column] > -1e-7) {
            return false;
        }
        int best = kNone;
        for (int row = 0; row < rows_; ++row) {
            if (cells_[row][column] > 1e-10 &&
                (best == kNone || cells_[row][columns_] * cells_[best][column] <
                                      cells_[best][columns_] * cells_[row][column])) {
                best = row;
            }
        }
        if (best != kNone) {
            pivot(best, column);
        }
        return best != kNone;
    }

    void read(Blend& blend) const {
        for (int row = 0; row < rows_; ++row) {
            if (row_names_[row] < kMostBlended) {
                blend.weights[row_names_[row]] =
                    static_cast<float>(std::max(cells_[row][columns_], 0.0));
            }
        }
        for (int column = 0; column < columns_; ++column) {
            if (column_names_[column] >= kMostBlended) {
                blend.where[kCornerLanes[column_names_[column] - kMostBlended]] =
                    static_cast<float>(std::max(cells_[rows_][column], 0.0));
            }
        }
    }

private:
    void pivot(int pivot_row, int pivot_column) {
        auto& leading = cells_[pivot_row];
        const double inverse = 1 / leading[pivot_column];
        leading[pivot_column] = 1;
        for (int column = 0; column <= columns_; ++column) {
            leading[column] *= inverse;
        }
        for (int row = 0; row <= rows_; ++row) {
            if (row == pivot_row) {
                continue;
            }
            const double factor = std::exchange(cells_[row][pivot_column], 0);
            for (int column = 0; column <= columns_; ++column) {
                cells_[row][column] -= factor * leading[column];
            }
        }
        std::swap(row_names_[pivot_row], column_names_[pivot_column]);
    }

    int rows_;
    int columns_;
    std::array<std::array<double, kMostBlended + 1>, kMostCorners + 1> cells_;
    std::array<int, kMostCorners> row_names_;
    std::array<int, kMostBlended> column_names_;
};

void scale_to_unit_sum(std::array<float, kLanes>& weights) {
    const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
    if (!(sum > 0)) {
        weights = {1};
        return;
    }
    const float inverse = 1 / sum;
    for (float& weight : weights) {
        weight *= inverse;
    }
}

}  // namespace

// The peak is worked out afresh from the weights, so it is a bound however the solver fared.
Blend best_blend(std::span<const Floats> bounds, bool instant) {
    Blend blend;
    if (bounds.size() == 1) {
        const auto& values = bounds[0].lane;
        const auto* const peak = std::max_element(values.begin(), values.end());
        blend.peak = *peak;
        blend.weights[0] = 1;
        blend.where.lane[peak - values.begin()] = 1;
        return blend;
    }
    GameTable table(bounds, instant ? 3 : kMostCorners);
    for (int pivots = 0; pivots < 2 * kMostCorners && table.improve(); ++pivots) {
    }
    table.read(blend);
    scale_to_unit_sum(blend.weights);
    scale_to_unit_sum(blend.where.lane);
    Floats mean{};
    for (std::size_t index = 0; index < bounds.size(); ++index) {
        for (int lane = 0; lane < kLanes; ++lane) {
            mean[lane] += blend.weights[index] * bounds[index][lane];
        }
    }
    blend.peak = *std::ranges::max_element(mean.lane);
    return blend;
}

}  // namespace haft

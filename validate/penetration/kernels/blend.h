#pragma once

// The weighted mean of several bounds that has the lowest peak.

#include "validate/penetration/kernels/kernels.h"
#include "validate/penetration/kernels/lanes.h"

namespace haft::validate::HAFT_ISA {

// Choosing the mean is a zero-sum game between bounds and corners, solved here by the simplex
// method: maximise the sum of x, where at each corner the sum of x * bound is at most 1. Each lane
// is a row of the table. A name under kMostBlended is a bound, and any other a corner.
struct GameTable {
    int count;
    std::array<Floats, kMostBlended + 1> columns;  ///< The right-hand side is at `count`.
    std::array<float, kMostBlended + 1> costs;
    std::array<int, kMostBlended> column_names{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    std::array<int, kLanes> row_names{12, 13, 14, 15, 16, 17, 18, 19};

    // The game is the same after a shift and a scale, and these put every entry between 1 and 2.
    HAFT_INLINE explicit GameTable(std::span<const Floats> bounds)
        : count(static_cast<int>(bounds.size())) {
        Lanes low = kFar;
        Lanes high = -kFar;
        for (const Floats& bound : bounds) {
            low = min(low, bound);
            high = max(high, bound);
        }
        low = spread_least(low);
        const Lanes scale = 1.0F / max(Lanes(greatest(high)) - low, 1e-9F);
        for (int column = 0; column < count; ++column) {
            ((bounds[column] - low) * scale + 1.0F).store(columns[column]);
            costs[column] = -1;
        }
        Lanes(1.0F).store(columns[count]);
        costs[count] = 0;
    }

    HAFT_INLINE bool improve() {
        int entering = count - 1;
        for (int column = count - 2; column >= 0; --column) {
            entering = costs[column] < costs[entering] ? column : entering;
        }
        const Lanes leading = columns[entering];
        const Lanes ratio = select(leading > 1e-6F, columns[count] / leading, kFar);
        const Lanes lowest = spread_least(ratio);
        if (!(costs[entering] < -1e-5F && lowest[0] < kFar)) {
            return false;
        }
        const int row = first_bit(bits(ratio <= lowest) | 0x80U);
        const Mask in_row = mask_of(1U << row);
        const float inverse = 1 / columns[entering][row];
        const float cost = costs[entering];
        for (int column = 0; column <= count; ++column) {
            const float factor = columns[column][row] * inverse;
            select(in_row, factor, columns[column] - leading * factor).store(columns[column]);
            costs[column] -= cost * factor;
        }
        select(in_row, inverse, leading * -inverse).store(columns[entering]);
        costs[entering] = -cost * inverse;
        const int leaving = row_names[row];
        row_names[row] = column_names[entering];
        column_names[entering] = leaving;
        return true;
    }
};

// The mean is worked out afresh from the weights, so it is a bound however the solver fared.
inline void best_blend(std::span<const Floats> bounds, Blend& blend) {
    constexpr int kMostPivots = 10;
    if (bounds.size() == 1) {
        blend = {.weights = {1}, .peak = greatest(bounds[0])};
        blend.where[first_bit((bits(Lanes(bounds[0]) >= blend.peak) & 0x77U) | 0x40U)] = 1;
        return;
    }
    GameTable table(bounds);
    for (int pivots = 0; pivots < kMostPivots && table.improve(); ++pivots) {
    }
    blend.weights = {};
    blend.where = {};
    Lanes mean = 0.0F;
    float weight_sum = 0;
    float where_sum = 0;
    for (int row = 0; row < kLanes; ++row) {
        const int name = table.row_names[row];
        const float weight = table.columns[table.count][row];
        if (name < kMostBlended && weight > 0) {
            blend.weights[name] = weight;
            mean = mean + Lanes(bounds[name]) * weight;
            weight_sum += weight;
        }
    }
    for (int column = 0; column < table.count; ++column) {
        const int lane = table.column_names[column] - kMostBlended;
        if (lane >= 0 && table.costs[column] > 0) {
            blend.where[lane % 4 == 3 ? lane - 3 : lane] += table.costs[column];
            where_sum += table.costs[column];
        }
    }
    if (!(weight_sum > 0 && where_sum > 0)) {
        blend = {.where = {{1}}, .peak = kFar};
        return;
    }
    blend.peak = greatest(mean) / weight_sum;
    (Lanes(blend.where) / where_sum).store(blend.where);
    for (float& weight : blend.weights) {
        weight /= weight_sum;
    }
}

}  // namespace haft::validate::HAFT_ISA

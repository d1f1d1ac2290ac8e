#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "validate/mend/correction.h"

namespace haft::validate {

/// Normal equations. A knot meets only the two before it, and in a loop the last two meet the
/// first, so each row is kept from its first entry on, and Cholesky's factor fills nothing outside
/// that.
class KnotEquations {
public:
    KnotEquations(const Correction& shape, const FreedomSet& free) {
        for (int at = 0; at < kMostFreedoms; ++at) {
            column_[at] = free[at] ? width_++ : kNone;
        }
        int blocks = 0;
        for (int knot = 0; knot <= shape.last(); ++knot) {
            const bool repeats = shape.periodic && knot > 0 && knot == shape.last();
            block_.push_back(shape.is_fixed(knot) ? kNone : (repeats ? 0 : blocks++));
        }
        std::size_t size = 0;
        for (int row = 0; row < blocks * width_; ++row) {
            const int block = row / width_;
            first_.push_back(
                shape.periodic && block + 2 >= blocks ? 0 : std::max(block - 2, 0) * width_);
            start_.push_back(size);
            size += row - first_.back() + 1;
        }
        matrix_.resize(size);
        right_.resize(first_.size());
    }

    void clear() {
        std::ranges::fill(matrix_, 0);
        std::ranges::fill(right_, 0);
    }

    [[nodiscard]] bool has(int freedom) const { return column_[freedom] != kNone; }

    // A term is given by its slopes, and then closed with its value.
    void slope(int knot, int freedom, double slope) {
        if (slope != 0 && block_[knot] != kNone && column_[freedom] != kNone) {
            term_.emplace_back(block_[knot] * width_ + column_[freedom], slope);
        }
    }

    void close(double value, double stiffness) {
        for (const auto& [row, slope] : term_) {
            right_[row] -= stiffness * value * slope;
            double* entries = &matrix_[start_[row]];
            for (const auto& [column, other] : term_) {
                if (column <= row) {
                    entries[column - first_[row]] += stiffness * slope * other;
                }
            }
        }
        term_.clear();
    }

    [[nodiscard]] Correction solved(Correction correction) {
        const auto count = static_cast<int>(first_.size());
        for (int row = 0; row < count; ++row) {
            double* own = &matrix_[start_[row]];
            const int first = first_[row];
            for (int column = first; column <= row; ++column) {
                const int from = std::max(first, first_[column]);
                const double* other = &matrix_[start_[column] + (from - first_[column])];
                const double rest =
                    own[column - first] - dot(own + (from - first), other, column - from);
                own[column - first] =
                    column < row ? rest / other[column - from] : std::sqrt(std::max(rest, 1e-9));
            }
            right_[row] = (right_[row] - dot(own, &right_[first], row - first)) / own[row - first];
        }
        for (int row = count - 1; row >= 0; --row) {
            const double* own = &matrix_[start_[row]];
            right_[row] /= own[row - first_[row]];
            for (int column = first_[row]; column < row; ++column) {
                right_[column] -= own[column - first_[row]] * right_[row];
            }
        }
        for (std::size_t knot = 0; knot < block_.size(); ++knot) {
            for (int at = 0; at < kMostFreedoms && block_[knot] != kNone; ++at) {
                if (column_[at] != kNone) {
                    correction.knots[knot][at] += right_[block_[knot] * width_ + column_[at]];
                }
            }
        }
        return correction;
    }

private:
    // Four sums at once, in an order that no compiler may change.
    static double dot(const double* one, const double* other, int count) {
        std::array<double, 4> sums{};
        int at = 0;
        for (; at + 4 <= count; at += 4) {
            for (int lane = 0; lane < 4; ++lane) {
                sums[lane] += one[at + lane] * other[at + lane];
            }
        }
        for (; at < count; ++at) {
            sums[0] += one[at] * other[at];
        }
        return (sums[0] + sums[2]) + (sums[1] + sums[3]);
    }

    std::array<int, kMostFreedoms> column_{};
    int width_ = 0;
    std::vector<int> block_;  // By knot.
    std::vector<int> first_;  // By row.
    std::vector<std::size_t> start_;
    std::vector<double> matrix_;
    std::vector<double> right_;
    std::vector<std::pair<int, double>> term_;
};

}  // namespace haft::validate

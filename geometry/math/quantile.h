#pragma once

#include <algorithm>
#include <vector>

namespace haft {

/// The value that has `share` of the others below it, or 0 where there are none. `share` is
/// below 1.
[[nodiscard]] inline double quantile_of(std::vector<double> values, double share) {
    if (values.empty()) {
        return 0;
    }
    const auto at =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, at);
    return *at;
}

}  // namespace haft

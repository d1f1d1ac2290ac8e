#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace haft::test {

/// A loop of light as a player sees it: keys joined by lines, at 60 frames a second.
struct PlayedGlow {
    std::vector<double> times;
    std::vector<double> levels;

    [[nodiscard]] double at(double seconds) const {
        const double time = std::fmod(seconds, times.back());
        const auto next = std::ranges::upper_bound(times, time) - times.begin();
        return std::lerp(levels[next - 1], levels[next],
                         (time - times[next - 1]) / (times[next] - times[next - 1]));
    }

    /// In one frame, as a share of the lower level, from any millisecond of the loop.
    [[nodiscard]] double greatest_change(double rate) const {
        double greatest = 0;
        for (int start = 0; start < times.back() * 1000; ++start) {
            const double before = at(start / 1000.0);
            const double after = at(start / 1000.0 + rate / 60);
            greatest = std::max(greatest, std::abs(after - before) / std::min(before, after));
        }
        return greatest;
    }

    /// Of the 10 s that differ least, starting on any tenth of a second.
    [[nodiscard]] double least_span(double rate) const {
        double least = HUGE_VAL;
        for (int start = 0; start < times.back() * 10; ++start) {
            std::vector<double> seen(600);
            for (int frame = 0; frame < 600; ++frame) {
                seen[frame] = at(start / 10.0 + frame * rate / 60);
            }
            least = std::min(least, std::ranges::max(seen) - std::ranges::min(seen));
        }
        return least;
    }

    /// How often it rises through the middle of its range, in a second.
    [[nodiscard]] double hertz(double rate) const {
        const double middle = (std::ranges::max(levels) + std::ranges::min(levels)) / 2;
        int rises = 0;
        for (std::size_t key = 1; key < levels.size(); ++key) {
            rises += levels[key - 1] < middle && levels[key] >= middle ? 1 : 0;
        }
        return rises * rate / times.back();
    }
};

}  // namespace haft::test

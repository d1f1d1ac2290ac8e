#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "asset/report/clip_report.h"
#include "validate/penetration/search/thresholds.h"
#include "validate/shows/near_pairs.h"

namespace haft::validate {

/// The deepest skin that was seen to show in one CoverGroup.
struct ShownRecord {
    double depth = 0;  ///< 0 where none is over its limit.
    double time = 0;
    Vec3 point{0};
    std::uint32_t covered = 0;  ///< Into CoveredBody::faces.
    std::vector<TimeRange> ranges;
};

struct ShowsResult {
    std::vector<ShownRecord> records;                          ///< By group.
    std::vector<std::pair<std::size_t, TimeRange>> undecided;  ///< Each with its piece's layer.
};

/// One body in one clip.
struct ShowsTask {
    const CoveredBody& body;
    const SweepPlan& plan;
    const Model& model;
    const Clip& keys;
    std::vector<double> limits;  ///< By group, in metres.
    Precision precision;
    std::int64_t max_steps = 0;  ///< The most work between the instants of one search.
};

/// Searches from `start` through `steps`, which follow on from it, as docs/shows.md describes.
[[nodiscard]] ShowsResult search_shown_skin(const ShowsTask& task, double start,
                                            std::span<const TimeStep> steps);

}  // namespace haft::validate

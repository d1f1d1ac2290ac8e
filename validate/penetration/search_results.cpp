#include "validate/penetration/search_results.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

namespace haft::validate {
namespace {

template <typename Value>
void move_onto(std::vector<Value>& values, std::vector<Value>& more) {
    std::ranges::move(more, std::back_inserter(values));
}

std::vector<TimeRange> joined_ranges(std::vector<TimeRange> ranges, double least_gap) {
    std::ranges::sort(ranges, {}, &TimeRange::from);
    std::vector<TimeRange> joined;
    for (const TimeRange& range : ranges) {
        if (!joined.empty() && range.from - joined.back().to <= least_gap) {
            joined.back().to = std::max(joined.back().to, range.to);
        } else {
            joined.push_back(range);
        }
    }
    return joined;
}

std::vector<Finding> worst_of_each(std::vector<Finding> findings, double least_gap) {
    std::ranges::stable_sort(findings, std::greater(), &Finding::depth_mm);
    using Key = std::tuple<std::string, std::string, std::string, std::string, ContactKind,
                           std::optional<std::string>, int>;
    std::map<Key, std::size_t> indices;
    std::vector<Finding> worst;
    for (Finding& finding : findings) {
        const auto [entry, added] =
            indices.try_emplace({finding.socket, finding.item, finding.part, finding.piece,
                                 finding.kind, finding.clip, finding.subject.region},
                                worst.size());
        if (added) {
            worst.push_back(std::move(finding));
        } else {
            move_onto(worst[entry->second].ranges, finding.ranges);
        }
    }
    for (Finding& finding : worst) {
        finding.ranges = joined_ranges(std::move(finding.ranges), least_gap);
    }
    return worst;
}

std::vector<Undecided> joined_undecided(std::vector<Undecided> stretches, double least_gap) {
    std::vector<Undecided> joined;
    for (Undecided& next : stretches) {
        Undecided* last = joined.empty() ? nullptr : &joined.back();
        if (last != nullptr && last->socket == next.socket && last->clip == next.clip &&
            next.range.from >= last->range.from && next.range.from - last->range.to <= least_gap) {
            last->range.to = std::max(last->range.to, next.range.to);
        } else {
            joined.push_back(std::move(next));
        }
    }
    return joined;
}

// An item on its way into a solid or out of it is over by its move a little longer than by its
// depth. That is one fault, and the depth tells it.
bool only_leads_into_depth(const Finding& through, std::span<const Finding> all, double least_gap) {
    const auto adjoins_depth = [&](const TimeRange& range) {
        return std::ranges::any_of(all, [&](const Finding& deep) {
            return deep.kind != ContactKind::kThrough && deep.kind != ContactKind::kShows &&
                   deep.subject.region == through.subject.region &&
                   std::tie(deep.socket, deep.item, deep.part, deep.piece, deep.clip) ==
                       std::tie(through.socket, through.item, through.part, through.piece,
                                through.clip) &&
                   std::ranges::any_of(deep.ranges, [&](const TimeRange& other) {
                       return range.from - other.to <= 2 * least_gap &&
                              other.from - range.to <= 2 * least_gap;
                   });
        });
    };
    return through.kind == ContactKind::kThrough &&
           std::ranges::all_of(through.ranges, adjoins_depth);
}

}  // namespace

void JobResults::add(JobResults more) {
    move_onto(findings, more.findings);
    move_onto(undecided, more.undecided);
}

void merge_results(JobResults results, double least_gap, PairingResult& result) {
    const std::vector<Finding> all = worst_of_each(std::move(results.findings), least_gap);
    std::ranges::remove_copy_if(all, std::back_inserter(result.findings), [&](const Finding& one) {
        return only_leads_into_depth(one, all, least_gap);
    });
    result.undecided = joined_undecided(std::move(results.undecided), least_gap);
}

}  // namespace haft::validate

#pragma once

#include <tbb/collaborative_call_once.h>

#include <map>
#include <span>
#include <tuple>

#include "validate/penetration/check_job.h"
#include "validate/penetration/search/search.h"
#include "validate/penetration/search_results.h"

namespace haft::validate {

/// The same for two attachments that are equal and share their item.
[[nodiscard]] std::string attachment_bytes(const Attachment& attachment);

/// Runs a search once for all the pairings that have the same job, as the states of a set of
/// gear and the weapons that go with them do. Safe to share among threads.
class SharedSearches {
public:
    explicit SharedSearches(std::span<const Pairing> pairings);

    /// What `search()` returns for this job, or returned for its twin.
    template <typename Search>
    [[nodiscard]] JobResults once(const CheckJob& job, Goal goal, const Search& search) {
        if (searches_.empty()) {
            return search();
        }
        Entry& entry = searches_.at(key_of(job, goal));
        // Threads that would wait here help with the search instead.
        tbb::collaborative_call_once(entry.done, [&] { entry.results = search(); });
        return entry.results;
    }

private:
    using Key = std::tuple<const Body*, int, int, const Clip*, double, double, Goal>;

    struct Entry {
        tbb::collaborative_once_flag done;
        JobResults results;
    };

    [[nodiscard]] Key key_of(const CheckJob& job, Goal goal) const;

    std::map<const Attachment*, int> numbers_;  ///< Equal attachments have one number.
    std::map<Key, Entry> searches_;
};

}  // namespace haft::validate

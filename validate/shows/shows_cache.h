#pragma once

#include <tbb/collaborative_call_once.h>

#include <map>
#include <mutex>
#include <string>

#include "validate/penetration/search_results.h"

namespace haft::validate {

/// Searches an outfit in a clip once, for all the pairings that wear it and for each of a solver's
/// proofs. What is held changes nothing of it. Safe to share among threads.
struct ShowsCache {
    template <typename Search>
    [[nodiscard]] JobResults once(const std::string& key, const Search& search) {
        std::unique_lock lock(mutex_);
        Entry& entry = entries_[key];
        lock.unlock();
        // Threads that would wait here help with the search instead.
        tbb::collaborative_call_once(entry.done, [&] { entry.results = search(); });
        return entry.results;
    }

private:
    struct Entry {
        tbb::collaborative_once_flag done;
        JobResults results;
    };

    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

}  // namespace haft::validate

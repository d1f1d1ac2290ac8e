#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "validate/penetration/search_results.h"
#include "validate/rank/severity.h"

namespace haft::validate {

struct CheckJob;

/// What each of a pairing's searches found, by its name from `search_names`. It holds for as long
/// as the body's skin, the attachments and the settings stay the same, so that a check after an
/// edit of one clip searches that clip alone.
struct SearchMemo {
    Severities severities;
    std::map<std::string, JobResults> findings;
    std::map<std::string, JobResults> deepest;
    std::map<std::string, JobResults> shows;
};

/// For each job, a hash of which attachments it has and of all that it plays.
[[nodiscard]] std::vector<std::string> search_names(std::span<const CheckJob> jobs);

}  // namespace haft::validate

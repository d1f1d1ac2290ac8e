#include "validate/mend/one_clip.h"

#include <algorithm>
#include <iterator>

#include "validate/penetration/clip_check.h"

namespace haft::validate {

Pairing in_one_clip(Pairing pairing, int clip) {
    pairing.clips = {clip};
    pairing.rest = false;
    pairing.slips.clear();
    std::erase_if(pairing.spans, [&](const ClipSpan& span) { return span.clip != clip; });
    return pairing;
}

PairingResult result_in_clip(const PairingResult& result, const std::string& clip) {
    PairingResult own{.name = result.name};
    const auto is_own = [&](const auto& problem) { return problem.clip == clip; };
    std::ranges::copy_if(result.findings, std::back_inserter(own.findings), is_own);
    std::ranges::copy_if(result.undecided, std::back_inserter(own.undecided), is_own);
    return own;
}

PairingResult check_one_clip(const Pairing& pairing, const Surfaces& surfaces) {
    return result_in_clip(check_clips({&pairing, 1}, {.find_deepest = false}, surfaces).front(),
                          pairing.body->model.clips[pairing.clips.front()].name);
}

}  // namespace haft::validate

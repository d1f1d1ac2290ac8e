#include "asset/pairing/playing.h"

#include <algorithm>
#include <iterator>

#include "asset/pairing/shapes.h"

namespace haft {
namespace {

// `played` cut down to the spans of its clip. It stays whole where there are none.
std::vector<Playback> cut_to(const std::vector<ClipSpan>& spans, const Playback& played) {
    if (std::ranges::count(spans, played.source, &ClipSpan::clip) == 0) {
        return {played};
    }
    std::vector<Playback> pieces;
    for (const auto& [clip, from, to] : spans) {
        if (clip == played.source && from <= played.to && to >= played.from) {
            pieces.push_back(
                {played.keys, std::max(from, played.from), std::min(to, played.to), clip});
        }
    }
    return pieces;
}

}  // namespace

Playback whole_clip(const Pairing& pairing, int clip) {
    Playback played = whole_clip(pairing.body->model, clip);
    if (clip != kNone && clip < std::ssize(pairing.mended) && pairing.mended[clip]) {
        played.keys = pairing.mended[clip];
    }
    return played;
}

std::vector<Playback> playbacks(const Pairing& pairing, int clip) {
    return cut_to(pairing.spans, whole_clip(pairing, clip));
}

std::vector<Playback> while_there(const Attachment& attachment, const Playback& played) {
    return is_there_in(attachment, played.source) ? cut_to(attachment.stays, played)
                                                  : std::vector<Playback>{};
}

std::vector<Playback> playbacks(const Pairing& pairing, const Attachment& attachment, int clip) {
    std::vector<Playback> all;
    for (const Playback& played : playbacks(pairing, clip)) {
        std::ranges::move(while_there(attachment, played), std::back_inserter(all));
    }
    return all;
}

bool is_there_at(const Attachment& attachment, int clip, double time) {
    return !while_there(attachment, {nullptr, time, time, clip}).empty();
}

}  // namespace haft

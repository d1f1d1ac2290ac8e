#include "bake/pairing/ranges.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/pairing/lookup.h"

namespace haft::bake {
namespace {

std::ptrdiff_t literal_letters(const std::string& glob) {
    return std::ssize(glob) - std::ranges::count(glob, '*');
}

ClipSpan span_of_range(const ClipRange& range, bool is_shared, const Body& body, int index) {
    const Clip& clip = body.model.clips[index];
    ClipSpan span{index, clip.start, clip.duration};
    if (range.from) {
        span.from = time_in_clip(*range.from, body, clip);
    }
    // Clips that share a range differ in length, and the shorter ones end where they end.
    if (range.to && !(is_shared && range.to->value > clip.duration)) {
        span.to = time_in_clip(*range.to, body, clip);
    }
    return span;
}

// Nothing where the clip is taken whole. A range narrows a wider glob, such as "*".
std::vector<ClipSpan> asked_spans(const UsedRecipe& used, const Body& body, int clip) {
    std::vector<ClipSpan> spans;
    std::ptrdiff_t narrowest_whole = -1;
    std::ptrdiff_t narrowest_range = -1;
    for (std::size_t at = 0; at < used.ranges.size(); ++at) {
        const Name& glob = used.clips->value[at];
        const ClipRange& range = used.ranges[at];
        if (!clip_matches(glob.value, body.model.clips[clip])) {
            continue;
        }
        const bool is_range = range.from || range.to;
        std::ptrdiff_t& narrowest = is_range ? narrowest_range : narrowest_whole;
        narrowest = std::max(narrowest, literal_letters(glob.value));
        if (is_range) {
            const bool is_shared =
                used.bodies.size() > 1 || std::ranges::count(match_clips(body, {glob}), true) > 1;
            spans.push_back(span_of_range(range, is_shared, body, clip));
        }
    }
    return narrowest_range > narrowest_whole ? spans : std::vector<ClipSpan>{};
}

}  // namespace

double time_in_clip(const Located<double>& time, const Body& body, const Clip& clip) {
    if (time.value < clip.start - kClipEndSlack || time.value > clip.duration + kClipEndSlack) {
        throw InputError(
            time.where,
            fmt::format(
                R"({:g} s is outside "{}" of {}, which lasts from {:.4g} to {:.4g} s; give a time within it, in seconds and not in frames)",
                time.value, clip.name, body.name, clip.start, clip.duration));
    }
    return std::clamp(time.value, clip.start, clip.duration);
}

std::vector<ClipSpan> used_spans(const UsedRecipe& used, const Body& body,
                                 std::span<const int> clips) {
    std::vector<ClipSpan> all;
    for (const int clip : clips) {
        std::vector<ClipSpan> spans = asked_spans(used, body, clip);
        std::ranges::sort(spans, {}, &ClipSpan::from);
        for (const ClipSpan& span : spans) {
            if (!all.empty() && all.back().clip == clip && span.from <= all.back().to) {
                all.back().to = std::max(all.back().to, span.to);
            } else {
                all.push_back(span);
            }
        }
        const Clip& keys = body.model.clips[clip];
        if (!all.empty() && all.back() == ClipSpan{clip, keys.start, keys.duration}) {
            all.pop_back();
        }
    }
    return all;
}

}  // namespace haft::bake

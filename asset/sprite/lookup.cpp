#include "asset/sprite/lookup.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/names.h"

namespace haft {
namespace {

/// Pads each run of digits, so that names sort by their numbers.
std::string with_numbers_padded(const std::string& name) {
    constexpr std::size_t kDigits = 12;
    std::string key;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t digits =
            std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        key.append(digits > 0 && digits < kDigits ? kDigits - digits : 0, '0');
        key += name.substr(at, std::max<std::size_t>(digits, 1));
        at += std::max<std::size_t>(digits, 1);
    }
    return key;
}

}  // namespace

std::string frame_name(const Sprite& sprite, int frame) {
    const SpriteFrame& tiles = sprite.frames[frame];
    return tiles.size() == 1 ? sprite.tiles[tiles[0].tile].id : "";
}

std::vector<int> frames_matching(const Sprite& sprite, const std::string& glob) {
    std::vector<std::pair<std::string, int>> matches;
    for (int frame = 0; frame < std::ssize(sprite.frames); ++frame) {
        const std::string name = frame_name(sprite, frame);
        if (!name.empty() &&
            (glob_matches(glob, name) || glob_matches(glob, name.substr(0, name.rfind('.'))))) {
            matches.emplace_back(with_numbers_padded(name), frame);
        }
    }
    std::sort(matches.begin(), matches.end());
    std::vector<int> frames(matches.size());
    std::ranges::transform(matches, frames.begin(), [](const auto& one) { return one.second; });
    return frames;
}

std::vector<int> chosen_frames(const Sprite& sprite, const FrameChoice& choice,
                               const Where& where) {
    const auto count = static_cast<int>(sprite.frames.size());
    if (const int* number = std::get_if<int>(&choice)) {
        if (*number >= count) {
            throw InputError(where, fmt::format("there is no frame {}; they are numbered 0 to {}",
                                                *number, count - 1));
        }
        return {*number};
    }
    const Name& glob = std::get<Name>(choice);
    std::vector<int> frames = frames_matching(sprite, glob.value);
    if (frames.empty()) {
        std::vector<std::string> names;
        for (int frame = 0; frame < count; ++frame) {
            if (std::string name = frame_name(sprite, frame);
                !name.empty() && name != std::to_string(frame)) {
                names.push_back(std::move(name));
            }
        }
        throw InputError(glob.where,
                         fmt::format("no frame is named \"{}\"{}", glob.value,
                                     names.empty() ? "; these have no names, so give a number"
                                                   : suggest(glob.value, names)));
    }
    return frames;
}

double step_start(const Sequence& sequence, std::size_t step) {
    double tick = 0;
    for (std::size_t earlier = 0; earlier < step; ++earlier) {
        tick += sequence.steps[earlier].ticks;
    }
    return tick;
}

std::size_t step_on_tick(const Sequence& sequence, double tick) {
    std::size_t step = 0;
    for (double end = sequence.steps[0].ticks; end <= tick && step + 1 < sequence.steps.size();) {
        end += sequence.steps[++step].ticks;
    }
    return step;
}

double tick_of(const SequenceMoment& moment, const Sequence& sequence,
               const std::string& animation) {
    if (const double* tick = std::get_if<double>(&moment.value)) {
        if (const double end = step_start(sequence, sequence.steps.size()); *tick > end) {
            throw InputError(
                moment.where,
                fmt::format(R"("{}" ends on tick {:g}; give a tick up to that)", animation, end));
        }
        return *tick;
    }
    const auto& label = std::get<std::string>(moment.value);
    std::vector<std::string> labels;
    for (const SequenceEvent& event : sequence.events) {
        if (event.label == label) {
            return event.tick;
        }
        labels.push_back(event.label);
    }
    throw InputError(moment.where,
                     fmt::format(R"("{}" has no event "{}"{})", animation, label,
                                 labels.empty() ? R"(; add it to its "events", or give a tick)"
                                                : suggest(label, labels)));
}

}  // namespace haft

#include "validate/penetration/checkable.h"

#include <fmt/core.h>

#include <algorithm>

#include "asset/pairing/playing.h"
#include "core/error.h"
#include "geometry/animation/rigged_surface.h"
#include "validate/penetration/search/timeline.h"

namespace haft::validate {
namespace {

constexpr double kMostPosesInClip = 2e6;

void require_solid_in_body(const Body& body, const RiggedSurface& surface) {
    if (std::ranges::none_of(surface.shells, is_solid, &RiggedShell::solidity)) {
        throw InputError(
            Where{.key = "bodies." + body.name},
            R"(this body has no solid, only open sheets, so nothing could be found inside it; close the holes in its meshes, or list them under "solid" and not under "sheet")");
    }
}

void require_few_poses(const Body& body, const Playback& played, std::optional<double> fps) {
    const double seconds = played.to - played.from;
    const double poses = seconds * fps.value_or(1 / kLongestSegment);
    if (poses > kMostPosesInClip) {
        throw InputError(
            Where{.key = "bodies." + body.name},
            fmt::format(
                R"("{}" lasts {:g} s, which is {:.0f} poses, and the limit on poses in a clip is {:.0f}; shorten it, "skip" it, or give a lower --fps)",
                played.keys->name, seconds, poses, kMostPosesInClip));
    }
}

}  // namespace

void require_checkable(std::span<const Pairing> pairings, std::optional<double> fps,
                       const SurfaceCache& prepared) {
    for (const Pairing& pairing : pairings) {
        const Body& body = *pairing.body;
        for (const int clip : pairing.clips) {
            for (const Playback& played : playbacks(pairing, clip)) {
                require_few_poses(body, played, fps);
            }
        }
        require_solid_in_body(body, prepared.of(pairing.body));
    }
}

}  // namespace haft::validate

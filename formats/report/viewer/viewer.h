#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/pairing/manifest.h"
#include "asset/report/clip_report.h"
#include "geometry/animation/rigged_surface.h"

namespace haft::formats {

/// The skin that shows in one finding.
struct ViewedSkin {
    /// In order, numbered through all the body's primitives.
    std::vector<std::uint32_t> triangles;
    Vec3 seen_from{0, 0, 1};  ///< A direction in which nothing hides it.
};

/// A pairing with all that the 3D view needs to play it. Its items may have their finishes.
struct ViewedPairing {
    Pairing pairing;
    std::span<const Socket> sockets;  ///< The body's.
    std::span<const ManifestHold> holds;
    std::vector<const RiggedSurface*> surfaces;  ///< The body's, and then each attachment's.
    bool has_own_fit = false;            ///< Its `used` entry has a `fit`, which outranks `fits`.
    std::vector<ViewedSkin> shown_skin;  ///< By its result's findings, or empty.
};

/// The page's data blocks, with each body, item, clip and image once. `pairings` go by the
/// report's.
[[nodiscard]] std::string viewer_data(const ClipReport& report,
                                      std::span<const ViewedPairing> pairings);

/// The clips that a result speaks of, in the order by which the page's markup and its data both
/// number them. The rest pose has no name.
[[nodiscard]] std::vector<std::optional<std::string>> clips_on_page(const PairingResult& result);

/// Whether the page lists one finding of a clip before another.
[[nodiscard]] bool is_listed_before(const Finding* one, const Finding* other);

}  // namespace haft::formats

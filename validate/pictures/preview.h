#pragma once

#include <span>
#include <string>

#include "formats/pairing.h"
#include "geometry/fist.h"
#include "geometry/raster/image.h"

namespace haft {

[[nodiscard]] Image model_preview(const Model& model, const Instant& instant,
                                  const std::string& title);

/// In the item frame, with its axes, grips and points.
[[nodiscard]] Image item_preview(const BakedItem& item, const std::string& title);

/// The whole figure, then a row of closer views for each socket.
[[nodiscard]] Image pairing_preview(const Pairing& pairing, const Instant& instant,
                                    const std::string& title);

/// Each shell in a colour of its own, with its rank written where it shows. Ranks start at 1.
[[nodiscard]] Image shells_preview(const Mesh& mesh, std::span<const std::size_t> rank_of_triangle,
                                   bool in_item_frame, const std::string& title);

}  // namespace haft

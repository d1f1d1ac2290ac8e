#pragma once

#include "geometry/render/visibility.h"

namespace haft {

/// Shades what is seen, over a backdrop that fades from `top` to `bottom`.
[[nodiscard]] Image painted_faces(const Facets& facets, const Visibility& seen, const Rgb& top,
                                  const Rgb& bottom);

}  // namespace haft

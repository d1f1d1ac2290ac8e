#pragma once

#include <algorithm>
#include <span>

#include "geometry/mesh/model.h"

namespace haft {

/// The node that moves a vertex most.
[[nodiscard]] inline int heaviest_node(const Model& model, const Primitive& primitive,
                                       std::size_t vertex) {
    if (primitive.skin == kNone) {
        return primitive.node;
    }
    const std::size_t count = primitive.influences_per_vertex;
    const auto influences = std::span(primitive.influences).subspan(vertex * count, count);
    return model.skins[primitive.skin]
        .joints[std::ranges::max(influences, {}, &Influence::weight).joint];
}

}  // namespace haft

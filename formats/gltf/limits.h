#pragma once

#include <cstddef>
#include <string_view>

#include <fmt/core.h>

#include "formats/import/fault.h"

namespace haft {

/// The most of something that a glTF may hold. docs/models.md lists them.
struct GltfLimit {
    std::size_t most = 0;
    std::string_view of;

    /// Takes a double so that sums and products of claimed counts cannot wrap round.
    void require(double count) const {
        if (count > static_cast<double>(most)) {
            throw ModelFault(fmt::format(
                "it has more than the limit of {} {}; export a smaller model", most, of));
        }
    }
};

constexpr GltfLimit kModelFileLimit{std::size_t{1} << 31, "bytes in one file"};
constexpr GltfLimit kGltfNodeLimit{1'000'000, "nodes"};
constexpr GltfLimit kGltfNestingLimit{10'000, "levels of nested nodes"};
constexpr GltfLimit kGltfTriangleLimit{20'000'000, "triangles"};
constexpr GltfLimit kGltfVertexLimit{60'000'000, "vertices and morph offsets"};
constexpr GltfLimit kGltfKeyLimit{50'000'000, "animation keys"};
constexpr GltfLimit kGltfExpansionLimit{std::size_t{1} << 31, "bytes of decompressed data"};

}  // namespace haft

#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "formats/json/output.h"
#include "geometry/mesh/material.h"

/// The data of report.html's 3D view. script/data.d.ts describes each kind of asset.
namespace haft::formats::viewer {

using json_output::Json;

/// One asset in the making: JSON, a zero, and the arrays that the JSON refers to, all deflated.
/// Each word is stored as its difference from the one `stride` before, with its four bytes in four
/// planes, since smooth data then deflates to about half the size.
class Packer {
public:
    /// Each returns the reference to put in the JSON. Equal arrays are stored once.
    [[nodiscard]] Json ints(std::span<const std::int32_t> values, std::size_t stride);
    [[nodiscard]] Json floats(std::span<const float> values, std::size_t stride);
    [[nodiscard]] Json doubles(std::span<const double> values);

    [[nodiscard]] std::string bytes(const Json& root) const;

private:
    [[nodiscard]] Json add(const char* type, std::span<const std::byte> data, std::size_t stride);

    std::vector<std::uint32_t> words_;
    std::map<std::string, std::size_t> starts_;  // By hash.
};

/// A page's assets, numbered in the order that they are added. Equal ones are stored once.
class Assets {
public:
    [[nodiscard]] int add(const std::string& bytes);

    /// A decoded map as a WebP whose sides are powers of two, up to `longest`. Otherwise kNone.
    [[nodiscard]] int add_image(const TextureMap& map, int longest);

    /// A data block for each asset, and one for `index`.
    [[nodiscard]] std::string html(const Json& index) const;

private:
    std::string html_;
    std::map<std::string, int> ids_;  // By the hash of an asset, or of an image's source.
    int count_ = 0;
};

/// The numbers of a GLM vector or matrix.
template <typename Value>
[[nodiscard]] Json numbers_json(const Value& value) {
    const auto* first = reinterpret_cast<const double*>(&value);
    return std::vector<double>(first, first + sizeof value / sizeof(double));
}

}  // namespace haft::formats::viewer

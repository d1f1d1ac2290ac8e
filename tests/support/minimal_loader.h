#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace haft::test {

/// A game's loader: it knows no strides, defaults or node transforms.
struct MinimalLoader {
    explicit MinimalLoader(const std::string& glb) {
        std::uint32_t size = 0;
        std::memcpy(&size, &glb[12], 4);
        json = nlohmann::json::parse(glb.substr(20, size));
        binary = glb.substr(28 + size);
    }

    template <typename Number>
    [[nodiscard]] std::vector<Number> numbers(int accessor) const {
        const auto& view =
            json.at("bufferViews").at(json["accessors"][accessor]["bufferView"].get<int>());
        std::vector<Number> values(view.at("byteLength").get<std::size_t>() / sizeof(Number));
        std::memcpy(values.data(), &binary.at(view.at("byteOffset")),
                    values.size() * sizeof(Number));
        return values;
    }

    nlohmann::json json;
    std::string binary;
};

}  // namespace haft::test

#pragma once

#include <string>

#include "formats/baked_item.h"

namespace haft {

constexpr const char* kGeneratedMark = R"({"haft_generated":")";

/// The extras of a node that haft made from a spec of this kind, such as "bow".
[[nodiscard]] inline std::string generated_extras(const std::string& kind) {
    return kGeneratedMark + kind + "\"}";
}

[[nodiscard]] inline bool is_generated(const BakedItem& item) {
    return item.extras.starts_with(kGeneratedMark);
}

}  // namespace haft

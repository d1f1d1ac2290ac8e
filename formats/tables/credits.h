#pragma once

#include <span>
#include <string>
#include <string_view>

#include "asset/item/baked_gear.h"
#include "asset/item/baked_item.h"
#include "asset/item/game_item.h"

namespace haft::formats {

/// The terms of all the items together, or NOASSERTION.
[[nodiscard]] std::string spdx_expression(std::span<const BakedItem> items);

/// Each different value of one field of the items' licences, with commas between.
[[nodiscard]] std::string joined_license_values(std::span<const BakedItem> items,
                                                std::string License::*field);

/// For a glTF's `asset.copyright`: the authors, and then the notices of their sources.
[[nodiscard]] std::string copyright_text(std::span<const BakedItem> items);

/// What the bake did. It names the items behind any change that was not made to all of them.
[[nodiscard]] std::string changes_sentence(std::span<const BakedItem> items);

/// Whether a licence's `source` is one http or https address, and so may become a link.
[[nodiscard]] bool is_web_address(std::string_view source);

/// The text of `CREDITS.md`.
[[nodiscard]] std::string credits_markdown(std::span<const BakedItem> items,
                                           std::span<const BakedGear> gear = {},
                                           std::span<const GameItem> game = {});

}  // namespace haft::formats

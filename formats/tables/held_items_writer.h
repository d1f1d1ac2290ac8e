#pragma once

#include <span>
#include <string>

#include "asset/generated/baked_bag.h"
#include "asset/generated/baked_bow.h"
#include "asset/item/baked_gear.h"
#include "asset/item/baked_item.h"
#include "asset/item/game_item.h"
#include "asset/sprite/baked_sprite.h"

namespace haft::formats {

/// An item that a pairing holds, or a set of gear that it wears.
struct ItemUse {
    std::string name;
    bool worn = false;
    std::string body;
    std::string pairing;
};

/// The text of held-items.json.
[[nodiscard]] std::string held_items_json(
    std::span<const BakedItem> items, std::span<const BakedGear> gear = {},
    std::span<const BakedSprite> sprites = {}, std::span<const ItemUse> uses = {},
    bool wear_files = false, std::span<const BakedBow> bows = {},
    std::span<const BakedBag> bags = {}, std::span<const GameItem> game = {});

}  // namespace haft::formats

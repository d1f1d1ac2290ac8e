#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "asset/pairing/manifest.h"
#include "asset/pairing/socket.h"
#include "bake/pairing/plan.h"

namespace haft::bake {

/// A body with its sockets, in the recipe's order.
struct Holder {
    std::shared_ptr<const Body> body;
    std::vector<Socket> sockets;
    std::map<std::string, std::string> sources;  ///< The hash of each of its files, by its name.
    std::map<int, WornPiece>
        garments;  ///< Its own copy of each that it wears, by the recipe's items.
};

struct AssembledPairing {
    Pairing pairing;
    std::vector<ManifestHold> holds;
    std::vector<std::string> assumptions;
    Warnings warnings;
    std::optional<Outfit> outfit;
};

/// The slips of a pairing's held items, wherever it now has them.
[[nodiscard]] std::vector<Slip> slips_of_holds(const PlannedPairing& plan, const Holder& holder,
                                               const Pairing& pairing);

/// Places a pairing's items and resolves its clips, grips, touches and limits. `items` and `rigs`
/// are indexed as the recipe's items. Throws InputError on an unknown bone, or where no pose is
/// left to check.
[[nodiscard]] AssembledPairing assemble_pairing(
    const Recipe& recipe, const PlannedPairing& plan, const Holder& holder,
    std::span<const std::shared_ptr<const BakedItem>> items,
    std::span<const std::shared_ptr<const ItemRig>> rigs);

}  // namespace haft::bake

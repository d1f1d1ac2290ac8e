#pragma once

#include <span>
#include <string>
#include <vector>

#include "bake/pairing/assemble.h"

namespace haft::bake {

/// kKept: its fit says "keep". kLeftAlone: it is no helmet on a head or pauldron on a shoulder.
enum class Seating { kMoves, kSitsRight, kKept, kLeftAlone };

/// Where a rigid piece of gear belongs on one body.
struct PieceSeat {
    int body = kNone;  ///< Into the recipe's, as is `item`.
    int item = kNone;
    Seating seating = Seating::kLeftAlone;
    /// What haft would give it. That goes by the piece and the body alone, and not by the fit that
    /// it has, so seating it again changes nothing.
    Fit fit;
    /// For a piece that skin or a garment comes through at `fit`: ever roomier ones.
    std::vector<Fit> roomier;
    bool has_that_fit = false;
    bool is_helmet = false;
    std::vector<std::string> hats;  ///< The body's own, which are in a helmet's way.
};

/// A seat for each rigid piece that each body wears in `plans`, in the recipe's order. `holders`
/// and `items` are indexed as the recipe's.
[[nodiscard]] std::vector<PieceSeat> seat_pieces(
    const Recipe& recipe, std::span<const PlannedPairing> plans, std::span<const Holder> holders,
    std::span<const std::shared_ptr<const BakedItem>> items);

/// Gives a slip to each pairing whose helmet is off the head, turned the wrong way or buried in it,
/// or whose pauldron is off the body.
/// `pairings` goes by `plans`.
void add_piece_slips(const Recipe& recipe, std::span<const PlannedPairing> plans,
                     std::span<const Holder> holders,
                     std::span<const std::shared_ptr<const BakedItem>> items,
                     std::span<AssembledPairing> pairings);

}  // namespace haft::bake

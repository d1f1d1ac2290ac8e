#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/pairing/leeway.h"
#include "asset/recipe/recipe.h"

namespace haft::bake {

struct PlannedHold {
    int socket = kNone;  ///< Into the body's sockets.
    int item = kNone;    ///< Into the recipe's items.
    Fit fit;
    Leeway leeway;
    std::string home;        ///< As in Attachment.
    bool visited = false;    ///< It is not under "hold", and only a move brings the item here.
    bool own_fit = false;    ///< The `fit` of its `used` entry applies to it.
    bool may_float = false;  ///< It is on a mount, or says that it has no grip.
};

struct PlannedMove {
    int move = kNone;  ///< Into its entry's moves.
    int from = kNone;  ///< Into the pairing's holds, as is `to`.
    int to = kNone;
};

/// As much of a pairing as is known from the recipe, without its models.
struct PlannedPairing {
    std::string name;
    int used = kNone;
    int body = kNone;
    std::vector<PlannedHold> holds;  ///< In the order of their socket names, then the visited.
    WornChoice wear;
    std::vector<PlannedMove> moves;
};

/// The keys of UsedRecipe::fits that could apply to a hold, the most specific last.
[[nodiscard]] std::array<std::string, 4> own_fit_keys(const Recipe& recipe,
                                                      const PlannedPairing& plan,
                                                      const PlannedHold& hold);

/// Every combination of every `used` entry, in order. Throws InputError where two share a name.
[[nodiscard]] std::vector<PlannedPairing> plan_pairings(const Recipe& recipe);

/// The pieces that a pairing wears, as indices into the recipe's items.
[[nodiscard]] std::vector<int> worn_items(const Recipe& recipe, const PlannedPairing& pairing);

/// What `fits` say of a piece of gear on one body.
struct PieceFit {
    std::optional<Fit> fit;  ///< Absent where they do not name it.
    Fit origin;              ///< As in Leeway.
    bool keep = false;       ///< As in FitOverrides.
    std::string key;         ///< Under fits.pairings. Empty where that is a held item's.
};

[[nodiscard]] PieceFit piece_fit(const Recipe& recipe, int body, int item);

/// Whether any of these pairings puts an item that has a `fist` on this socket.
[[nodiscard]] bool needs_fist(const Recipe& recipe, std::span<const PlannedPairing> pairings,
                              int body, int socket);

}  // namespace haft::bake

#pragma once

#include <optional>
#include <span>
#include <string>

#include "bake/pairing/assemble.h"

namespace haft::bake {

/// How a garment is plainly not worn, such as "does not touch". Both meshes are in the world.
[[nodiscard]] std::optional<std::string> garment_misfit(const Mesh& body, const Mesh& garment);

[[nodiscard]] Mesh skin_at_rest(const Model& model);

/// Whether all of a piece is further from the body than any worn thing is.
[[nodiscard]] bool is_off_the_body(const Mesh& body, const Mesh& piece);

/// Gives a slip to each pairing with a covering garment that is not on its body at rest, and so
/// would pass by covering nothing, or that a rigid piece cuts through. It notes a garment that may
/// have been meant as a rigid piece. `pairings` goes by `plans`.
void add_garment_slips(std::span<const PlannedPairing> plans, std::span<const Holder> holders,
                       std::span<AssembledPairing> pairings);

}  // namespace haft::bake

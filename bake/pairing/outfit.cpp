#include "bake/pairing/outfit.h"

#include "bake/garment/worn_copy.h"
#include "bake/pairing/socket.h"

#include <fmt/core.h>

namespace haft::bake {
namespace {

Mat4 loose_matrix(const PieceState& piece_state) {
    return translation_matrix(piece_state.translation) *
           rotation_matrix({0, 0, 1}, radians(piece_state.rotation.z)) *
           rotation_matrix({0, 1, 0}, radians(piece_state.rotation.y)) *
           rotation_matrix({1, 0, 0}, radians(piece_state.rotation.x));
}

}  // namespace

Outfit dress(const Recipe& recipe, const PlannedPairing& plan, const Holder& holder,
             std::span<const std::shared_ptr<const BakedItem>> items) {
    const GearRecipe& set = recipe.gear[plan.wear.gear];
    const GearState& state = set.states[plan.wear.state];
    Outfit outfit{set.name, state.name, recipe.bodies[plan.body].gear_scale};
    for (std::size_t at = 0; at < set.pieces.size(); ++at) {
        if (state.pieces[at].missing) {
            continue;
        }
        if (recipe.items[set.pieces[at].item].skinned) {
            WornPiece& garment =
                outfit.pieces.emplace_back(holder.garments.at(set.pieces[at].item));
            garment.covers = set.pieces[at].covers;
            if (state.pieces[at] != PieceState{}) {
                garment.item = std::make_shared<const BakedItem>(
                    loosened_garment(holder.body->model, garment, loose_matrix(state.pieces[at])));
            }
            continue;
        }
        const Socket& socket = holder.sockets[index_named(holder.sockets, set.pieces[at].name)];
        const std::optional<Fit> fit = piece_fit(recipe, plan.body, set.pieces[at].item).fit;
        const Mat4 unfitted = scale_matrix(Vec3(outfit.scale)) * loose_matrix(state.pieces[at]);
        outfit.pieces.push_back(
            {socket.name, items[set.pieces[at].item], socket.bone,
             placement_on(socket, fit ? socket_from_piece(*fit) * unfitted : unfitted,
                          recipe.used[plan.used].where)});
        outfit.pieces.back().fit = fit;
        outfit.pieces.back().covers = set.pieces[at].covers;
    }
    outfit.dressed = set.dressed;
    return outfit;
}

std::optional<std::string> shared_check_note(const Recipe& recipe, const PlannedPairing& plan) {
    const GearRecipe& set = recipe.gear[plan.wear.gear];
    const GearState& own = set.states[plan.wear.state];
    for (const WornChoice& other : recipe.used[plan.used].wear) {
        if (other.gear == plan.wear.gear && other.state < plan.wear.state &&
            set.states[other.state].pieces == own.pieces) {
            return fmt::format("{0}@{1} has the shape of {0}@{2}, so they share one check",
                               set.name, own.name, set.states[other.state].name);
        }
    }
    return std::nullopt;
}

}  // namespace haft::bake

#include "bake/pairing/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "bake/pairing/moves.h"

namespace haft::bake {
namespace {

constexpr double kMostPairings = 100000;

// Counted before any is made, since choices multiply.
void require_few_pairings(const Recipe& recipe) {
    double total = 0;
    for (const UsedRecipe& entry : recipe.used) {
        auto count =
            static_cast<double>(entry.bodies.size() * std::max<std::size_t>(entry.wear.size(), 1));
        for (const auto& choice : entry.hold) {
            count *= static_cast<double>(choice.second.size());
        }
        total += count;
        if (total > kMostPairings) {
            throw InputError(entry.where,
                             fmt::format("this brings the recipe to {:.0f} pairings, and the limit "
                                         "on pairings is {:.0f}; the lists of an entry multiply, "
                                         "so give each socket an entry of its own",
                                         total, kMostPairings));
        }
    }
}

// The body in each thing that it may wear, or bare.
std::vector<PlannedPairing> outfits_on_body(const Recipe& recipe, int used, int body) {
    const std::string& name = recipe.bodies[body].name;
    std::vector<PlannedPairing> pairings;
    for (const WornChoice& choice : recipe.used[used].wear) {
        const GearRecipe& set = recipe.gear[choice.gear];
        const std::string& state = set.states[choice.state].name;
        pairings.push_back(
            {.name = fmt::format("{}/{}{}{}", name, set.name, state.empty() ? "" : "@", state),
             .used = used,
             .body = body,
             .wear = choice});
    }
    if (pairings.empty()) {
        pairings.push_back({name, used, body});
    }
    return pairings;
}

void apply_fit_level(const FitOverrides& level, PlannedHold& hold) {
    Fit& fit = hold.fit;
    Leeway& leeway = hold.leeway;
    fit.smallest = leeway.origin.smallest = level.smallest.value_or(fit.smallest);
    fit.largest = leeway.origin.largest = level.largest.value_or(fit.largest);
    // "was" speaks only of the values beside it.
    if (level.multiplier) {
        fit.multiplier = *level.multiplier;
        leeway.origin.multiplier = level.was ? level.was->multiplier : fit.multiplier;
    }
    if (level.nudge) {
        fit.nudge = *level.nudge;
        leeway.origin.nudge = level.was ? level.was->nudge : fit.nudge;
    }
    if (level.turn) {
        fit.turn = *level.turn;
        leeway.origin.turn = level.was ? level.was->turn : fit.turn;
    }
    leeway.shift = level.max_shift.value_or(leeway.shift);
    leeway.turn = level.max_turn.value_or(leeway.turn);
    leeway.resize = level.max_resize.value_or(leeway.resize);
}

// Each value comes from the most specific level that gives it.
void resolve_fit(const Recipe& recipe, const PlannedPairing& plan, PlannedHold& hold) {
    const std::string& body = recipe.bodies[plan.body].name;
    const std::string& item = recipe.items[hold.item].name;
    const std::array<std::string, 4> own_keys = own_fit_keys(recipe, plan, hold);
    Where last_bound = recipe.fits.defaults.where;
    const auto apply = [&](const std::map<std::string, FitOverrides>& level,
                           const std::string& key) {
        if (const auto found = level.find(key); found != level.end()) {
            apply_fit_level(found->second, hold);
            if (found->second.smallest || found->second.largest) {
                last_bound = found->second.where;
            }
        }
    };
    apply_fit_level(recipe.fits.defaults, hold);
    apply(recipe.fits.bodies, body);
    apply(recipe.fits.items, item);
    apply(recipe.fits.pairings, body + "/" + item);
    apply(recipe.fits.pairings, own_keys.back());
    for (const std::string& key : own_keys) {
        apply(recipe.used[plan.used].fits, key);
        hold.own_fit = hold.own_fit || recipe.used[plan.used].fits.contains(key);
    }
    if (hold.fit.smallest > hold.fit.largest) {
        throw InputError(last_bound,
                         fmt::format(R"(for {}/{}, "smallest" ({}) is above "largest" ({}); )"
                                     "lower the one or raise the other",
                                     body, item, hold.fit.smallest, hold.fit.largest));
    }
}

std::vector<PlannedPairing> combinations_on_body(const Recipe& recipe, int used, int body) {
    const BodyRecipe& holder = recipe.bodies[body];
    std::vector<PlannedPairing> pairings = outfits_on_body(recipe, used, body);
    for (const auto& [socket, items] : recipe.used[used].hold) {
        for (const PlannedPairing& start : std::exchange(pairings, {})) {
            for (const Name& item : items) {
                PlannedPairing& pairing = pairings.emplace_back(start);
                pairing.name += (start.name == holder.name ? "/" : "+") + item.value;
                pairing.holds.push_back(
                    {index_named(holder.sockets, socket), index_named(recipe.items, item.value)});
            }
        }
    }
    for (PlannedPairing& pairing : pairings) {
        plan_moves(recipe, pairing);
        for (PlannedHold& hold : pairing.holds) {
            resolve_fit(recipe, pairing, hold);
            const auto& grips = recipe.items[hold.item].grips;
            hold.may_float = holder.sockets[hold.socket].mount || (grips && grips->empty());
        }
    }
    return pairings;
}

std::vector<PlannedPairing> combinations_of_entry(const Recipe& recipe, int used) {
    const UsedRecipe& entry = recipe.used[used];
    std::vector<PlannedPairing> pairings;
    for (const Name& body : entry.bodies) {
        const auto more =
            combinations_on_body(recipe, used, index_named(recipe.bodies, body.value));
        pairings.insert(pairings.end(), more.begin(), more.end());
    }
    if (entry.name) {
        for (PlannedPairing& pairing : pairings) {
            pairing.name = entry.name->value + (pairings.size() == 1 ? "" : "/" + pairing.name);
        }
    }
    return pairings;
}

}  // namespace

std::array<std::string, 4> own_fit_keys(const Recipe& recipe, const PlannedPairing& plan,
                                        const PlannedHold& hold) {
    const BodyRecipe& body = recipe.bodies[plan.body];
    const std::string& socket = body.sockets[hold.socket].name;
    const std::string seat = socket + "/" + recipe.items[hold.item].name;
    return {"", socket, seat, body.name + "/" + seat};
}

std::vector<PlannedPairing> plan_pairings(const Recipe& recipe) {
    require_few_pairings(recipe);
    std::vector<PlannedPairing> pairings;
    std::map<std::string, int> entry_by_name;
    for (int used = 0; used < std::ssize(recipe.used); ++used) {
        for (PlannedPairing& pairing : combinations_of_entry(recipe, used)) {
            const auto [first, is_new] = entry_by_name.emplace(pairing.name, used);
            if (!is_new) {
                throw InputError(recipe.used[used].where,
                                 fmt::format("the entry on line {} already makes a pairing \"{}\"; "
                                             "give this one a \"name\" of its own",
                                             recipe.used[first->second].where.line, pairing.name));
            }
            pairings.push_back(std::move(pairing));
        }
    }
    return pairings;
}

std::vector<int> worn_items(const Recipe& recipe, const PlannedPairing& pairing) {
    std::vector<int> items;
    if (pairing.wear.gear != kNone) {
        const GearRecipe& set = recipe.gear[pairing.wear.gear];
        for (std::size_t at = 0; at < set.pieces.size(); ++at) {
            if (!set.states[pairing.wear.state].pieces[at].missing) {
                items.push_back(set.pieces[at].item);
            }
        }
    }
    return items;
}

PieceFit piece_fit(const Recipe& recipe, int body, int item) {
    const std::string& name = recipe.items[item].name;
    const std::size_t slash = name.find('/');
    const bool reads_as_a_hold =
        index_named(recipe.bodies[body].sockets, name.substr(0, slash)) != kNone &&
        index_named(recipe.items, name.substr(slash + 1)) != kNone;
    PieceFit piece{.key = reads_as_a_hold ? "" : recipe.bodies[body].name + "/" + name};
    PlannedHold resolved;
    for (const auto& [level, key] :
         {std::pair(&recipe.fits.items, name), {&recipe.fits.pairings, piece.key}}) {
        if (const auto found = level->find(key); found != level->end()) {
            apply_fit_level(found->second, resolved);
            piece.fit = resolved.fit;
            piece.keep = found->second.keep.value_or(piece.keep);
        }
    }
    piece.origin = resolved.leeway.origin;
    return piece;
}

bool needs_fist(const Recipe& recipe, std::span<const PlannedPairing> pairings, int body,
                int socket) {
    return std::ranges::any_of(pairings, [&](const PlannedPairing& pairing) {
        return pairing.body == body &&
               std::ranges::any_of(pairing.holds, [&](const PlannedHold& hold) {
                   return hold.socket == socket && recipe.items[hold.item].fist;
               });
    });
}

}  // namespace haft::bake

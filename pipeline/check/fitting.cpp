#include "pipeline/check/fitting.h"

#include <algorithm>

#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "geometry/animation/pose.h"
#include "pipeline/check/checking.h"
#include "pipeline/check/gate.h"
#include "pipeline/project/lazy_project.h"
#include "validate/baseline/acceptance.h"
#include "validate/fit/trial.h"

namespace haft::pipeline {
namespace {

struct FitOutcome {
    validate::FitReport report;
    Warnings warnings;
};

bool share_a_seat(const bake::PlannedPairing& one, const bake::PlannedPairing& other) {
    return one.body == other.body &&
           std::ranges::any_of(one.holds, [&](const bake::PlannedHold& hold) {
               return std::ranges::any_of(other.holds, [&](const bake::PlannedHold& same) {
                   return same.socket == hold.socket && same.item == hold.item &&
                          same.own_fit == hold.own_fit && (!hold.own_fit || one.used == other.used);
               });
           });
}

// A new fit must not break a pairing that --only left out.
Scope with_sharers(const Recipe& recipe, const Scope& whole, const Scope& selected) {
    std::vector<bake::PlannedPairing> pairings = whole.pairings;
    std::erase_if(pairings, [&](const bake::PlannedPairing& plan) {
        return std::ranges::none_of(selected.pairings, [&](const bake::PlannedPairing& chosen) {
            return chosen.name == plan.name || share_a_seat(chosen, plan);
        });
    });
    return select_scope(recipe, pairings, {});
}

// A prop bone may move in its hand, so this is the most usual of the hole's places in the clips.
FistHole hole_in_socket(const Pairing& pairing, const Attachment& held, const Socket& socket) {
    FistHole hole = *socket.hole;
    std::vector<Playback> instants;
    for (const int clip : pairing.clips) {
        for (const Playback& played : playbacks(pairing, held, clip)) {
            instants.push_back(at_time(played, (played.from + played.to) / 2));
        }
    }
    if (instants.empty()) {
        instants.push_back(whole_clip(pairing, kNone));
    }
    std::vector<Vec3> places;
    for (const Playback& instant : instants) {
        const Pose pose = first_pose(pairing.body->model, instant);
        const Mat4 world_from_socket = pose.world_from_node[socket.bone] * socket.bone_from_socket;
        if (glm::determinant(world_from_socket) != 0) {
            places.push_back(transform_point(
                glm::inverse(world_from_socket) * pose.world_from_node[hole.hand], hole.centre));
        }
    }
    const auto spread_about = [&](const Vec3& centre) {
        double sum = 0;
        for (const Vec3& place : places) {
            sum += glm::distance(place, centre);
        }
        return sum;
    };
    hole.centre = places.empty() ? Vec3(0) : *std::ranges::min_element(places, {}, spread_about);
    return hole;
}

validate::Seat seat_for(validate::SeatKey key, const Pairing& pairing, const Attachment& held,
                        const bake::PlannedHold& hold, const Socket& socket) {
    validate::Seat seat{.key = std::move(key),
                        .item = held.item,
                        .bone_from_socket = socket.bone_from_socket,
                        .holder_fist = socket.fist,
                        .original = hold.fit,
                        .leeway = hold.leeway};
    if (socket.hole) {
        seat.hole = hole_in_socket(pairing, held, socket);
    } else if (socket.hand_width) {
        seat.hole = {socket.hand, {socket.fist.value_or(Fist{}).middle, 0, 0}, *socket.hand_width};
    }
    const auto grip = std::ranges::find(held.grips, held.hand, &HeldGrip::hand);
    if (grip != held.grips.end()) {
        seat.grip = grip->cylinder;
    }
    for (const Attachment& shape : pairing.attachments) {
        if (shape.shape == drawn_bow_shape() && are_shapes_of_one_item(held, shape)) {
            seat.drawn = at_draw(shape, 1).item->mesh.positions;
        }
    }
    return seat;
}

// `plans` goes by the project's pairings.
std::vector<validate::Seat> seats_of_project(const Project& project,
                                             const std::vector<bake::PlannedPairing>& plans) {
    std::vector<validate::Seat> seats;
    for (std::size_t at = 0; at < plans.size(); ++at) {
        const bake::PlannedPairing& plan = plans[at];
        const Pairing& pairing = project.pairings[at].pairing;
        // A pairing that only checks swings has a planned hold, but none that ships.
        for (std::size_t index = 0; index < project.pairings[at].holds.size(); ++index) {
            const bake::PlannedHold& hold = plan.holds[index];
            const Attachment& held = pairing.attachments[index];
            const validate::SeatKey key{pairing.body->name, held.socket, held.item->name,
                                        hold.own_fit ? plan.used : kNone};
            auto seat = std::ranges::find(seats, key, &validate::Seat::key);
            if (seat == seats.end()) {
                const Socket& socket = project.holders[plan.body].sockets[hold.socket];
                seat = seats.insert(seat, seat_for(key, pairing, held, hold, socket));
            }
            seat->pairings.push_back(pairing.name);
        }
    }
    return seats;
}

FitOutcome fit_project(const Project& project, Cache& cache,
                       const std::vector<bake::PlannedPairing>& plans,
                       const std::vector<std::string>& wanted, const Baseline& baseline,
                       const BodiesOfPairings& bodies) {
    std::vector<Pairing> pairings(project.pairings.size());
    std::ranges::transform(project.pairings, pairings.begin(), &bake::AssembledPairing::pairing);
    CheckedPairings checked =
        check_project(project, cache, plans, {.by_bone = validate::names_bones(baseline)});
    if (!baseline.empty()) {
        validate::apply_baseline(baseline, bodies, checked.report);
    }
    if (!checked.report.passed()) {
        cache.context().info("searching for fits");
    }
    const auto slips_of = [&](const Pairing& pairing) {
        const bake::PlannedPairing& plan = plans[index_named(plans, pairing.name)];
        return bake::slips_of_holds(plan, project.holders[plan.body], pairing);
    };
    return {validate::solve_fits(std::move(pairings), std::move(checked.report.pairings),
                                 seats_of_project(project, plans), wanted,
                                 {baseline, bodies, slips_of}, *project.prepared),
            project.warnings};
}

std::vector<bake::PieceSeat> seat_project(const Project& project, const Recipe& recipe,
                                          const std::vector<bake::PlannedPairing>& plans) {
    return bake::seat_pieces(recipe, plans, project.holders, project.items);
}

void give_fit(Recipe& recipe, const bake::PieceSeat& piece, const Fit& fit) {
    recipe.fits.pairings[bake::piece_fit(recipe, piece.body, piece.item).key] = {
        .multiplier = fit.multiplier, .nudge = fit.nudge, .turn = fit.turn};
}

bool is_worn_in(const Recipe& recipe, const bake::PlannedPairing& plan,
                const bake::PieceSeat& piece) {
    return piece.body == plan.body &&
           std::ranges::count(bake::worn_items(recipe, plan), piece.item) > 0;
}

// Skin shows through it, or it has a slip, as where it cuts through a garment.
bool is_too_tight(const PairingResult& result, const std::string& piece) {
    return std::ranges::count(result.slips, piece, &Slip::item) > 0 ||
           std::ranges::any_of(result.findings, [&](const Finding& finding) {
               return finding.kind == ContactKind::kShows && finding.item == piece &&
                      !finding.accepted;
           });
}

bool is_too_tight_in(const Project& project, Cache& cache,
                     const std::vector<bake::PlannedPairing>& plans, const std::string& piece) {
    return std::ranges::any_of(
        check_project(project, cache, plans, {}).report.pairings,
        [&](const PairingResult& result) { return is_too_tight(result, piece); });
}

// The snuggest of a piece's roomier fits that is not too tight.
std::optional<Fit> roomier_fit(Recipe recipe, const Scope& whole, const bake::PieceSeat& piece,
                               Cache& cache) {
    std::vector<bake::PlannedPairing> plans = whole.pairings;
    std::erase_if(
        plans, [&](const bake::PlannedPairing& plan) { return !is_worn_in(recipe, plan, piece); });
    const Scope scope = select_scope(recipe, plans, {});
    for (const Fit& fit : piece.roomier) {
        give_fit(recipe, piece, fit);
        if (!LazyProject(recipe, scope, cache)
                 .derive("a roomier seat", is_too_tight_in, plans, recipe.items[piece.item].name)) {
            return fit;
        }
    }
    return std::nullopt;
}

// The fits of what is held, in the recipe as --write would leave its gear.
FitOutcome fit_with_pieces(Recipe recipe, const Scope& whole, const Scope& selected,
                           std::span<const bake::PieceSeat> pieces, const Baseline& baseline,
                           Cache& cache) {
    std::vector<bake::PieceSeat> moved;
    for (const bake::PieceSeat& piece : pieces) {
        if (piece.seating == bake::Seating::kMoves) {
            moved.push_back(piece);
            give_fit(recipe, piece, piece.fit);
        }
    }
    Scope wanted{.pairings = whole.pairings};
    std::erase_if(wanted.pairings, [&](const bake::PlannedPairing& plan) {
        return index_named(selected.pairings, plan.name) == kNone &&
               std::ranges::none_of(moved, [&](const bake::PieceSeat& piece) {
                   return is_worn_in(recipe, plan, piece);
               });
    });
    const Scope scope = with_sharers(recipe, whole, wanted);
    return LazyProject(recipe, scope, cache)
        .derive("the fits", fit_project, scope.pairings, names_in(wanted.pairings), baseline,
                bodies_of_pairings(recipe));
}

int wearer_in(const validate::PairingFit& pairing, const Scope& whole) {
    return whole.pairings[index_named(whole.pairings, pairing.name)].body;
}

bool is_left_too_tight(const bake::PieceSeat& piece, const Recipe& recipe, const Scope& whole,
                       const validate::FitReport& report) {
    return std::ranges::any_of(report.pairings, [&](const validate::PairingFit& pairing) {
        return wearer_in(pairing, whole) == piece.body &&
               is_too_tight(pairing.left, recipe.items[piece.item].name);
    });
}

// The pairings that are stuck with a finding of a piece on its body.
std::size_t pairings_failed_by(const bake::PieceSeat& piece, const Recipe& recipe,
                               const Scope& whole, const validate::FitReport& report) {
    return std::ranges::count_if(report.pairings, [&](const validate::PairingFit& pairing) {
        return wearer_in(pairing, whole) == piece.body &&
               std::ranges::any_of(pairing.left.findings, [&](const Finding& finding) {
                   return !finding.accepted && finding.item == recipe.items[piece.item].name;
               });
    });
}

}  // namespace

FoundFits find_fits(const Recipe& recipe, std::span<const std::string> only,
                    const Baseline& baseline, Cache& cache) {
    const Scope whole = whole_recipe(recipe);
    const Scope selected = select_scope(recipe, whole.pairings, only);
    if (selected.pairings.empty()) {
        throw InputError(recipe.where, R"(there is no pairing to fit; add one to "used")");
    }
    std::vector<bake::PlannedPairing> dressed = selected.pairings;
    std::erase_if(dressed,
                  [](const bake::PlannedPairing& plan) { return plan.wear.gear == kNone; });
    std::vector<bake::PieceSeat> pieces;
    if (!dressed.empty()) {
        const Scope scope = select_scope(recipe, dressed, {});
        pieces =
            LazyProject(recipe, scope, cache).derive("the seats", seat_project, recipe, dressed);
    }
    FitOutcome outcome = fit_with_pieces(recipe, whole, selected, pieces, baseline, cache);
    // A piece that looks right may still fail the check. It moves only if that clears it.
    for (bake::PieceSeat& piece : pieces) {
        if (piece.seating == bake::Seating::kSitsRight && !piece.has_that_fit &&
            pairings_failed_by(piece, recipe, whole, outcome.report) > 0) {
            piece.seating = bake::Seating::kMoves;
            FitOutcome moved = fit_with_pieces(recipe, whole, selected, pieces, baseline, cache);
            if (pairings_failed_by(piece, recipe, whole, moved.report) == 0) {
                outcome = std::move(moved);
            } else {
                piece.seating = bake::Seating::kSitsRight;
            }
        }
        if (!is_left_too_tight(piece, recipe, whole, outcome.report)) {
            continue;
        }
        if (const std::optional<Fit> fit = roomier_fit(recipe, whole, piece, cache)) {
            piece.fit = *fit;
            piece.seating = bake::Seating::kMoves;
            outcome = fit_with_pieces(recipe, whole, selected, pieces, baseline, cache);
        }
    }
    cache.context().warn(outcome.warnings);
    return {std::move(pieces), std::move(outcome.report)};
}

}  // namespace haft::pipeline

#include "bake/pairing/assemble.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "asset/pairing/shapes.h"
#include "asset/recipe/generate_recipe.h"
#include "bake/garment/worn_copy.h"
#include "bake/pairing/held_bag.h"
#include "bake/pairing/held_bow.h"
#include "bake/pairing/lookup.h"
#include "bake/pairing/moves.h"
#include "bake/pairing/open_hand.h"
#include "bake/pairing/outfit.h"
#include "bake/pairing/ranges.h"
#include "bake/pairing/second_hands.h"
#include "bake/pairing/slips.h"
#include "bake/pairing/socket.h"
#include "core/names.h"

namespace haft::bake {
namespace {

std::vector<int> choose_clips(const UsedRecipe& used, const Body& body, bool rest) {
    // Another body may have the clips that a shared list names, but this one needs some too.
    if (used.clips && std::ranges::count(match_clips(body, used.clips->value), true) == 0) {
        for (const Name& glob : used.clips->value) {
            if (glob.value != "*") {
                throw InputError(glob.where, no_such_clip(body, glob.value));
            }
        }
    }
    const std::vector<bool> checked = checked_clips(body, used);
    std::vector<int> clips;
    for (int clip = 0; clip < std::ssize(checked); ++clip) {
        if (checked[clip]) {
            clips.push_back(clip);
        }
    }
    if (clips.empty() && !rest) {
        throw InputError(used.where, "\"clips\" and \"skip\" leave no clip of " + body.name +
                                         R"( to check; keep one, or set "rest" under "check")");
    }
    return clips;
}

std::vector<HeldGrip> held_grips(const BakedItem& item, double scale, const Socket& socket,
                                 const Holder& holder) {
    std::vector<HeldGrip> grips;
    if (socket.hand == kNone) {
        return grips;
    }
    for (const Grip& grip : item.grips) {
        const int hand = grip.hand ? hand_named(holder, *grip.hand) : socket.hand;
        if (hand != kNone) {
            grips.push_back({grip.cylinder, hand});
        }
    }
    // Nobody asked for an assumed grip, so it excuses no more than a fist could close around.
    if (item.grip_assumed && socket.hand_width) {
        double& radius = grips.front().cylinder.radius;
        radius = std::min(radius, *socket.hand_width / 2 / scale);
    }
    return grips;
}

// A piece of gear answers to "SET/SOCKET", to its set and to its socket.
bool names_item(const Name& glob, const std::string& item) {
    const std::size_t slash = item.find('/');
    return glob_matches(glob.value, item) ||
           (slash != std::string::npos && (glob_matches(glob.value, item.substr(0, slash)) ||
                                           glob_matches(glob.value, item.substr(slash + 1))));
}

// Those of the pairing's items and pieces that a touch names.
std::vector<std::string> touched_items(const TouchRecipe& touch, const Recipe& recipe,
                                       const PlannedPairing& plan) {
    const std::vector<std::string> all = names_in(recipe.items);
    for (const Name& glob : touch.items) {
        if (std::ranges::none_of(all, [&](const auto& item) { return names_item(glob, item); })) {
            throw InputError(glob.where, fmt::format(R"(there is no item or piece of gear "{}"{})",
                                                     glob.value, suggest(glob.value, all)));
        }
    }
    std::vector<int> present = worn_items(recipe, plan);
    std::ranges::transform(plan.holds, std::back_inserter(present), &PlannedHold::item);
    std::vector<std::string> touched;
    for (const int item : present) {
        if (std::ranges::any_of(touch.items,
                                [&](const Name& glob) { return names_item(glob, all[item]); })) {
            touched.push_back(all[item]);
        }
    }
    return touched;
}

// Gives a touch to each of `attachments`, and warns of a part that none of them has.
void add_touch(const TouchRecipe& recipe, const std::vector<std::string>& items, const Body& body,
               std::span<Attachment> attachments, Warnings& warnings) {
    Touch touch{.bone = recipe.items.empty() ? find_bone(body, recipe.bone) : kNone,
                .clips = std::vector<bool>(body.model.clips.size(), true),
                .max_mm = recipe.max_mm.value_or(kInfinity)};
    if (!recipe.clips.empty()) {
        touch.clips = match_clips(body, recipe.clips);
        touch.at_rest = std::ranges::count(recipe.clips, "*", &Name::value) > 0;
    }
    std::vector<std::string> known;
    for (Attachment& attachment : attachments) {
        touch.parts.clear();
        for (const Part& part : attachment.item->parts) {
            // "string" covers both shapes of a bow, and "string (drawn)" only that one.
            const std::string in_finding = name_in_finding(attachment.shape, part.name);
            const auto names_it = [&](const Name& glob) {
                return glob_matches(glob.value, part.name) || glob_matches(glob.value, in_finding);
            };
            touch.parts.push_back(recipe.parts.empty() ||
                                  std::ranges::any_of(recipe.parts, names_it));
            known.push_back(part.name);
            if (!attachment.shape.is_base()) {
                known.push_back(in_finding);
            }
        }
        if (recipe.items.empty()) {
            attachment.touches.push_back(touch);
        }
        for (const std::string& item : items) {
            attachment.item_touches.emplace_back(touch).item = item;
        }
    }
    for (const Name& glob : recipe.parts) {
        if (std::ranges::none_of(
                known, [&](const std::string& part) { return glob_matches(glob.value, part); })) {
            warnings.push_back({glob.where, "there is no part \"" + glob.value + "\"" +
                                                suggest(glob.value, known)});
        }
    }
}

struct ResolvedCheck {
    Limits limits;
    bool rest = false;
};

ResolvedCheck resolve_check(const Recipe& recipe, const PlannedPairing& plan, int item) {
    ResolvedCheck check;
    for (const CheckOverrides& level : {recipe.check, recipe.bodies[plan.body].check,
                                        recipe.items[item].check, recipe.used[plan.used].check}) {
        check.limits.hand_mm = level.hand_mm.value_or(check.limits.hand_mm);
        check.limits.held_mm = level.held_mm.value_or(check.limits.held_mm);
        check.limits.worn_mm = level.worn_mm.value_or(check.limits.worn_mm);
        check.limits.slack_mm = level.slack_mm.value_or(check.limits.slack_mm);
        check.limits.gap_mm = level.gap_mm.value_or(check.limits.gap_mm);
        check.limits.ground_mm = level.ground_mm.value_or(check.limits.ground_mm);
        check.limits.shows_mm = level.shows_mm.value_or(check.limits.shows_mm);
        check.rest = level.rest.value_or(check.rest);
    }
    return check;
}

// Worded so that it can be pasted into the recipe, which has it before `size`.
std::string assumed_grip_note(const Attachment& held, double size) {
    const BakedItem& item = *held.item;
    const Cylinder& grip = held.grips.front().cylinder;
    const auto point = [&](const Vec3& sized) {
        const Vec3 at = glm::round(sized / size * 1e4) / 1e4 + 0.0;
        return fmt::format("[{:g}, {:g}, {:g}]", at.x, at.y, at.z);
    };
    return fmt::format(
        R"({} has no "grip", so this was assumed{}: {{"from": {}, "to": {}, "radius": {:.4f}}})",
        item.name,
        grip.radius < item.grips.front().cylinder.radius ? ", no wider than the fist" : "",
        point(grip.from), point(grip.to), grip.radius / size);
}

void warn_of_hold(const Body& body, const Attachment& held, const ItemRecipe& item, const Fit& fit,
                  Warnings& warnings) {
    if (!held.grips.empty() && hand_never_closes(body.model, held.hand)) {
        warnings.push_back(
            {item.where,
             fmt::format(
                 R"(the hand of {} at {} never closes around {}; export the clips with their finger bones, or make the socket a "mount")",
                 body.name, held.socket, item.name)});
    }
    if (const auto message = bow_frame_warning(item, fit); message && held.hand != kNone) {
        warnings.push_back({item.where, *message});
    }
}

// The pieces go after what is held, so that attachments and holds keep the same indices.
void put_on(Outfit outfit, const Recipe& recipe, const PlannedPairing& plan,
            AssembledPairing& made) {
    Pairing& pairing = made.pairing;
    const std::vector<int> items = worn_items(recipe, plan);
    for (std::size_t at = 0; at < items.size(); ++at) {
        const WornPiece& piece = outfit.pieces[at];
        const ResolvedCheck check = resolve_check(recipe, plan, items[at]);
        pairing.rest = pairing.rest || check.rest;
        pairing.attachments.push_back(
            {.socket = piece.socket,
             .item = piece.item,
             .bone =
                 piece.skinning ? garment_bone(pairing.body->model, *piece.skinning) : piece.bone,
             .bone_from_item = to_matrix(piece.placement),
             .limits = check.limits,
             .worn = true,
             .skinning = piece.skinning,
             .covers = piece.covers});
        for (const TouchRecipe& touch : recipe.items[items[at]].touches) {
            add_touch(touch, touched_items(touch, recipe, plan), *pairing.body,
                      {&pairing.attachments.back(), 1}, made.warnings);
        }
    }
    if (const std::optional<std::string> note = shared_check_note(recipe, plan)) {
        made.assumptions.push_back(*note);
    }
    made.outfit = std::move(outfit);
}

}  // namespace

std::vector<Slip> slips_of_holds(const PlannedPairing& plan, const Holder& holder,
                                 const Pairing& pairing) {
    std::vector<Slip> slips;
    for (std::size_t at = 0; at < plan.holds.size(); ++at) {
        const Attachment& held = pairing.attachments[at];
        std::optional<std::string> message = slip_of_item(*pairing.body, held);
        if (!message && !plan.holds[at].may_float) {
            message = floating_slip(pairing, held, holder.sockets[plan.holds[at].socket]);
        }
        if (message) {
            slips.push_back({held.item->name, held.socket, *message});
        }
    }
    return slips;
}

AssembledPairing assemble_pairing(const Recipe& recipe, const PlannedPairing& plan,
                                  const Holder& holder,
                                  std::span<const std::shared_ptr<const BakedItem>> items,
                                  std::span<const std::shared_ptr<const ItemRig>> rigs) {
    const Body& body = *holder.body;
    AssembledPairing made{
        {.name = plan.name, .body = holder.body, .rest = body.model.clips.empty()}};
    Pairing& pairing = made.pairing;
    for (const PlannedHold& hold : plan.holds) {
        const Socket& socket = holder.sockets[hold.socket];
        const BakedItem& item = *items[hold.item];
        // A game gets only a translation, a rotation and a scale, so the check uses that
        // decomposition.
        const Transform placement =
            placement_on(socket, socket_from_item(hold.fit, item.fist, socket.fist),
                         recipe.used[plan.used].where);
        const ResolvedCheck check = resolve_check(recipe, plan, hold.item);
        pairing.rest = pairing.rest || check.rest;
        const double scale = axis_scales(socket.world_from_bone * to_matrix(placement)).x;
        std::vector<Attachment> shapes;
        shapes.push_back({.socket = socket.name,
                          .item = items[hold.item],
                          .bone = socket.bone,
                          .hand = socket.hand,
                          .bone_from_item = to_matrix(placement),
                          .grips = held_grips(item, scale, socket, holder),
                          .limits = check.limits});
        // "grip": [] says that no fist closes around it.
        if (const auto& grips = recipe.items[hold.item].grips; !grips || !grips->empty()) {
            shapes.front().hole = socket.hole;
        }
        shapes.front().second_hands = second_hands_of(shapes.front(), holder);
        if (const auto& generate = recipe.items[hold.item].generate; generate && generate->bow) {
            shapes.push_back(
                drawn_attachment(shapes.front(), rigs[hold.item], recipe.items[hold.item], body));
        }
        std::ranges::move(
            swing_attachments(shapes.front(), recipe.items[hold.item], rigs[hold.item], body),
            std::back_inserter(shapes));
        for (Attachment& shape : shapes) {
            shape.home = hold.home;
        }
        for (const TouchRecipe& touch : recipe.items[hold.item].touches) {
            add_touch(touch, touched_items(touch, recipe, plan), body, shapes, made.warnings);
        }
        if (recipe.used[plan.used].swings_only) {
            pairing.attachments.assign(shapes.begin() + 1, shapes.end());
            pairing.rest = false;
            return made;
        }
        warn_of_hold(body, shapes.front(), recipe.items[hold.item], hold.fit, made.warnings);
        made.holds.push_back({socket.name, item.name, socket.bone, hold.fit, placement,
                              hold.visited, shapes.front().second_hands});
        if (item.grip_assumed && socket.hand != kNone) {
            made.assumptions.push_back(
                assumed_grip_note(shapes.front(), recipe.items[hold.item].size));
        }
        if (!recipe.items[hold.item].grips && item.grips.empty() && socket.hand != kNone) {
            made.assumptions.push_back(fmt::format(
                R"({} has no "grip" and no haft was found around its origin, so all of it is checked against the hand; give it a "grip" where the hand holds it)",
                item.name));
        }
        if (item.fist && !socket.assumption.empty()) {
            made.assumptions.push_back(socket.assumption);
        }
        std::ranges::move(shapes, std::back_inserter(pairing.attachments));
    }
    if (plan.wear.gear != kNone) {
        put_on(dress(recipe, plan, holder, items), recipe, plan, made);
    }
    std::ranges::stable_partition(pairing.attachments, &ItemShape::is_base, &Attachment::shape);
    const UsedRecipe& used = recipe.used[plan.used];
    for (const TouchRecipe& touch : used.touches) {
        add_touch(touch, touched_items(touch, recipe, plan), body, pairing.attachments,
                  made.warnings);
    }
    // Gear is always tested at rest, so on its own it needs no clip.
    pairing.clips = choose_clips(used, body, pairing.rest || plan.holds.empty());
    pairing.spans = used_spans(used, body, pairing.clips);
    add_moves(recipe, plan, pairing);
    pairing.slips = slips_of_holds(plan, holder, pairing);
    return made;
}

}  // namespace haft::bake

#include "bake/pairing/moves.h"

#include <fmt/core.h>

#include <algorithm>

#include "asset/pairing/moving.h"
#include "asset/pairing/shapes.h"
#include "bake/pairing/lookup.h"
#include "bake/pairing/ranges.h"

namespace haft::bake {
namespace {

class MovePlanner {
public:
    MovePlanner(const Recipe& recipe, PlannedPairing& plan)
        : recipe_(recipe),
          moves_(recipe.used[plan.used].moves),
          sockets_(recipe.bodies[plan.body].sockets),
          plan_(plan) {}

    void add(int index) {
        const MoveRecipe& move = moves_[index];
        const int mover = mover_of(move);
        if (mover == kNone) {
            return;
        }
        if (plan_.holds[mover].home.empty()) {
            plan_.holds[mover].home = sockets_[plan_.holds[mover].socket].name;
        }
        const int from = place_of(mover, move.from.value);
        plan_.moves.push_back({index, from, place_of(mover, move.to.value)});
    }

private:
    [[nodiscard]] bool is_on(int hold, const Name& socket) const {
        return sockets_[plan_.holds[hold].socket].name == socket.value;
    }

    [[nodiscard]] const std::string& item_of(int hold) const {
        return recipe_.items[plan_.holds[hold].item].name;
    }

    // The place where the earlier moves of this clip leave an item, or kNone if they leave it
    // alone.
    [[nodiscard]] int left_at(int hold, const MoveRecipe& move) const {
        int place = kNone;
        for (const PlannedMove& earlier : plan_.moves) {
            if (moves_[earlier.move].clip.value == move.clip.value &&
                plan_.holds[earlier.to].home == plan_.holds[hold].home) {
                place = earlier.to;
            }
        }
        return place;
    }

    // A move goes on from an earlier one of its clip. Otherwise it is of what is held at either
    // end, and of a sword in a hand sooner than of the scabbard on a mount.
    [[nodiscard]] int claim_of(int hold, const MoveRecipe& move) const {
        const PlannedHold& held = plan_.holds[hold];
        const int left = left_at(hold, move);
        if (move.item && item_of(hold) != move.item->value) {
            return 0;
        }
        if (left != kNone) {
            return is_on(left, move.from) ? 6 : 1;
        }
        if (!is_on(hold, move.from) && !is_on(hold, move.to)) {
            return move.item ? 2 : 0;
        }
        return held.visited ? 3 : (sockets_[held.socket].mount ? 4 : 5);
    }

    // kNone where the move is of an item that another of the entry's pairings holds.
    [[nodiscard]] int mover_of(const MoveRecipe& move) const {
        int mover = kNone;
        int rival = kNone;
        int best = 0;
        for (int hold = 0; hold < std::ssize(plan_.holds); ++hold) {
            const int claim = claim_of(hold, move);
            if (claim > best) {
                best = claim;
                mover = hold;
                rival = kNone;
            } else if (claim > 0 && claim == best && item_of(hold) != item_of(mover)) {
                rival = hold;
            }
        }
        if (rival != kNone) {
            throw InputError(move.where,
                             fmt::format(R"(this could move {} or {}; name one as its "item")",
                                         item_of(mover), item_of(rival)));
        }
        if (mover == kNone && !move.item) {
            throw InputError(
                move.where,
                fmt::format(
                    R"(nothing is held on {} or {}, so there is nothing to move; put the item on one of them under "hold", or name it as the move's "item")",
                    move.from.value, move.to.value));
        }
        return mover;
    }

    // An item that is listed at both ends of its move is one item, checked in both places.
    int place_of(int mover, const std::string& socket) {
        PlannedHold place{.socket = index_named(sockets_, socket),
                          .item = plan_.holds[mover].item,
                          .home = plan_.holds[mover].home,
                          .visited = true};
        for (int hold = 0; hold < std::ssize(plan_.holds); ++hold) {
            PlannedHold& known = plan_.holds[hold];
            if (known.socket == place.socket && known.item == place.item &&
                (known.home.empty() || known.home == place.home)) {
                known.home = place.home;
                return hold;
            }
        }
        plan_.holds.push_back(std::move(place));
        return static_cast<int>(plan_.holds.size()) - 1;
    }

    const Recipe& recipe_;
    const std::vector<MoveRecipe>& moves_;
    const std::vector<SocketRecipe>& sockets_;
    PlannedPairing& plan_;
};

void require_to_follow(const Move& earlier, const Move& move, const MoveRecipe& written) {
    if (earlier.to != move.from) {
        throw InputError(
            written.from.where,
            fmt::format(
                R"(an earlier move leaves {} on {} in "{}", and not on {}; list its moves in order, each from where the last one went)",
                move.item, earlier.to, move.clip, move.from));
    }
    if (!earlier.time_given || !move.time_given || move.time <= earlier.time) {
        throw InputError(
            written.where,
            fmt::format(
                R"({} moves more than once in "{}"; give each of those moves a "time", later than the one before)",
                move.item, move.clip));
    }
}

std::vector<bool> clips_of_visit(const Attachment& place, const Pairing& pairing) {
    const std::vector<Clip>& clips = pairing.body->model.clips;
    std::vector<bool> there(std::max<std::size_t>(clips.size(), 1));  // Empty means every pose.
    for (const Move& move : pairing.moves) {
        if (move.home == place.home && (move.from == place.socket || move.to == place.socket)) {
            const int clip = index_named(clips, move.clip);
            there[clip] = is_there_in(place, clip);
        }
    }
    return there;
}

// A hand closes on a hilt that is still in its scabbard, and lets go of one that is back in it.
void add_handovers(Attachment& place, const Attachment& other_end, int clip) {
    for (const HeldGrip& grip : other_end.grips) {
        const auto is_the_same = [&](const HeldGrip& own) {
            return own.hand == grip.hand && own.cylinder.from == grip.cylinder.from;
        };
        if (std::ranges::none_of(grips_in(place, clip), is_the_same)) {
            place.handovers.push_back({clip, grip});
        }
    }
}

}  // namespace

void plan_moves(const Recipe& recipe, PlannedPairing& plan) {
    MovePlanner planner(recipe, plan);
    for (int move = 0; move < std::ssize(recipe.used[plan.used].moves); ++move) {
        planner.add(move);
    }
}

void add_moves(const Recipe& recipe, const PlannedPairing& plan, Pairing& pairing) {
    const Body& body = *pairing.body;
    for (const auto& [index, from_hold, to_hold] : plan.moves) {
        const MoveRecipe& written = recipe.used[plan.used].moves[index];
        Attachment& from = pairing.attachments[from_hold];
        Attachment& to = pairing.attachments[to_hold];
        for (const int clip : pairing.clips) {
            const Clip& keys = body.model.clips[clip];
            if (!clip_matches(written.clip.value, keys)) {
                continue;
            }
            const Move move{.item = from.item->name,
                            .clip = keys.name,
                            .from = from.socket,
                            .to = to.socket,
                            .time = written.time ? time_in_clip(*written.time, body, keys) : 0,
                            .time_given = written.time.has_value(),
                            .home = from.home};
            const auto earlier = std::find_if(
                pairing.moves.rbegin(), pairing.moves.rend(),
                [&](const Move& one) { return one.home == move.home && one.clip == move.clip; });
            if (earlier != pairing.moves.rend()) {
                require_to_follow(*earlier, move, written);
            }
            pairing.moves.push_back(move);
            add_handovers(from, to, clip);
            add_handovers(to, from, clip);
        }
    }
    for (std::size_t hold = 0; hold < plan.holds.size(); ++hold) {
        const Attachment base = pairing.attachments[hold];
        for (Attachment& place : pairing.attachments) {
            if (plan.holds[hold].visited && place.home == base.home &&
                place.socket == base.socket && !place.shape.is_swing()) {
                place.clips = clips_of_visit(place, pairing);
            }
        }
    }
    schedule_moves(pairing);
}

}  // namespace haft::bake

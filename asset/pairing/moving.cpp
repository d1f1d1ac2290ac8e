#include "asset/pairing/moving.h"

#include <algorithm>
#include <cmath>

#include "asset/pairing/playing.h"
#include "asset/recipe/recipe.h"
#include "geometry/animation/pose.h"

namespace haft {
namespace {

constexpr double kMoveSamplesPerSecond = 240;
constexpr double kMostMoveSamples = 4000;
constexpr double kMoveTimeSteps = 1e4;  // To a second.
// Of times that are as near as this, in metres, the first is taken.
constexpr double kAsNear = 1e-7;

Mat4 world_from_place(const Pairing& pairing, const Move& move, const std::string& socket,
                      const Pose& pose) {
    const auto place = std::ranges::find_if(pairing.attachments, [&](const Attachment& one) {
        return one.home == move.home && one.socket == socket;
    });
    return pose.world_from_node[place->bone] * place->bone_from_item;
}

Move with_jump(Move move, const Pairing& pairing, const Clip& keys) {
    const Pose pose = pose_at(pairing.body->model, keys, move.time);
    const Transform before = decompose(world_from_place(pairing, move, move.from, pose));
    const Transform after = decompose(world_from_place(pairing, move, move.to, pose));
    move.jump_mm = glm::distance(before.translation, after.translation) / kMillimetre;
    move.turn_degrees =
        degrees(2 * std::acos(std::min(1.0, std::abs(glm::dot(before.rotation, after.rotation)))));
    return move;
}

double nearest_time(const Pairing& pairing, Move move, const Clip& keys) {
    double best = keys.start;
    double least = kInfinity;
    const auto sample_between = [&](double from, double to, int steps) {
        for (int step = 0; step <= steps; ++step) {
            const double time = from + (to - from) * step / steps;
            move.time = std::clamp(std::round(time * kMoveTimeSteps) / kMoveTimeSteps, keys.start,
                                   keys.duration);
            const double gap = with_jump(move, pairing, keys).jump_mm * kMillimetre;
            if (gap < least - kAsNear) {
                least = gap;
                best = move.time;
            }
        }
    };
    const double seconds = keys.duration - keys.start;
    const double steps =
        std::clamp(std::ceil(seconds * kMoveSamplesPerSecond), 1.0, kMostMoveSamples);
    sample_between(keys.start, keys.duration, static_cast<int>(steps));
    sample_between(best - seconds / steps, best + seconds / steps, 100);
    return best;
}

}  // namespace

void schedule_moves(Pairing& pairing) {
    const std::vector<Clip>& clips = pairing.body->model.clips;
    for (Attachment& place : pairing.attachments) {
        place.stays.clear();
    }
    for (Move& move : pairing.moves) {
        const int clip = index_named(clips, move.clip);
        if (!move.time_given) {
            move.time = nearest_time(pairing, move, clips[clip]);
        }
        for (Attachment& place : pairing.attachments) {
            // A swing is checked whole, as it ships whole.
            if (place.home != move.home || place.shape.is_swing()) {
                continue;
            }
            if (place.socket == move.to) {
                place.stays.push_back({clip, move.time, kInfinity});
            } else if (place.socket == move.from) {
                const auto stay = std::ranges::find(place.stays.rbegin(), place.stays.rend(), clip,
                                                    &ClipSpan::clip);
                if (stay == place.stays.rend()) {
                    place.stays.push_back({clip, -kInfinity, move.time});
                } else {
                    stay->to = move.time;
                }
            }
        }
    }
    // Where it is held in other clips, it is absent from one that moves it only elsewhere.
    for (const Move& move : pairing.moves) {
        const int clip = index_named(clips, move.clip);
        for (Attachment& place : pairing.attachments) {
            if (place.home == move.home && !place.shape.is_swing() &&
                std::ranges::count(place.stays, clip, &ClipSpan::clip) == 0) {
                place.stays.push_back({clip, kInfinity, kInfinity});
            }
        }
    }
}

std::vector<Move> measured_moves(const Pairing& pairing) {
    std::vector<Move> moves;
    moves.reserve(pairing.moves.size());
    for (const Move& move : pairing.moves) {
        const int clip = index_named(pairing.body->model.clips, move.clip);
        moves.push_back(with_jump(move, pairing, *whole_clip(pairing, clip).keys));
    }
    return moves;
}

bool are_places_of_one_item(const Attachment& one, const Attachment& other) {
    return !one.home.empty() && one.home == other.home && one.socket != other.socket;
}

Pairing in_one_place(Pairing pairing, int clip, double time, std::span<const AttachmentId> wanted) {
    const auto merit = [&](const Attachment& place) {
        const bool named = std::ranges::any_of(wanted, [&](const AttachmentId& id) {
            return id.socket == place.socket && id.item == place.item->name;
        });
        return (named ? 2 : 0) + (is_there_at(place, clip, time) ? 1 : 0);
    };
    for (const Attachment& first : std::vector(pairing.attachments)) {
        const Attachment* best = nullptr;
        for (const Attachment& place : pairing.attachments) {
            if (place.home == first.home && place.shape.is_base() &&
                (best == nullptr || merit(place) > merit(*best))) {
                best = &place;
            }
        }
        if (best != nullptr && !first.home.empty()) {
            std::erase_if(pairing.attachments, [kept = *best](const Attachment& place) {
                return are_places_of_one_item(kept, place);
            });
        }
    }
    return pairing;
}

std::vector<HeldGrip> grips_in(const Attachment& attachment, int clip) {
    std::vector<HeldGrip> grips = attachment.grips;
    for (const Handover& handover : attachment.handovers) {
        if (handover.clip == clip) {
            grips.push_back(handover.grip);
        }
    }
    return grips;
}

}  // namespace haft

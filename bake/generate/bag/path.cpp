#include "bake/generate/bag/path.h"

#include <fmt/format.h>

#include <cmath>

#include "asset/sprite/lookup.h"
#include "asset/sprite/projection.h"
#include "bake/pairing/lookup.h"
#include "bake/sprite/holds.h"
#include "core/names.h"
#include "geometry/animation/pose.h"

namespace haft::bake {
namespace {

int steps_of_swing(double ticks, const Name& animation) {
    if (ticks > kMostSwingTicks) {
        throw InputError(animation.where,
                         fmt::format("\"{}\" lasts {:.0f} ticks, and a swing at most {}; cut the "
                                     "swing out as an animation of its own",
                                     animation.value, ticks, kMostSwingTicks));
    }
    return std::max(1, static_cast<int>(std::lround(ticks))) * kBagStepsPerTick;
}

double swing_event_tick(const SwingRecipe& swing, const Sequence& sequence) {
    const std::string& animation = swing.sprite->animation.value;
    if (sequence.events.empty()) {
        throw InputError(
            swing.where,
            fmt::format(R"("{}" has no events; say when the sack arrives with "tick")", animation));
    }
    if (const std::optional<Name>& wanted = swing.sprite->event) {
        return tick_of({wanted->value, wanted->where}, sequence, animation);
    }
    if (sequence.events.size() == 1) {
        return sequence.events[0].tick;
    }
    std::vector<std::string> labels(sequence.events.size());
    std::ranges::transform(sequence.events, labels.begin(), &SequenceEvent::label);
    throw InputError(swing.where,
                     fmt::format(R"("{}" has several events; set "event" to one of "{}")",
                                 animation, fmt::join(labels, "\", \"")));
}

// A marble's hold has only the hand's positions, so it needs no item.
BakedHold bare_hand_hold(const SpriteSwingSource& source, const BakedSprite& baked) {
    if (baked.recipe.view.kind == ViewKind::kTop) {
        throw InputError(source.sprite.where,
                         "a top view does not show how high the hand is, which a bag needs; swing "
                         "it from another sprite");
    }
    SpriteHoldRecipe bare{.animation = source.animation, .marble = true};
    for (const SpriteHoldRecipe& hold : baked.recipe.holds) {
        if (hold.animation.value == source.animation.value) {
            bare.front = hold.front;
        }
    }
    bare.front = source.arm.value_or(bare.front);
    return bake_hold(baked, bare, {});
}

// Frames are samples of a smooth motion. A hand that really jumped would fling the sack over its
// holder's head, so it glides, and is halfway as the frame changes.
Vec3 glide_between_frames(const Sequence& sequence, const std::vector<Vec3>& hands, std::size_t at,
                          double ticks_left, bool loop) {
    constexpr double kLongestGlideTicks = 12;
    const std::size_t count = hands.size();
    const double ticks = sequence.steps[at].ticks;
    const bool onward = ticks_left < ticks / 2;
    const std::size_t other = (at + (onward ? 1 : count - 1)) % count;
    const double half = std::min(ticks, kLongestGlideTicks) / 2;
    const double from_change = std::max(onward ? ticks_left : ticks - ticks_left, 0.0);
    if (from_change >= half || (!loop && (onward ? at + 1 == count : at == 0))) {
        return Vec3(0);
    }
    return (hands[other] - hands[at]) * (0.5 * (1 - from_change / half));
}

}  // namespace

HandPath sprite_hand_path(const SwingRecipe& swing, const BakedSprite& baked,
                          double metres_per_unit) {
    const BakedHold hold = bare_hand_hold(*swing.sprite, baked);
    const Sequence& sequence =
        baked.sprite.sequences[baked.sprite.animations[hold.animation].front];
    const SpriteView& view = baked.recipe.view;
    const double scale = 1 / (baked.recipe.item_scale * metres_per_unit);

    HandPath path{.loop = swing.loop.value_or(sequence.loop && !swing.target)};
    for (const BodyPixel& pixel : baked.bodies[hold.front.front().frame].pixels) {
        path.height =
            std::max(path.height, in_facing_plane({0, pixel.v - 0.5}, false, view).y * scale);
    }
    if (swing.target && !swing.target->tick) {
        path.event_tick = swing_event_tick(swing, sequence);
    }
    std::vector<double> ends;
    ends.reserve(sequence.steps.size());
    for (const SequenceStep& step : sequence.steps) {
        ends.push_back((ends.empty() ? 0 : ends.back()) + step.ticks);
    }
    const int last = steps_of_swing(ends.back(), swing.sprite->animation);
    std::vector<Vec3> hands;
    hands.reserve(ends.size());
    for (const SequenceStep& step : sequence.steps) {
        const Vec3 moved(step.fb * view.pixel_across, -step.du * view.pixel_up, 0);
        hands.push_back((in_facing_plane(hold.front[hands.size()].hand, false, view) + moved) *
                        scale);
    }
    for (int step = 0; step <= last; ++step) {
        const double tick = static_cast<double>(path.loop ? step % last : step) / kBagStepsPerTick;
        const auto at = static_cast<std::size_t>(
            std::upper_bound(ends.begin(), ends.end() - 1, tick) - ends.begin());
        path.steps.push_back(hands[at] +
                             glide_between_frames(sequence, hands, at, ends[at] - tick, path.loop));
        if (step % kBagStepsPerTick == 0) {
            path.shown.push_back(hands[at]);
        }
    }
    return path;
}

int swung_clip(const Body& body, const Name& name) {
    std::vector<const Clip*> matches;
    for (const Clip& clip : body.model.clips) {
        if (clip.name == name.value) {
            return static_cast<int>(&clip - body.model.clips.data());
        }
        if (clip_matches(name.value, clip)) {
            matches.push_back(&clip);
        }
    }
    if (matches.empty()) {
        throw InputError(name.where, no_such_clip(body, name.value));
    }
    if (matches.size() > 1) {
        throw InputError(name.where,
                         fmt::format(R"(a swing follows one clip; write "{}" or "{}" in full)",
                                     matches[0]->name, matches[1]->name));
    }
    return static_cast<int>(matches.front() - body.model.clips.data());
}

HandPath socket_hand_path(const SwingRecipe& swing, const Body& body, const Socket& socket,
                          double metres_per_unit) {
    const Clip& clip = body.model.clips[swung_clip(body, swing.body->clip)];
    const Pose rest = rest_pose(body.model);
    Box figure;
    for (const Primitive& primitive : body.model.primitives) {
        for (const Vec3& point : posed_positions(body.model, primitive, rest)) {
            figure.add(point / metres_per_unit);
        }
    }
    HandPath path{.loop = swing.loop.value_or(false)};
    if (!figure.empty()) {
        path.ground = figure.min.y;
        path.height = figure.size().y;
    }
    const Vec3 facing = swing.body->facing;
    const Vec3 right = glm::cross(facing, Vec3(0, 1, 0));
    const int last = steps_of_swing(clip.duration * kTicksPerSecond, swing.body->clip);
    for (int step = 0; step <= last; ++step) {
        const Pose pose = pose_at(body.model, clip, step * kBagStepSeconds);
        const Vec3 hand =
            Vec3(pose.world_from_node[socket.bone] * socket.bone_from_socket[3]) / metres_per_unit;
        path.steps.emplace_back(glm::dot(hand, facing), hand.y, glm::dot(hand, right));
    }
    return path;
}

}  // namespace haft::bake

#include "bake/sprite/holds.h"

#include <algorithm>
#include <set>

#include "asset/sprite/projection.h"
#include "bake/sprite/patch.h"
#include "bake/sprite/water.h"
#include "core/names.h"

namespace haft::bake {
namespace {

constexpr double kDefaultMarbleRadius = 2.4;

int held_animation(const Sprite& sprite, const Name& name) {
    std::vector<std::string> names;
    for (const SpriteAnimation& animation : sprite.animations) {
        if (animation.name == name.value) {
            return static_cast<int>(names.size());
        }
        names.push_back(animation.name);
    }
    throw InputError(name.where, "the sprite has no animation \"" + name.value + "\"" +
                                     (names.empty() ? "; define it under \"animations\""
                                                    : suggest(name.value, names)));
}

const Box& held_item_box(const Name& item, const std::map<std::string, Box>& item_boxes) {
    std::vector<std::string> names{"marble"};
    for (const auto& [name, box] : item_boxes) {
        if (name == item.value) {
            return box;
        }
        names.push_back(name);
    }
    throw InputError(item.where,
                     "there is no item \"" + item.value + "\"" + suggest(item.value, names));
}

void check_hold_frames(const SpriteHoldRecipe& recipe, const Sequence& front,
                       const Sequence& back) {
    std::set<int> known;
    std::string owner = "the front sequence of \"" + recipe.animation.value + "\"";
    const auto check = [&](int frame, const Where& where) {
        if (known.contains(frame)) {
            return;
        }
        std::string list;
        for (const int other : known) {
            list += (list.empty() ? "" : ", ") + std::to_string(other);
        }
        throw InputError(where,
                         owner + " has no frame " + std::to_string(frame) + "; use one of " + list);
    };
    const auto check_keys = [&](const auto& by_frame) {
        for (const auto& entry : by_frame) {
            check(entry.first, entry.second.where);
        }
    };
    for (const SequenceStep& step : front.steps) {
        known.insert(step.frame);
    }
    check_keys(recipe.tilt.frames);
    check_keys(recipe.slide.frames);
    check_keys(recipe.offset.frames);
    for (const SequenceStep& step : back.steps) {
        known.insert(step.frame);
    }
    owner = "\"" + recipe.animation.value + "\"";
    check_keys(recipe.over.frames);
    for (const Located<int>& frame : recipe.both_hands) {
        check(frame.value, frame.where);
    }
    const auto steps = std::min(std::ssize(front.steps), std::ssize(back.steps));
    if (recipe.steady && (recipe.steady->value < 0 || recipe.steady->value >= steps)) {
        throw InputError(recipe.steady->where,
                         owner + " has no step " + std::to_string(recipe.steady->value) +
                             "; \"steady\" counts steps, from 0 to " + std::to_string(steps - 1));
    }
}

/// The frame itself, or its water frame where it draws nothing.
int frame_with_art(const Sprite& sprite, int frame) {
    for (const PlacedTile& placed : sprite.frames[frame]) {
        if (!pixels_where(sprite.tiles[placed.tile], is_opaque).empty()) {
            return frame;
        }
    }
    return frame_in_water(sprite, frame).value_or(frame);
}

/// The index in a frame of its first or last tile that has a grip, or kNone.
int gripping_arm(const BakedSprite& baked, int frame, Arm arm) {
    int found = kNone;
    const SpriteFrame& tiles = baked.sprite.frames[frame];
    for (int layer = 0; layer < std::ssize(tiles); ++layer) {
        if (baked.hands.contains(tiles[layer].tile) && (found == kNone || arm == Arm::kLast)) {
            found = layer;
        }
    }
    return found;
}

Vec2 hand_in_frame(const BakedSprite& baked, const PlacedTile& arm) {
    return position_in_frame(baked.sprite.tiles[arm.tile], arm, baked.hands.at(arm.tile).pixel);
}

/// Where the hand that does not grip is, or its rest. A frame of one tile has only its rest.
std::optional<Vec2> other_hand(const BakedSprite& baked, const HeldFrame& held, bool at_rest) {
    const SpriteFrame& frame = baked.sprite.frames[held.frame];
    const int count = static_cast<int>(frame.size());
    const bool from_top = held.arm == gripping_arm(baked, held.frame, Arm::kFirst);
    for (int visited = 0; visited < count; ++visited) {
        const int layer = from_top ? count - 1 - visited : visited;
        const PlacedTile& placed = frame[layer];
        const bool has_grip = layer != held.arm && baked.hands.contains(placed.tile);
        const auto rest = baked.rests.find(placed.tile);
        if (rest != baked.rests.end() && (layer != held.arm || count == 1) &&
            (at_rest || !has_grip)) {
            return position_in_frame(baked.sprite.tiles[placed.tile], placed, rest->second);
        }
        if (has_grip) {
            return hand_in_frame(baked, placed);
        }
    }
    return std::nullopt;
}

bool in_both_hands(const SpriteHoldRecipe& recipe, int frame) {
    return std::any_of(recipe.both_hands.begin(), recipe.both_hands.end(),
                       [&](const Located<int>& listed) { return listed.value == frame; });
}

/// With nothing written, an item goes just under its arm, and a marble lies on it.
int default_over(const BakedSprite& baked, const SpriteHoldRecipe& recipe, const HeldFrame& held,
                 Arm arm) {
    if (recipe.marble) {
        const bool on_top = held.arm + 1 == std::ssize(baked.sprite.frames[held.frame]);
        return on_top ? 0 : -(held.arm + 1);
    }
    if (held.arm <= 0) {
        return kEveryTileOver;
    }
    int over = 0;
    for (const int frame :
         {held.frame, frame_in_water(baked.sprite, held.frame).value_or(held.frame)}) {
        const int layer = gripping_arm(baked, frame, arm);
        if (layer != kNone) {
            over = std::max(over, static_cast<int>(baked.sprite.frames[frame].size()) - layer);
        }
    }
    return over;
}

int tiles_over_item(const BakedSprite& baked, const SpriteHoldRecipe& recipe, const HeldFrame& held,
                    int number, bool back) {
    int over = (back ? recipe.over_back : recipe.over_front)
                   .value_or(default_over(baked, recipe, held, back ? recipe.back : recipe.front));
    if (in_both_hands(recipe, number)) {
        over = back ? kEveryTileOver : kBetweenHands;
    }
    if (const auto own = recipe.over.frames.find(number); own != recipe.over.frames.end()) {
        over = own->second.value;
    }
    if (over != kEveryTileOver) {
        return over;
    }
    std::size_t most = 0;
    for (const SpriteFrame& frame : baked.sprite.frames) {
        most = std::max(most, frame.size());
    }
    return static_cast<int>(most);
}

std::vector<HeldFrame> hold_facing(const BakedSprite& baked, const SpriteHoldRecipe& recipe,
                                   const Sequence& sequence, bool back) {
    std::vector<HeldFrame> frames;
    frames.reserve(sequence.steps.size());
    for (const SequenceStep& step : sequence.steps) {
        const std::string name =
            "frame " + std::to_string(step.frame) + " of \"" + recipe.animation.value + "\"";
        HeldFrame held;
        held.frame = frame_with_art(baked.sprite, step.frame);
        held.arm = gripping_arm(baked, held.frame, back ? recipe.back : recipe.front);
        if (held.arm != kNone) {
            held.hand = hand_in_frame(baked, baked.sprite.frames[held.frame][held.arm]);
        } else if (recipe.thrown && !frames.empty()) {
            held.hand = frames.back().hand;
        } else if (!recipe.steady || recipe.steady->value == std::ssize(frames)) {
            std::string tiles;
            for (const PlacedTile& placed : baked.sprite.frames[held.frame]) {
                tiles += " \"" + baked.sprite.tiles[placed.tile].id + "\"";
            }
            throw InputError(recipe.animation.where,
                             "found no hand in " + name +
                                 "; add its colour to \"hand_colors\", or write a grip under "
                                 "\"grips\" for one of its tiles:" +
                                 (tiles.empty() ? " it has none" : tiles));
        }
        if (in_both_hands(recipe, step.frame)) {
            const std::optional<Vec2> other = other_hand(baked, held, false);
            if (!other) {
                throw InputError(recipe.animation.where,
                                 name +
                                     " shows one hand; take it out of \"both_hands\", or write "
                                     "the other under \"grips\" or \"rests\"");
            }
            held.hand = (held.hand + *other) / 2.0;
        }
        held.over = tiles_over_item(baked, recipe, held, step.frame, back);
        frames.push_back(held);
    }
    if (recipe.steady) {
        const Vec2 hand = frames[recipe.steady->value].hand;
        for (HeldFrame& held : frames) {
            held.hand = hand;
        }
    }
    return frames;
}

/// From the line between two hands, else from the forearm.
double tilt_from_art(const BakedSprite& baked, const SpriteHoldRecipe& recipe,
                     const HeldFrame& held) {
    const PlacedTile& arm = baked.sprite.frames[held.frame][held.arm];
    const double angle = radians(baked.hands.at(arm.tile).forearm_degrees);
    const bool flipped = arm.mirrored != baked.recipe.faces_right;
    Vec2 line(flipped ? -std::cos(angle) : std::cos(angle), std::sin(angle));
    const std::optional<Vec2> rest = recipe.two ? other_hand(baked, held, true) : std::nullopt;
    if (rest && *rest != held.hand) {
        line = held.hand - *rest;
    }
    return (recipe.across ? across_tilt : drawn_tilt)(line.x, line.y, baked.recipe.view);
}

ItemOrientation hold_orientation(const SpriteHoldRecipe& recipe, double tilt) {
    return {tilt, radians(recipe.roll.value_or(0)), recipe.across};
}

std::vector<HoldStep> hold_steps(const BakedSprite& baked, const BakedHold& hold,
                                 const Sequence& front) {
    const SpriteHoldRecipe& recipe = hold.recipe;
    std::vector<HoldStep> steps(front.steps.size());
    for (std::size_t index = 0; index < steps.size(); ++index) {
        HoldStep& step = steps[index];
        const int frame = front.steps[index].frame;
        const HeldFrame& held = hold.front[recipe.steady ? recipe.steady->value : index];
        const std::optional<double> own = recipe.tilt.at(frame);
        if (own) {
            step.tilt = radians(*own);
        } else {
            step.tilt =
                held.arm == kNone ? steps[index - 1].tilt : tilt_from_art(baked, recipe, held);
        }
        step.aimed = recipe.aims && !own;
        step.slide = recipe.slide.at(frame).value_or(0) * baked.recipe.item_scale;
        step.offset = recipe.offset.at(frame).value_or(Vec3(0)) * baked.recipe.item_scale;
        for (int camera = 0; camera < kCameraSteps; ++camera) {
            step.end_on[camera] =
                end_on(hold_orientation(recipe, step.tilt), camera, baked.recipe.view);
        }
    }
    return steps;
}

/// `length` is from the item's origin to its tip, or a marble's radius, in world units.
Box hold_reach(const BakedHold& hold, double length, const SpriteView& view) {
    Box reach;
    for (const bool back : {false, true}) {
        const std::vector<HeldFrame>& frames = back ? hold.back : hold.front;
        for (std::size_t index = 0; index < frames.size(); ++index) {
            const Vec3 hand = in_facing_plane(frames[index].hand, back, view);
            if (hold.steps.empty()) {
                reach.add(hand - length);
                reach.add(hand + length);
                continue;
            }
            const HoldStep& step = hold.steps[std::min(index, hold.steps.size() - 1)];
            for (const bool mirrored : {false, true}) {
                reach.add(hand + item_origin(hold_orientation(hold.recipe, step.tilt),
                                             step.slide + length, step.offset, mirrored));
            }
        }
    }
    return reach;
}

}  // namespace

BakedHold bake_hold(const BakedSprite& baked, const SpriteHoldRecipe& recipe,
                    const std::map<std::string, Box>& item_boxes) {
    BakedHold hold;
    hold.recipe = recipe;
    hold.animation = held_animation(baked.sprite, recipe.animation);
    const SpriteAnimation& animation = baked.sprite.animations[hold.animation];
    const Sequence& front = baked.sprite.sequences[animation.front];
    const Sequence& back = baked.sprite.sequences[animation.back];
    check_hold_frames(recipe, front, back);
    hold.front = hold_facing(baked, recipe, front, false);
    hold.back = hold_facing(baked, recipe, back, true);
    if (recipe.marble) {
        const double radius = recipe.radius.value_or(kDefaultMarbleRadius);
        hold.recipe.radius = radius;
        hold.reach = hold_reach(hold, radius, baked.recipe.view);
        return hold;
    }
    const Box& box = held_item_box(recipe.item, item_boxes);
    hold.steps = hold_steps(baked, hold, front);
    hold.reach = hold_reach(hold, box.max.x * baked.recipe.item_scale, baked.recipe.view);
    if (recipe.thrown) {
        hold.thrown = Thrown{recipe.thrown->middle.value_or(box.centre().x),
                             recipe.thrown->length.value_or(box.max.x), recipe.thrown->turns};
    }
    return hold;
}

}  // namespace haft::bake

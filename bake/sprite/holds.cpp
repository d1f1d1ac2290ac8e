#include "bake/sprite/holds.h"

#include <algorithm>
#include <set>

#include "asset/sprite/figure.h"
#include "asset/sprite/lookup.h"
#include "asset/sprite/projection.h"
#include "bake/sprite/figure_fists.h"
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

const HeldShape& held_shape(const Name& item, const std::map<std::string, HeldShape>& shapes) {
    std::vector<std::string> names{"marble"};
    for (const auto& [name, shape] : shapes) {
        if (name == item.value) {
            return shape;
        }
        names.push_back(name);
    }
    throw InputError(item.where,
                     "there is no item \"" + item.value + "\"" + suggest(item.value, names));
}

/// Also turns the frames that are given by name into numbers.
void check_hold_frames(SpriteHoldRecipe& recipe, const Sprite& sprite, const Sequence& front,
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
    const auto check_keys = [&](auto& values) {
        for (const auto& [glob, value] : values.named) {
            std::vector<int> frames = chosen_frames(sprite, glob, glob.where);
            const int first = frames[0];
            std::erase_if(frames, [&](int frame) { return !known.contains(frame); });
            for (const int frame : frames.empty() ? std::vector{first} : frames) {
                values.frames.insert({frame, {value, glob.where}});
            }
        }
        values.named.clear();
        for (const auto& entry : values.frames) {
            check(entry.first, entry.second.where);
        }
    };
    for (const SequenceStep& step : front.steps) {
        known.insert(step.frame);
    }
    check_keys(recipe.tilt);
    check_keys(recipe.slide);
    check_keys(recipe.offset);
    check_keys(recipe.wrist);
    check_keys(recipe.draw);
    for (const SequenceStep& step : back.steps) {
        known.insert(step.frame);
    }
    owner = "\"" + recipe.animation.value + "\"";
    check_keys(recipe.over);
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
    const bool empty = frame_bounds(sprite, frame).empty();
    return empty ? frame_in_water(sprite, frame).value_or(frame) : frame;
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

void stack_item(const BakedSprite& baked, const SpriteHoldRecipe& recipe, HeldFrame& held,
                int number, bool back) {
    const SpriteFrame& tiles = baked.sprite.frames[held.frame];
    std::optional<int> over = back ? recipe.over_back : recipe.over_front;
    if (in_both_hands(recipe, number)) {
        over = back ? kEveryTileOver : kBetweenHands;
    }
    if (const auto own = recipe.over.frames.find(number); own != recipe.over.frames.end()) {
        over = own->second.value;
    }
    held.over = over.value_or(default_over(baked, recipe, held, back ? recipe.back : recipe.front));
    if (held.over == kEveryTileOver) {
        held.over =
            static_cast<int>(std::ranges::max(baked.sprite.frames, {}, &SpriteFrame::size).size());
    }
    // An arrow lies along the arm that would cover it.
    held.arrow_over = back ? held.over : 0;
    const bool under_fist = held.over == 1 || held.over == -1 || held.over == kBetweenHands;
    if (tiles.size() == 1 && held.arm != kNone && under_fist && over != kEveryTileOver) {
        const double radius =
            fist_radius(baked.sprite.tiles[tiles[0].tile], baked.hands.at(tiles[0].tile).pixel,
                        figure_style(baked.recipe, baked.figure_size));
        held.fist = std::max(std::floor(radius * 0.9), 1.0) + 0.5;
    }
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
        stack_item(baked, recipe, held, step.frame, back);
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
double tilt_from_art(const BakedSprite& baked, const BakedHold& hold, const HeldFrame& held) {
    const SpriteHoldRecipe& recipe = hold.recipe;
    const PlacedTile& arm = baked.sprite.frames[held.frame][held.arm];
    const double angle = radians(baked.hands.at(arm.tile).forearm_degrees);
    const bool flipped = arm.mirrored != baked.recipe.faces_right;
    const SpriteView& view = baked.recipe.view;
    Vec2 line(flipped ? -std::cos(angle) : std::cos(angle), std::sin(angle));
    const std::optional<Vec2> rest = recipe.two ? other_hand(baked, held, true) : std::nullopt;
    if (rest && *rest != held.hand) {
        // A bow's other hand is behind it, on the string.
        line = along_facing(hold.shape.bow ? held.hand - *rest : *rest - held.hand, view);
    }
    return (recipe.across ? across_tilt : drawn_tilt)(line.x, line.y, view);
}

/// The row under the feet of a hold's frames, in v.
double ground_under(const Sprite& sprite, const std::vector<HeldFrame>& frames) {
    double ground = -kInfinity;
    for (const HeldFrame& held : frames) {
        ground = std::max(ground, frame_bounds(sprite, held.frame).max.y);
    }
    return ground;
}

/// A sword that follows a hanging arm would stand in the ground, so the wrist lifts it forward.
/// A tilt that the recipe gives, by an angle, a second hand or its own tiles, is meant.
double tilt_above_ground(const BakedSprite& baked, const BakedHold& hold, const HeldFrame& held,
                         const HoldStep& step, double ground) {
    const SpriteView& view = baked.recipe.view;
    const SpriteFrame& tiles = baked.sprite.frames[held.frame];
    const double length =
        hold.shape.bounds.max.x * baked.recipe.item_scale + step.slide + step.offset.x;
    const double height = (ground - held.hand.y) * view.pixel_up / std::cos(view.elevation);
    // An arm that swings back counts as hanging, or the item would flip in mid stride.
    const bool swung_back = std::cos(step.tilt) < 0 && std::sin(step.tilt) < -0.5;
    const double drop = swung_back ? 1 : -std::sin(step.tilt);
    if (tiles.size() > 1 || view.kind == ViewKind::kTop || hold.recipe.two ||
        !baked.hands.at(tiles[0].tile).traced || length <= 0 || height <= 0 ||
        length * drop <= height) {
        return step.tilt;
    }
    return -std::asin(0.7 * height / length);
}

/// Of a generated bow, from how far the other hand is from the grip.
double draw_from_art(const BakedSprite& baked, const BakedHold& hold, const HeldFrame& held) {
    const HeldShape& bow = hold.shape;
    const std::optional<Vec2> nock = bow.bow && hold.recipe.two && held.arm != kNone
                                         ? other_hand(baked, held, true)
                                         : std::nullopt;
    if (!nock) {
        return 0;
    }
    const double pulled = glm::length(in_facing_plane(held.hand - *nock, false, baked.recipe.view));
    return std::clamp(
        (pulled / baked.recipe.item_scale - bow.brace) / (bow.draw_length - bow.brace), 0.0, 1.0);
}

std::vector<HoldStep> hold_steps(const BakedSprite& baked, const BakedHold& hold,
                                 const Sequence& front) {
    const SpriteHoldRecipe& recipe = hold.recipe;
    const double ground = ground_under(baked.sprite, hold.front);
    std::vector<HoldStep> steps(front.steps.size());
    for (std::size_t index = 0; index < steps.size(); ++index) {
        HoldStep& step = steps[index];
        const int frame = front.steps[index].frame;
        const HeldFrame& held = hold.front[recipe.steady ? recipe.steady->value : index];
        const std::optional<double> own = recipe.tilt.at(frame);
        step.aimed = recipe.aims && !own;
        step.slide = recipe.slide.at(frame).value_or(0) * baked.recipe.item_scale;
        step.offset = recipe.offset.at(frame).value_or(Vec3(0)) * baked.recipe.item_scale;
        step.draw = recipe.draw.at(frame).value_or(draw_from_art(baked, hold, held));
        if (own) {
            step.tilt = radians(*own);
        } else if (held.arm == kNone) {
            step.tilt = steps[index - 1].tilt;
        } else {
            step.tilt =
                tilt_from_art(baked, hold, held) + radians(recipe.wrist.at(frame).value_or(0));
            step.tilt = tilt_above_ground(baked, hold, held, step, ground);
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
                reach.add(in_world(hand, view) - length);
                reach.add(in_world(hand, view) + length);
                continue;
            }
            const HoldStep& step = hold.steps[std::min(index, hold.steps.size() - 1)];
            for (const bool mirrored : {false, true}) {
                reach.add(in_world(hand + item_origin(hold_orientation(hold.recipe, step.tilt),
                                                      step.slide + length, step.offset, mirrored),
                                   view));
            }
        }
    }
    return reach;
}

}  // namespace

BakedHold bake_hold(const BakedSprite& baked, const SpriteHoldRecipe& recipe,
                    const std::map<std::string, HeldShape>& shapes) {
    BakedHold hold;
    hold.recipe = recipe;
    hold.animation = held_animation(baked.sprite, recipe.animation);
    const SpriteAnimation& animation = baked.sprite.animations[hold.animation];
    const Sequence& front = baked.sprite.sequences[animation.front];
    const Sequence& back = baked.sprite.sequences[animation.back];
    check_hold_frames(hold.recipe, baked.sprite, front, back);
    hold.front = hold_facing(baked, hold.recipe, front, false);
    hold.back = hold_facing(baked, hold.recipe, back, true);
    if (recipe.marble) {
        hold.recipe.radius = recipe.radius.value_or(kDefaultMarbleRadius);
    } else {
        hold.shape = held_shape(recipe.item, shapes);
        hold.steps = hold_steps(baked, hold, front);
    }
    measure_hold(hold, baked.recipe);
    if (recipe.thrown && !recipe.marble) {
        const Box& box = hold.shape.bounds;
        hold.thrown = Thrown{recipe.thrown->middle.value_or(box.centre().x),
                             recipe.thrown->length.value_or(box.max.x), recipe.thrown->turns};
    }
    return hold;
}

void measure_hold(BakedHold& hold, const SpriteRecipe& sprite) {
    const double length =
        hold.recipe.marble ? *hold.recipe.radius : hold.shape.bounds.max.x * sprite.item_scale;
    hold.reach = hold_reach(hold, length, sprite.view);
    for (HoldStep& step : hold.steps) {
        for (int camera = 0; camera < kCameraSteps; ++camera) {
            step.end_on[camera] =
                end_on(hold_orientation(hold.recipe, step.tilt), camera, sprite.view);
        }
    }
}

}  // namespace haft::bake

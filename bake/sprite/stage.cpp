#include "bake/sprite/stage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "asset/sprite/lookup.h"
#include "asset/sprite/projection.h"
#include "bake/sprite/holds.h"
#include "core/names.h"

namespace haft::bake {
namespace {

const Sequence& front_sequence(const BakedSprite& baked, const BakedHold& hold) {
    return baked.sprite.sequences[baked.sprite.animations[hold.animation].front];
}

/// In the plane of the tilt, from where the sprite stood as its animation began.
Vec3 staged_hand(const BakedSprite& baked, const BakedHold& hold, std::size_t step) {
    const SpriteView& view = baked.recipe.view;
    const SequenceStep& moved = front_sequence(baked, hold).steps[step];
    return in_facing_plane(hold.front[step].hand, false, view) +
           Vec3(moved.fb * view.pixel_across, -moved.du * view.pixel_up, 0);
}

Vec3 staged_tip(const BakedSprite& baked, const BakedHold& hold, std::size_t step) {
    const HoldStep& held = hold.steps[step];
    const double length = hold.shape.bounds.max.x * baked.recipe.item_scale;
    return staged_hand(baked, hold, step) +
           item_origin(hold_orientation(hold.recipe, held.tilt), held.slide + length, held.offset);
}

double tick_of_blow(const BakedSprite& baked, const BakedHold& hold) {
    const StageRecipe& stage = *hold.recipe.stage;
    const Sequence& sequence = front_sequence(baked, hold);
    if (stage.on) {
        return tick_of(*stage.on, sequence, hold.recipe.animation.value);
    }
    if (stage.recoil_of) {
        return 0;
    }
    if (sequence.events.size() > 1) {
        throw InputError(stage.where,
                         fmt::format(R"("{}" has several events; name one, as in "on": "{}")",
                                     hold.recipe.animation.value, sequence.events[0].label));
    }
    std::size_t furthest = 0;
    for (std::size_t step = 1; step < hold.steps.size(); ++step) {
        if (staged_tip(baked, hold, step).x > staged_tip(baked, hold, furthest).x) {
            furthest = step;
        }
    }
    return sequence.events.empty() ? step_start(sequence, furthest) : sequence.events[0].tick;
}

void land_blow(const BakedSprite& baked, BakedHold& hold) {
    const StageRecipe& stage = *hold.recipe.stage;
    const double tick = tick_of_blow(baked, hold);
    const std::size_t step = step_on_tick(front_sequence(baked, hold), tick);
    const Vec3 tip = in_world(staged_tip(baked, hold, step), baked.recipe.view);
    const Vec3 target(tip.x + std::copysign(stage.radius, tip.x),
                      stage.height ? tip.y - *stage.height : 0, tip.z);
    hold.stage = {tick, static_cast<int>(step), tip, target};
}

const BakedHold& blow_before(const BakedSprite& baked, const Name& name) {
    std::vector<std::string> blows;
    for (const BakedHold& hold : baked.holds) {
        if (hold.stage && !hold.recipe.stage->recoil_of) {
            if (hold.recipe.animation.value == name.value) {
                return hold;
            }
            blows.push_back(hold.recipe.animation.value);
        }
    }
    throw InputError(name.where, fmt::format(R"(no hold "{}" stages a blow{})", name.value,
                                             blows.empty() ? R"(; give it "stage": true)"
                                                           : suggest(name.value, blows)));
}

// The item starts with its tip where the blow was stopped. It keeps that tilt, and slides back
// through the hand wherever it would otherwise pass that spot.
void lay_recoil(const BakedSprite& baked, BakedHold& hold) {
    const Name& name = *hold.recipe.stage->recoil_of;
    const BakedHold& blow = blow_before(baked, name);
    const Vec3 stopped = staged_tip(baked, blow, blow.stage->step);
    const Sequence& sequence = front_sequence(baked, hold);
    const double tick = tick_of_blow(baked, hold);
    const std::size_t contact = step_on_tick(sequence, tick);
    const Vec3 line = stopped - staged_hand(baked, hold, contact);
    const double beside =
        item_origin(hold_orientation(hold.recipe, 0), 0, hold.steps[contact].offset).y;
    const double tilt =
        std::atan2(line.y, line.x) -
        std::asin(std::clamp(beside / std::max(glm::length(Vec2(line)), 1e-9), -1.0, 1.0));
    const auto slide_that_touches = [&](std::size_t step) {
        const HoldStep& held = hold.steps[step];
        return held.slide +
               glm::dot(stopped - staged_tip(baked, hold, step), item_axes({held.tilt})[0]);
    };
    for (std::size_t step = 0; step < hold.steps.size(); ++step) {
        if (!hold.recipe.tilt.at(sequence.steps[step].frame)) {
            hold.steps[step].tilt = tilt;
        }
    }
    const double first = slide_that_touches(contact);
    const Box& box = hold.shape.bounds;
    const double held_at = -(first + hold.steps[contact].offset.x) / baked.recipe.item_scale;
    if (held_at < std::min(box.min.x, 0.0) - 1e-6 || held_at > box.max.x) {
        throw InputError(
            name.where,
            fmt::format(R"(from frame {} the {} cannot touch the spot that "{}" )"
                        R"(strikes and stay in the hand; set "on" to a tick whose )"
                        "hand is nearer that spot",
                        sequence.steps[contact].frame, hold.recipe.item.value, name.value));
    }
    for (std::size_t step = 0; step < hold.steps.size(); ++step) {
        if (!hold.recipe.slide.at(sequence.steps[step].frame)) {
            hold.steps[step].slide = std::min(first, slide_that_touches(step));
        }
    }
    hold.stage = {tick, static_cast<int>(contact),
                  in_world(staged_tip(baked, hold, contact), baked.recipe.view),
                  blow.stage->target};
    measure_hold(hold, baked.recipe);
}

}  // namespace

void stage_blows(BakedSprite& baked) {
    for (BakedHold& hold : baked.holds) {
        if (hold.recipe.stage && !hold.recipe.stage->recoil_of) {
            land_blow(baked, hold);
        }
    }
    for (BakedHold& hold : baked.holds) {
        if (hold.recipe.stage && hold.recipe.stage->recoil_of) {
            lay_recoil(baked, hold);
        }
    }
}

}  // namespace haft::bake

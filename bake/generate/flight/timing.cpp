#include "bake/generate/flight/timing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "asset/sprite/lookup.h"
#include "bake/generate/flight/marble.h"

namespace haft::bake {
namespace {

/// The steps with a hand on the item that the flight may leave from, in order.
std::vector<std::size_t> steps_that_let_go(const FlightRecipe& flight, const BakedHold& hold,
                                           const Sequence& front) {
    const std::optional<int>& wanted = flight.hand->frame;
    std::vector<std::size_t> steps;
    std::set<int> frames;
    for (std::size_t step = 0; step < hold.front.size(); ++step) {
        if (hold.front[step].arm != kNone || hold.recipe.steady) {
            frames.insert(front.steps[step].frame);
            if (!wanted || *wanted == front.steps[step].frame) {
                steps.push_back(step);
            }
        }
    }
    if (steps.empty()) {
        throw flight.fault("from", fmt::format(R"("{}" draws no hand on frame {}; use one of {})",
                                               hold.recipe.animation.value, wanted.value_or(0),
                                               fmt::join(frames, ", ")));
    }
    return steps;
}

/// The last of `steps` to have started by `tick`, or else the first.
std::size_t step_started_by(const std::vector<std::size_t>& steps, const Sequence& front,
                            double tick) {
    const auto later = std::ranges::upper_bound(steps, step_on_tick(front, tick));
    return later == steps.begin() ? *later : *std::prev(later);
}

/// The last, or for a bow the last of its fullest draw.
std::size_t usual_release(const std::vector<std::size_t>& steps, const BakedHold& hold) {
    std::size_t release = steps.front();
    for (const std::size_t step : steps) {
        if (hold.steps.empty() || hold.steps[step].draw >= hold.steps[release].draw) {
            release = step;
        }
    }
    return release;
}

/// The flight with the speed and the arc that take `seconds`.
FlightRecipe lasting(FlightRecipe flight, const FlightProps& props, double seconds) {
    if (flight.kind == FlightKind::kGun) {
        const BakedFlight usual = bake_flight(flight, props);
        flight.speed = glm::length(usual.launch.velocity) * usual.arrival.seconds / seconds;
        return flight;
    }
    // A thrown item's middle stops short of the target, along its last direction.
    const double lead = flight.kind == FlightKind::kThrow ? props.length - props.middle : 0;
    const auto speed_for = [&](double time) {
        const Vec2 fall(0, flight.gravity * time * time / 2);
        const Vec2 last = flight.to - props.hand - fall;
        const Vec2 short_by = last * (lead / std::max(glm::length(last), 1e-12));
        return glm::length(flight.to - short_by - props.hand + fall) / time;
    };
    // The margin keeps rounding from putting the slowest arc out of reach.
    const double speed = speed_for(seconds) * (1 + 1e-12);
    flight.high = speed_for(seconds * (1 + 1e-6)) > speed;
    flight.speed = speed;
    flight.marble.arm_speed = speed / marble_speed_fraction(flight.marble);
    return flight;
}

}  // namespace

FlightRecipe in_sprite_units(FlightRecipe flight, const BakedSprite& sprite) {
    if (flight.hand->sets_unit) {
        const double unit = 1 / sprite.recipe.item_scale;
        flight.gravity *= flight.hand->sets_gravity ? flight.metres_per_unit / unit : 1;
        flight.metres_per_unit = unit;
    }
    return flight;
}

BakedFlight bake_timed_flight(const FlightRecipe& flight, const BakedSprite& sprite,
                              const std::function<FlightProps(std::size_t)>& props_on) {
    const FlightHand& hand = *flight.hand;
    const BakedHold& hold = sprite.holds[hand.hold];
    const std::string& animation = hold.recipe.animation.value;
    const Sequence& front = sprite.sprite.sequences[sprite.sprite.animations[hold.animation].front];
    const std::vector<std::size_t> steps = steps_that_let_go(flight, hold, front);
    const double lands = hand.lands ? tick_of(*hand.lands, front, animation) : 0;
    std::size_t step = usual_release(steps, hold);
    double leaves = step_start(front, step + 1);
    if (hand.leaves) {
        leaves = tick_of(*hand.leaves, front, animation);
        step = step_started_by(steps, front, leaves);
    }
    BakedFlight baked;
    if (!hand.lands) {
        baked = bake_flight(flight, props_on(step));
    } else if (hand.leaves) {
        if (lands <= leaves) {
            throw flight.fault("lands", fmt::format("this is tick {:g}, but the flight leaves on "
                                                    "tick {:g}; make it land later",
                                                    lands, leaves));
        }
        const FlightProps props = props_on(step);
        baked = bake_flight(lasting(flight, props, (lands - leaves) / kTicksPerSecond), props);
    } else {
        // The time of flight depends on the hand, so go back until the hand's step has begun.
        step = step_started_by(steps, front, lands);
        for (auto at = std::ranges::find(steps, step);; step = *--at) {
            baked = bake_flight(flight, props_on(step));
            leaves = lands - baked.arrival.seconds * kTicksPerSecond;
            if (leaves >= step_start(front, step) || at == steps.begin()) {
                break;
            }
        }
        if (leaves < -1e-9) {
            throw flight.fault(
                "lands", fmt::format(R"(the flight takes {:.1f} ticks, so to land on tick {:g} it )"
                                     R"(would leave before "{}" starts; make it faster, or write )"
                                     R"("leaves" too, and haft finds the speed)",
                                     lands - leaves, lands, animation));
        }
    }
    baked.timing = {sprite.recipe.name, animation, front.steps[step].frame, leaves,
                    leaves + baked.arrival.seconds * kTicksPerSecond};
    return baked;
}

}  // namespace haft::bake

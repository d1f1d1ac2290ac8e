#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "asset/generated/ticks.h"
#include "asset/recipe/flight_recipe.h"
#include "geometry/math/math.h"

// Lengths are in a flight's own units: x along the facing, y up. Angles are radians from +x to +y.
namespace haft {

/// The first tick at or after a time. Rounding does not push a whole tick on to the next.
[[nodiscard]] inline int first_tick_from(double seconds) {
    return static_cast<int>(std::ceil(seconds * kTicksPerSecond * (1 - 1e-12)));
}

struct FlightState {
    double seconds = 0;
    Vec2 point{0};
    Vec2 velocity{0};
};

/// Two levels that meet at x = `edge`. They are equal where there is no ledge.
struct FlightGround {
    double edge = 0;
    double behind = 0;  ///< The level at lesser x.
    double ahead = 0;
};

/// Distances are along the item's x, from its origin.
struct ThrownFigures {
    double middle = 0;
    double length = 0;           ///< From its origin to its tip.
    double spin = 0;             ///< Radians a second.
    std::vector<double> settle;  ///< By tick until it is 0: how much of the hand's offset is left.
};

struct MarbleFigures {
    double radius = 0;
    Vec2 rebound{0};          ///< Its velocity after the strike.
    double target_speed = 0;  ///< Along x.
    double target_slide = 0;
    std::vector<FlightState> bounces;  ///< Its state as it leaves each bounce.
    FlightState rest;
};

struct GunFigures {
    Vec2 grip{0};
    double angle = 0;     ///< Of the bore.
    double dip = 0;       ///< Of the bore, below the line from the grip to the target.
    bool turned = false;  ///< Mirrored, to stay upright as it aims behind.
};

/// When a flight from a sprite's hand leaves and lands, in ticks of its animation.
struct FlightTiming {
    std::string sprite;
    std::string animation;
    int frame = 0;  ///< The one that it leaves from.
    double leaves = 0;
    double lands = 0;
};

struct BakedFlight {
    std::string name;
    FlightKind kind = FlightKind::kArc;
    std::string item;  ///< Empty where it has none.
    double metres_per_unit = 1;
    double gravity = 0;
    bool high = false;
    Vec2 target{0};
    FlightGround ground;
    FlightState launch;
    FlightState arrival;
    /// A point for each tick from 0. The last is where the flight ends, up to a tick earlier.
    std::vector<Vec2> points;
    std::vector<double> angles;  ///< By tick, and continuous. Empty for an arc or a marble.
    /// The side outline of what flies, about a point of the path, or of the gun, about its grip.
    std::vector<Vec2> outline;
    std::optional<ThrownFigures> thrown;
    std::optional<MarbleFigures> marble;
    std::optional<GunFigures> gun;
    std::optional<FlightTiming> timing;
};

}  // namespace haft

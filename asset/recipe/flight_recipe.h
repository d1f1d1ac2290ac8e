#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "asset/sprite/sprite_recipe.h"
#include "core/error.h"
#include "geometry/math/math.h"

namespace haft {

enum class FlightKind { kArc, kThrow, kMarble, kArrow, kGun };

/// As recipes and flights.json name it.
[[nodiscard]] constexpr const char* flight_kind_name(FlightKind kind) {
    switch (kind) {
        case FlightKind::kThrow:
            return "throw";
        case FlightKind::kMarble:
            return "marble";
        case FlightKind::kArrow:
            return "arrow";
        case FlightKind::kGun:
            return "gun";
        default:
            return "arc";
    }
}

/// The hand that a sprite draws on one frame of a hold.
struct FlightHand {
    int sprite = kNone;        ///< Into the recipe's sprites.
    int hold = kNone;          ///< Into that sprite's holds.
    std::optional<int> frame;  ///< Absent: the last that holds the item.
    std::optional<SequenceMoment> leaves;
    std::optional<SequenceMoment> lands;
    bool sets_unit = false;     ///< No unit is written, so the sprite's baked scale gives it.
    bool sets_gravity = false;  ///< Nor is gravity.
};

/// The ground on the target's side of `edge`.
struct LedgeRecipe {
    double top = 0;
    std::optional<double> edge;
};

/// Masses are in any one unit. What is absent has a default in metres.
struct MarbleRecipe {
    double mass = 0.1;
    std::optional<double> radius;
    std::optional<double> arm_speed;  ///< Of the empty hand.
    double arm_mass = 1;
    double target_mass = 70;
    double target_bounce = 0.2;
    double bounce = 0.45;
    double skid = 0.5;  ///< The fraction of its speed along the ground that a bounce leaves it.
    double friction = 0.5;
};

/// One flight, in its own units and seconds: x along the facing, y up.
struct FlightRecipe {
    std::string name;
    Where where;
    std::map<std::string, Where> locations;  ///< Of each key that is written.
    FlightKind kind = FlightKind::kArc;
    double metres_per_unit = 1;
    double gravity = 9.81;
    Vec2 from{0};  ///< Unused where there is a `hand`.
    std::optional<FlightHand> hand;
    Vec2 to{0};
    std::optional<double> speed;
    bool high = false;
    std::optional<double> floor;
    std::optional<LedgeRecipe> ledge;
    int item = kNone;            ///< Into the recipe's items.
    std::optional<double> tilt;  ///< Of a thrown item in the hand, in radians.
    std::optional<double> turns;
    MarbleRecipe marble;

    /// An error located at `key`, or at the flight if that key was left out.
    [[nodiscard]] InputError fault(const std::string& key, std::string message) const {
        const auto location = locations.find(key);
        return {location == locations.end() ? where : location->second, std::move(message)};
    }
};

struct FlightsRecipe {
    std::vector<FlightRecipe> flights;  ///< In the order written.
};

}  // namespace haft

#include "asset/generated/flight_text.h"

#include <fmt/core.h>
#include <cmath>

namespace haft {

namespace {

std::string speed_in_words(double speed) {
    return speed < 1000 ? fmt::format("{:.4g}", speed) : fmt::format("{:.0f}", speed);
}

}  // namespace

std::string flight_unit_name(const BakedFlight& flight) {
    return flight.metres_per_unit == 1 ? "m" : "units";
}

std::string flight_summary(const BakedFlight& flight) {
    const Vec2 velocity = flight.launch.velocity;
    const double rise = degrees(std::atan2(velocity.y, std::abs(velocity.x)));
    std::string text = fmt::format(
        "leaves at {} {}/s, {:.1f} degrees {}, and arrives after {:.3f} s, on tick {}",
        speed_in_words(glm::length(velocity)), flight_unit_name(flight), std::abs(rise),
        rise < 0 ? "down" : "up", flight.arrival.seconds, first_tick_from(flight.arrival.seconds));
    if (flight.thrown) {
        text += fmt::format("; it turns {:.2f} times",
                            std::abs(flight.thrown->spin) * flight.arrival.seconds / (2 * kPi));
    }
    if (flight.marble) {
        text += fmt::format("; it rests on tick {}", first_tick_from(flight.marble->rest.seconds));
    }
    if (flight.gun) {
        text += fmt::format("; the gun dips {:.2f} degrees", degrees(flight.gun->dip));
    }
    if (flight.timing) {
        text += fmt::format(R"(; in "{}" it flies from tick {:.4g} to {:.4g})",
                            flight.timing->animation, flight.timing->leaves, flight.timing->lands);
    }
    return text;
}

}  // namespace haft

#include "bake/generate/flight/flight.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <string>

#include "bake/generate/flight/plots.h"
#include "bake/generate/flight/props.h"

namespace haft {
namespace {

using testing::HasSubstr;

// Far above rounding, and far below what an error in a formula would give.
constexpr double kFlightExact = 1e-8;
constexpr double kFlightG = 9.81;

FlightRecipe flight_to(FlightKind kind, const Vec2& to, std::optional<double> speed = {},
                       bool high = false) {
    return {.kind = kind, .to = to, .speed = speed, .high = high};
}

std::string flight_fault(const FlightRecipe& flight, const bake::FlightProps& props) {
    try {
        static_cast<void>(bake::bake_flight(flight, props));
    } catch (const InputError& error) {
        return error.message();
    }
    return "";
}

double number_ending_fault(const std::string& fault) {
    return std::stod(fault.substr(fault.rfind(' ')));
}

Vec2 unit_at_angle(double angle) {
    return {std::cos(angle), std::sin(angle)};
}

/// The textbook's launch angle, for a target at x > 0.
double textbook_angle(const Vec2& way, double speed, bool high) {
    const double square = speed * speed;
    const double root =
        std::sqrt(square * square - kFlightG * (kFlightG * way.x * way.x + 2 * way.y * square));
    return std::atan((square + (high ? root : -root)) / (kFlightG * way.x));
}

Vec2 textbook_point(const FlightState& start, double time) {
    return start.point + start.velocity * time - Vec2(0, kFlightG * time * time / 2);
}

#define EXPECT_SAME_PLACE(one, other) EXPECT_LT(glm::distance(Vec2(one), Vec2(other)), kFlightExact)

TEST(FlightArcs, MatchTheTextbookAboveLevelBelowAndBehind) {
    const Vec2 hand(0.5, 1.5);
    for (const bool high : {false, true}) {
        for (const double side : {1.0, -1.0}) {
            for (const double rise : {3.0, 0.0, -4.0}) {
                const Vec2 to = hand + Vec2(8 * side, rise);
                const BakedFlight baked =
                    bake::bake_flight(flight_to(FlightKind::kArc, to, 13, high), {.hand = hand});
                const double angle = textbook_angle({8, rise}, 13, high);
                const double seconds = 8 / (13 * std::cos(angle));
                const FlightState start{0, hand, 13.0 * unit_at_angle(angle) * Vec2(side, 1)};
                EXPECT_NEAR(baked.arrival.seconds, seconds, kFlightExact);
                EXPECT_SAME_PLACE(baked.launch.velocity, start.velocity);
                EXPECT_SAME_PLACE(baked.arrival.velocity,
                                  start.velocity - Vec2(0, kFlightG * seconds));
                ASSERT_EQ(baked.points.size(), std::ceil(seconds * 60) + 1);
                for (int tick = 0; tick + 1 < std::ssize(baked.points); ++tick) {
                    EXPECT_SAME_PLACE(baked.points[tick], textbook_point(start, tick / 60.0));
                }
                EXPECT_SAME_PLACE(baked.points.back(), to);
            }
        }
    }
}

TEST(FlightArcs, GoStraightUpAndDown) {
    for (const double rise : {4.0, -4.0}) {
        const double root = std::sqrt(100 - 2 * kFlightG * rise);
        const auto seconds = [&](bool high) {
            return bake::bake_flight(flight_to(FlightKind::kArc, {0, rise}, 10, high), {})
                .arrival.seconds;
        };
        EXPECT_NEAR(seconds(false), std::abs(10 - root) / kFlightG, kFlightExact);
        EXPECT_NEAR(seconds(true), (10 + root) / kFlightG, kFlightExact);
    }
}

TEST(FlightArcs, TakeTheLeastSpeedByDefault) {
    const Vec2 level = bake::bake_flight(flight_to(FlightKind::kArc, {6, 0}), {}).launch.velocity;
    // A double root keeps only half of the digits.
    EXPECT_LT(glm::distance(level, Vec2(std::sqrt(kFlightG * 6 / 2))), 1e-6);
    EXPECT_NEAR(bake::bake_flight(flight_to(FlightKind::kArc, {0, -5}), {}).arrival.seconds,
                std::sqrt(10 / kFlightG), 1e-6);
}

TEST(FlightArcs, OutOfReachGiveASpeedThatJustWorks) {
    std::mt19937 random(9);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases on every run.
    std::uniform_real_distribution<double> spread(-9, 9);
    const bake::FlightProps sword{.middle = 0.4, .length = 1};
    for (int trial = 0; trial < 60; ++trial) {
        // Every third target is nearly overhead.
        const Vec2 to(spread(random) / (trial % 3 == 0 ? 12 : 1), 10 + spread(random));
        for (const FlightKind kind : {FlightKind::kArc, FlightKind::kThrow}) {
            FlightRecipe flight = flight_to(kind, to, 0.1, trial % 2 == 0);
            const double needed = number_ending_fault(flight_fault(flight, sword));
            flight.speed = needed;
            const BakedFlight baked = bake::bake_flight(flight, sword);
            EXPECT_NEAR(glm::length(baked.launch.velocity), needed, 1e-6);
            EXPECT_SAME_PLACE(textbook_point(baked.launch, baked.arrival.seconds),
                              baked.arrival.point);
            flight.speed = needed * 0.9989;  // Four figures are within a thousandth.
            EXPECT_THAT(flight_fault(flight, sword), HasSubstr("out of reach"));
        }
    }
    // The square root of 9.81 (3 + 5) is 8.8589.
    EXPECT_THAT(flight_fault(flight_to(FlightKind::kArc, {4, 3}, 8), {}),
                HasSubstr("write \"speed\": 8.859"));
}

TEST(FlightArcs, RefuseWhatCannotBeFlown) {
    EXPECT_THAT(flight_fault(flight_to(FlightKind::kArc, {0, 0}, 5), {}),
                HasSubstr("where the flight starts"));
    EXPECT_THAT(flight_fault(flight_to(FlightKind::kArc, {5, 0}, 1e9, true), {}),
                HasSubstr("the limit is 60 s"));
    EXPECT_THAT(flight_fault(flight_to(FlightKind::kArc, {5, 0}, {}, true), {}),
                HasSubstr("needs a \"speed\""));
    FlightRecipe flight = flight_to(FlightKind::kArc, {6, 3.2}, 20);
    flight.ledge = LedgeRecipe{3, 2};
    EXPECT_THAT(flight_fault(flight, {}), HasSubstr("below the ledge's corner"));
    flight.high = true;
    EXPECT_EQ(flight_fault(flight, {}), "");
}

TEST(ThrownFlights, SettleFromTheHandAndArrivePointFirst) {
    const bake::FlightProps sword{
        .hand = {0.2, 1.6}, .tilt = 1.1, .middle = 0.4, .length = 1, .turns = 2};
    for (const Vec2& to : {Vec2(6, 1.2), Vec2(5, 4), Vec2(-5, 0.2), Vec2(0.2, 6)}) {
        for (const bool high : {false, true}) {
            const BakedFlight baked =
                bake::bake_flight(flight_to(FlightKind::kThrow, to, 12, high), sword);
            const double seconds = baked.arrival.seconds;
            EXPECT_NEAR(glm::length(baked.launch.velocity), 12, kFlightExact);
            EXPECT_SAME_PLACE(baked.points[0], sword.hand + 0.4 * unit_at_angle(1.1));
            EXPECT_EQ(baked.angles[0], 1.1);
            const FlightState start{0, sword.hand, baked.launch.velocity};
            const double spin = (baked.angles.back() - 1.1) / seconds;
            for (int tick = 0; tick + 1 < std::ssize(baked.points); ++tick) {
                const double fraction = std::min(tick / 6.0, 1.0);
                EXPECT_NEAR(glm::distance(baked.points[tick], textbook_point(start, tick / 60.0)),
                            0.4 * (1 - fraction * fraction * (3 - 2 * fraction)), kFlightExact);
                EXPECT_NEAR(baked.angles[tick], 1.1 + spin * tick / 60, kFlightExact);
            }
            const Vec2 along = unit_at_angle(baked.angles.back());
            EXPECT_SAME_PLACE(along, glm::normalize(start.velocity - Vec2(0, kFlightG * seconds)));
            EXPECT_SAME_PLACE(baked.points.back() + 0.6 * along, to);
            EXPECT_NEAR(spin * seconds / (2 * kPi), to.x < 0 ? 2 : -2, 0.5);
        }
    }
}

TEST(ThrownFlights, SettleSoonerWhereTheyArriveSooner) {
    const bake::FlightProps sword{.tilt = 1, .middle = 0.4, .length = 1};
    const BakedFlight baked = bake::bake_flight(flight_to(FlightKind::kThrow, {2, 0}, 40), sword);
    ASSERT_LT(baked.points.size(), 6);
    EXPECT_SAME_PLACE(baked.points.back() + 0.6 * unit_at_angle(baked.angles.back()), Vec2(2, 0));
    EXPECT_THAT(flight_fault(flight_to(FlightKind::kThrow, {0.5, 0}, 40), sword),
                HasSubstr("move it farther off"));
}

FlightRecipe marble_flight_to(const Vec2& to) {
    FlightRecipe flight = flight_to(FlightKind::kMarble, to);
    flight.marble = {.mass = 3, .radius = 0.1, .arm_speed = 20, .target_mass = 40};
    return flight;
}

TEST(MarbleFlights, TakeOneArmsWorkAndKeepMomentum) {
    FlightRecipe flight = marble_flight_to({4, 2});
    const BakedFlight baked = bake::bake_flight(flight, {.hand = {0, 1}});
    EXPECT_NEAR(glm::length(baked.launch.velocity), 10, kFlightExact);  // 1 * 20^2 = (1 + 3) v^2
    const MarbleFigures marble = baked.marble.value();
    const double before = 10 * std::cos(textbook_angle({4, 1}, 10, false));
    EXPECT_NEAR(3 * marble.rebound.x + 40 * marble.target_speed, 3 * before, kFlightExact);
    EXPECT_NEAR(marble.target_speed - marble.rebound.x, 0.2 * before, kFlightExact);
    EXPECT_NEAR(marble.target_slide, marble.target_speed * marble.target_speed / kFlightG,
                kFlightExact);
    EXPECT_GT(baked.arrival.velocity.y, 0);
    EXPECT_EQ(marble.rebound.y, 0);

    flight.marble.mass = 50;
    flight.marble.arm_speed = number_ending_fault(flight_fault(flight, {.hand = {0, 1}}));
    EXPECT_EQ(flight_fault(flight, {.hand = {0, 1}}), "");
}

TEST(MarbleFlights, BounceInAGeometricSeriesAndRollToRest) {
    const BakedFlight baked = bake::bake_flight(marble_flight_to({4, 2}), {.hand = {0, 1}});
    const MarbleFigures marble = baked.marble.value();
    // It drops 1.9 from the strike. Hop n takes 2 fall 0.45^n, and the sixth is under a tick.
    const double fall = std::sqrt(2 * 1.9 / kFlightG);
    const auto series = [](double ratio) { return ratio * (1 - std::pow(ratio, 5)) / (1 - ratio); };
    ASSERT_EQ(marble.bounces.size(), 6);
    const double rolling = marble.rebound.x / 64;
    const double hops = marble.rebound.x * fall * (1 + 2 * series(0.45 * 0.5));
    const Vec2 rest(4 + hops + rolling * std::abs(rolling) / kFlightG, 0.1);
    EXPECT_NEAR(marble.rest.seconds - baked.arrival.seconds,
                fall * (1 + 2 * series(0.45)) + std::abs(rolling) / (0.5 * kFlightG), kFlightExact);
    EXPECT_SAME_PLACE(marble.rest.point, rest);
    EXPECT_SAME_PLACE(baked.points.back(), rest);
    const int tick = static_cast<int>(marble.bounces[0].seconds * 60) + 5;
    EXPECT_SAME_PLACE(baked.points[tick],
                      textbook_point(marble.bounces[0], tick / 60.0 - marble.bounces[0].seconds));
}

TEST(MarbleFlights, RestOnAWideLedgeAndFallOffANarrowOne) {
    FlightRecipe flight = marble_flight_to({5, 1.7});
    flight.ledge = LedgeRecipe{1, 3};
    EXPECT_NEAR(bake::bake_flight(flight, {.hand = {0, 1.5}}).points.back().y, 1.1, kFlightExact);
    flight.ledge->edge = 4.8;
    EXPECT_NEAR(bake::bake_flight(flight, {.hand = {0, 1.5}}).points.back().y, 0.1, kFlightExact);
}

TEST(MarbleFlights, AlwaysRestAndNeverEnterTheGround) {
    std::mt19937 random(4);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases on every run.
    std::uniform_real_distribution<double> fraction(0, 1);
    for (int trial = 0; trial < 300; ++trial) {
        const double side = trial % 2 == 0 ? 1 : -1;
        const double top = 4 * fraction(random) - 2;
        const double edge = 3 + 1.8 * fraction(random);
        FlightRecipe flight = marble_flight_to({5 * side, std::max(top, 0.0) + 0.5});
        flight.high = true;
        flight.ledge = LedgeRecipe{top, edge * side};
        flight.marble.target_bounce = fraction(random);
        flight.marble.bounce = trial % 5 == 0 ? 0 : 0.9 * fraction(random);
        flight.marble.skid = fraction(random);
        const BakedFlight baked = bake::bake_flight(flight, {.hand = {0, 1.5}});
        for (const Vec2& point : baked.points) {
            const Vec2 seen(point.x * side, point.y);
            const double to_floor = glm::distance(seen, glm::min(seen, Vec2(edge, 0)));
            const double to_ledge =
                glm::distance(seen, Vec2(std::max(seen.x, edge), std::min(seen.y, top)));
            ASSERT_GT(std::min(to_floor, to_ledge), 0.1 - kFlightExact) << trial;
        }
        const double level = baked.points.back().y - 0.1;
        EXPECT_LT(std::min(std::abs(level), std::abs(level - top)), kFlightExact) << trial;
    }
}

TEST(MarbleFlights, RefuseATargetUnderTheFloorAndEndlessRolling) {
    EXPECT_THAT(flight_fault(marble_flight_to({4, -1}), {.hand = {0, 1}}), HasSubstr("\"ledge\""));
    FlightRecipe flight = marble_flight_to({4, 1});
    flight.marble.skid = 1;
    flight.marble.friction = 1e-9;
    EXPECT_THAT(flight_fault(flight, {.hand = {0, 1}}), HasSubstr("still moving after 60 s"));
}

TEST(ArrowFlights, LeaveAtTheBowsSpeedAndPointAlongThePath) {
    const BakedFlight baked =
        bake::bake_flight(flight_to(FlightKind::kArrow, {12, 2}), {.bow_speed = 15});
    const Vec2 launch = 15.0 * unit_at_angle(textbook_angle({12, 2}, 15, false));
    for (int tick = 0; tick < std::ssize(baked.angles); ++tick) {
        const double time = std::min(tick / 60.0, 12 / launch.x);
        EXPECT_NEAR(std::tan(baked.angles[tick]), (launch.y - kFlightG * time) / launch.x,
                    kFlightExact);
    }
    EXPECT_THAT(
        flight_fault(flight_to(FlightKind::kArrow, {90, 0}), {.item = "yew", .bow_speed = 15}),
        HasSubstr("needs 29.72; raise the \"draw_force\" of \"yew\""));
}

TEST(ArrowFlights, TurnSmoothlyOnTheWayBehind) {
    const BakedFlight baked = bake::bake_flight(flight_to(FlightKind::kArrow, {-12, 0}, 15), {});
    const double angle = textbook_angle({12, 0}, 15, false);
    EXPECT_NEAR(baked.angles.front(), kPi - angle, kFlightExact);
    EXPECT_NEAR(baked.angles.back(), kPi + angle, kFlightExact);
}

TEST(GunFlights, DipSoThatTheBorePassesThroughTheTarget) {
    const bake::FlightProps rifle{.hand = {0, 1}, .muzzle = Vec2(1, 0.3)};
    for (const Vec2& way : {Vec2(5, 0), Vec2(4, 3), Vec2(3, -4), Vec2(-4, 3), Vec2(0, 5)}) {
        const Vec2 to = rifle.hand + way;
        const BakedFlight baked = bake::bake_flight(flight_to(FlightKind::kGun, to, 50), rifle);
        const GunFigures gun = baked.gun.value();
        const Vec2 bore = unit_at_angle(gun.angle);
        const Vec2 top = Vec2(-bore.y, bore.x) * (way.x < 0 ? -1.0 : 1.0);
        const Vec2 muzzle = rifle.hand + bore + 0.3 * top;
        const double range = std::sqrt(25 - 0.09) - 1;
        EXPECT_NEAR(std::sin(gun.dip), 0.3 / 5, kFlightExact);
        EXPECT_EQ(gun.turned, way.x < 0);
        EXPECT_SAME_PLACE(muzzle + range * bore, to);
        EXPECT_NEAR(baked.arrival.seconds, range / 50, kFlightExact);
        EXPECT_SAME_PLACE(baked.points[3], muzzle + bore * (50.0 * 3 / 60));
    }
    EXPECT_THAT(flight_fault(flight_to(FlightKind::kGun, {1, 1}), rifle),
                HasSubstr("the muzzle is"));
    EXPECT_THAT(flight_fault(flight_to(FlightKind::kGun, {9, 1}), {}), HasSubstr("has no muzzle"));
}

TEST(GunFlights, LeaveAlongTheBarrelOfAGunThatPointsAlongY) {
    const BakedItem pistol{.mesh = box_mesh({-0.1, 0, 0}, {0.06, 0.2, 0.02}),
                           .points = {{"muzzle", {0.05, 0.2, 0}}}};
    FlightRecipe flight = flight_to(FlightKind::kGun, {5, 1}, 50);
    flight.from = {0, 1};
    const bake::FlightProps props = bake::flight_props(flight, &pistol, nullptr);
    EXPECT_NEAR(props.length, 0.2, kFlightExact);
    const BakedFlight baked = bake::bake_flight(flight, props);
    // The bore is 0.05 above the grip, and the muzzle 0.2 along it.
    EXPECT_NEAR(std::sin(baked.gun.value().dip), 0.05 / 5, kFlightExact);
    EXPECT_NEAR(baked.arrival.seconds, (std::sqrt(25 - 0.0025) - 0.2) / 50, kFlightExact);
}

TEST(FlightPlots, ShowTheGroundThePathAndTheItemWithItsPointOnTheTarget) {
    const bake::FlightProps sword{
        .hand = {0, 1}, .middle = 0.5, .length = 1, .outline = {{0, 0}, {1, 0}}};
    const BakedFlight baked = bake::bake_flight(flight_to(FlightKind::kThrow, {6, 1}, 10), sword);
    const Plot plot = bake::flight_plots(baked).at(0);
    EXPECT_EQ(plot.lines[0].style, PlotStyle::kGround);
    EXPECT_EQ(plot.lines[1].points, baked.points);
    EXPECT_GT(plot.lines.size(), 8);
    EXPECT_SAME_PLACE(plot.lines[2].points[0], sword.hand);
    EXPECT_SAME_PLACE(plot.lines[plot.lines.size() - 2].points[1], Vec2(6, 1));
    EXPECT_EQ(plot.marks.at(0).point, Vec2(6, 1));
}

}  // namespace
}  // namespace haft

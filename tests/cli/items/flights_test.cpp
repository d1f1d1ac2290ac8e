#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/image/png.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using testing::HasSubstr;

// The mesh is stored as floats, and the table has seven places.
constexpr double kFlightTableError = 1e-5;

// After `size`, the rod runs from -0.2 to 1.8 m.
constexpr const char* kFlightRodItem = R"(
  "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
  "items": {"rod": {"source": "rod.glb", "size": 2, "grip": [], "points": {"muzzle": [0.9, 0.05, 0]},
                    "paint": [{"name": "shaft", "tone": "dark"}]}},)";

constexpr const char* kFlightImpSprite = R"(
  "sprites": {"imp": {
    "sheet": "imp.png", "grid": [8, 8], "item_scale": 10, "grips": {"0": [2, 4, 0], "1": [1, 1, 0]},
    "animations": {"hurl": {"frames": [0, 1]}},
    "holds": {"hurl": {"item": "rod", "tilt": {"0": 90, "1": 30}, "thrown": {"turns": 3}}}}},)";

class FlightRuns : public testing::Test {
protected:
    FlightRuns() {
        Model rod{.nodes = {{"rod"}}};
        rod.primitives = {{.node = 0, .mesh = box_mesh({-0.1, -0.01, -0.01}, {0.9, 0.01, 0.01})}};
        write_file(dir / "rod.glb", formats::model_glb(rod));
        write_file(dir / "imp.png", formats::encode_png(blank_image(16, 8, {40, 90, 200})));
    }

    Outcome run(const std::string& command, const std::string& flights,
                const std::string& others = "") const {
        write_file(dir / "haft.json", "{" + others + "\n\"flights\": {" + flights + "}}");
        return run_haft({command}, dir.path());
    }

    [[nodiscard]] nlohmann::json baked(const std::string& flights,
                                       const std::string& others = "") const {
        const Outcome outcome = run("bake", flights, others);
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
        const std::string table = read_file(dir / "out/flights.json");
        EXPECT_EQ(schema_faults("flights", table), "");
        EXPECT_EQ(schema_faults("recipe", read_file(dir / "haft.json")), "");
        return nlohmann::json::parse(table)["flights"];
    }

    void expect_fault(const std::string& flight, const std::string& says) const {
        const Outcome outcome = run("bake", "\"f\": {" + flight + "}", kFlightRodItem);
        EXPECT_EQ(outcome.exit_code, 2) << flight;
        EXPECT_THAT(outcome.err, HasSubstr(says));
    }

    TempDir dir;
};

TEST_F(FlightRuns, ARecipeOfOnlyFlightsBakesAndBuildsButPassesNoCheck) {
    const std::string flights = R"("lob": {"from": [0, 1], "to": [6, 1]},
        "toss": {"kind": "marble", "from": [0, 1], "to": [4, 1.5], "ledge": 0.5})";
    const nlohmann::json table = baked(flights);
    EXPECT_NEAR(table["lob"]["speed"], std::sqrt(9.81 * 6), kFlightTableError);
    EXPECT_NEAR(table["toss"]["speed"], 14 / std::sqrt(1.1), kFlightTableError);
    EXPECT_EQ(table["toss"]["points"].size(), table["toss"]["rest"]["tick"].get<int>() + 1);
    const Outcome built = run("build", flights);
    EXPECT_EQ(built.exit_code, 0) << built.err;
    EXPECT_EQ(built.err, "");
    EXPECT_THAT(built.out, HasSubstr("2 flights"));
    const Outcome checked = run("check", flights);
    EXPECT_EQ(checked.exit_code, 2);
    EXPECT_THAT(checked.err, HasSubstr("there is no pairing to check"));
    EXPECT_THAT(checked.err, HasSubstr("haft simulate"));
}

TEST_F(FlightRuns, UnitScalesItemsAndDefaults) {
    const nlohmann::json table = baked(R"("unit": 0.05,
        "own": {"from": [0, 0], "to": [42, 0], "gravity": 420},
        "cut": {"kind": "throw", "item": "rod", "from": [0, 30], "to": [120, 20]},
        "shot": {"kind": "gun", "item": "rod", "unit": "m", "from": [0, 1], "to": [10, 1]})",
                                       kFlightRodItem);
    EXPECT_NEAR(table["own"]["speed"], std::sqrt(420 * 42), kFlightTableError);
    EXPECT_NEAR(table["cut"]["gravity"], 196.2, kFlightTableError);
    EXPECT_NEAR(table["cut"]["middle"], 16, kFlightTableError);
    EXPECT_NEAR(table["cut"]["length"], 36, kFlightTableError);
    EXPECT_NEAR(table["shot"]["dip"], std::asin(0.1 / 10), kFlightTableError);
}

TEST_F(FlightRuns, AThrowLeavesASpritesHandInItsUnits) {
    const std::string others = std::string(kFlightRodItem) + kFlightImpSprite;
    const std::string start = R"({"kind": "throw", "to": [60, 9], "from": {"sprite": "imp",
                                  "animation": "hurl")";
    const nlohmann::json table =
        baked("\"last\": " + start + "}}, \"first\": " + start + ", \"frame\": 0}}", others);
    const nlohmann::json& last = table["last"];
    EXPECT_EQ(last["unit"], 0.1);
    EXPECT_NEAR(last["angles"][0], kPi / 6, kFlightTableError);
    EXPECT_NEAR(last["angles"].back().get<double>() - kPi / 6, -6 * kPi, kPi);
    EXPECT_NEAR(table["first"]["angles"][0], kPi / 2, kFlightTableError);
    // Its middle is 8 units out at 30 degrees. The hand is a pixel, 0.75 across, farther forward on
    // the second frame, and the facing is seen at 45 degrees.
    const nlohmann::json& hand = last["launch"]["point"];
    EXPECT_NEAR(last["points"][0][1].get<double>() - hand[1].get<double>(), 4, kFlightTableError);
    EXPECT_NEAR(hand[0].get<double>() - table["first"]["launch"]["point"][0].get<double>(),
                0.75 * std::sqrt(2), kFlightTableError);
    EXPECT_THAT(run("bake", "\"f\": " + start + ", \"frame\": 7}}", others).err,
                HasSubstr("no hand on frame 7; use one of 0, 1"));
}

TEST_F(FlightRuns, AGunAlongYIsHeldAndFiredAsTheSameGunAlongXIs) {
    const auto baked_with = [&](const std::string& keys) {
        const nlohmann::json flights =
            baked(R"("shot": {"kind": "gun", "item": "rod", "from": [0, 1], "to": [9, 1]})",
                  R"("license": {"spdx": "CC0-1.0", "author": "haft contributors"},
               "items": {"rod": {"source": "rod.glb", "grip": [], )" +
                      keys + "}}," + kFlightImpSprite);
        const std::string table = read_file(dir / "out/held-items.json");
        EXPECT_EQ(schema_faults("held-items", table), "");
        return std::pair(flights, nlohmann::json::parse(table)["sprites"]["imp"]["holds"]["hurl"]);
    };
    auto [level_flights, level] = baked_with(R"("points": {"muzzle": [0.9, 0.05, 0]})");
    const auto [turned_flights, turned] =
        baked_with(R"("points": {"muzzle": [0.05, 0.9, 0]}, "frame": {"x": "+y", "y": "+x"})");
    EXPECT_EQ(turned_flights, level_flights);
    level["alongY"] = true;
    EXPECT_EQ(turned, level);
}

TEST_F(FlightRuns, AnArrowLeavesAtItsBowsSpeed) {
    const nlohmann::json table =
        baked(R"("shot": {"kind": "arrow", "item": "bow", "from": [0, 1], "to": [10, 1]})",
              R"("license": {"spdx": "CC0-1.0", "author": "haft contributors"},
                 "items": {"bow": {"unit": 0.05, "generate": {"kind": "bow"}}},)");
    // The default bow is published at 294 units a second, and is held to 3% of that.
    EXPECT_NEAR(table["shot"]["speed"], 294 * 0.05, 294 * 0.05 * 0.03);
}

TEST_F(FlightRuns, CheckReportsEachFaultAtItsKey) {
    const std::string ends = R"("from": [0, 0], "to": [4, 3])";
    expect_fault(ends + R"(, "speed": 8)",
                 "flights.f.speed: the target is out of reach at a speed of 8, and needs 8.859");
    expect_fault(R"("from": [0, 0, 0], "to": [4, 3])", "flights.f.from: must be a list of 2");
    expect_fault(R"("from": [0, 0])", "\"to\" is missing");
    expect_fault(ends + R"(, "kind": "rocket")", "flights.f.kind");
    expect_fault(ends + R"(, "mass": 2)", R"(kind "arc" has no "mass")");
    expect_fault(ends + R"(, "gravity": 0)", "flights.f.gravity: must be above 0");
    expect_fault(ends + R"(, "kind": "marble", "bounce": 1)", "from 0 to 0.95");
    expect_fault(ends + R"(, "kind": "throw")", "\"item\" is missing");
    expect_fault(ends + R"(, "kind": "throw", "item": "rods")", "did you mean \"rod\"");
    expect_fault(ends + R"(, "kind": "arrow", "item": "rod")", "not a generated bow");
    expect_fault(R"("kind": "gun", "item": "rod", "from": [0, 0], "to": [1, 0])",
                 "flights.f.to: the target is 1 from the hand, and the muzzle is 1.803");
}

}  // namespace
}  // namespace haft::test

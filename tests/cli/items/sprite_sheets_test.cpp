#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/image/png.h"
#include "tests/support/schema.h"
#include "tests/support/stick_sprite.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

// Meshes are stored as floats, and tables have seven places.
constexpr double kSheetTableError = 1e-4;

/// Frames 0 to 3 stand, with a little sway. In 4 to 7 the front arm rises from -50 to 10 degrees.
class SheetRuns : public testing::Test {
protected:
    SheetRuns() {
        Model rod{.nodes = {{"rod"}}};
        rod.primitives = {{.node = 0, .mesh = box_mesh({-0.1, -0.01, -0.01}, {0.9, 0.01, 0.01})}};
        write_file(dir / "rod.glb", formats::model_glb(rod));
        for (const double sway : {0, 5, 0, -5}) {
            frames.push_back(stick_figure(-120 + sway, -60));
        }
        for (const double arm : {-50, -30, -10, 10}) {
            frames.push_back(stick_figure(-120, arm));
        }
        write_sheet(StickSheet{4}.of(frames));
    }

    void write_sheet(const Tile& sheet) const {
        write_file(dir / "imp.png", formats::encode_rgba_png(sheet.pixels, sheet.width));
    }

    void write_recipe(const json& changes, const json& flights = nullptr) const {
        json recipe = json::parse(R"({
          "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
          "items": {"rod": {"source": "rod.glb", "grip": [], "points": {"muzzle": [0.9, 0, 0]}}},
          "sprites": {"imp": {
            "sheet": "imp.png", "grid": [40, 40], "view": "side", "faces": "right",
            "hand_colors": "#f6c8a0", "item_scale": 5, "grips": {"4": [31, 25]},
            "animations": {"idle": {"from": 0, "to": 3, "loop": true},
                           "jab": {"from": 4, "to": 7, "events": {"go": 7, "hit": 20}}},
            "holds": {"idle": "rod", "jab": "rod"}}}})");
        recipe["sprites"]["imp"].merge_patch(changes);
        if (changes.contains("holds") && changes["holds"].dump().find("bow") != std::string::npos) {
            recipe["items"]["bow"] =
                R"({"generate": {"kind": "bow", "brace_height": 0.2, "draw_length": 0.7}})"_json;
        }
        if (!flights.is_null()) {
            recipe["flights"] = flights;
        }
        write_file(dir / "haft.json", recipe.dump());
    }

    Outcome expect_exit(int code, const std::vector<std::string>& arguments) const {
        Outcome outcome = run_haft(arguments, dir.path());
        EXPECT_EQ(outcome.exit_code, code) << outcome.out << outcome.err;
        return outcome;
    }

    [[nodiscard]] json written(const std::string& schema, const std::string& file) const {
        const std::string text = read_file(dir / file);
        EXPECT_EQ(schema_faults(schema, text), "");
        return json::parse(text);
    }

    /// The sprite's table.
    [[nodiscard]] json baked(const json& changes, const json& flights = nullptr) const {
        write_recipe(changes, flights);
        EXPECT_EQ(schema_faults("recipe", read_file(dir / "haft.json")), "");
        expect_exit(0, {"bake"});
        return written("held-items", "out/held-items.json")["sprites"]["imp"];
    }

    static Vec2 hand_of(const json& sprite, int frame) {
        const json& hand = sprite["hands"][std::to_string(frame)];
        return {hand[0].get<double>(), hand[1].get<double>()};
    }

    TempDir dir;
    std::vector<Tile> frames;
};

TEST_F(SheetRuns, OneWrittenGripSettlesItsNeighbours) {
    const json front = baked(R"({"grips": {"4": null, "2": [30, 27, 33]}})"_json);
    const json rear = baked(R"({"grips": {"4": null, "2": [10, 27]}})"_json);
    for (int frame = 0; frame < 4; ++frame) {
        EXPECT_THAT(front["hands"][std::to_string(frame)], ElementsAre(30, 27, 33));
        EXPECT_LE(glm::distance(hand_of(rear, frame), stick_hand(16, -120)), 2.5);
    }
    const json jab = baked(json::object());
    for (int step = 0; step < 4; ++step) {
        EXPECT_EQ(hand_of(jab, 4 + step), stick_hand(24, -50 + 20 * step));
    }
}

TEST_F(SheetRuns, AHandThatJumpsWhileTheBodyStandsStillFails) {
    write_recipe(R"({"grips": {"0": [30, 27, 0], "2": [10, 27, 0]}})"_json);
    const Outcome outcome = expect_exit(1, {"check"});
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("though neither hand moves"));
    const json report = written("clip-report", "out/clip-report.json");
    EXPECT_EQ(report["sprites"][0]["findings"][0]["rule"], "hand_jump");
    // A hand that really moves as far breaks no rule.
    write_recipe(R"({"animations": {"jab": {"from": null, "to": null, "frames": [4, 7]}}})"_json);
    expect_exit(0, {"check"});
}

TEST_F(SheetRuns, AnItemTooSmallToSeeFailsUnlessItsScaleIsLeftOut) {
    write_recipe({{"item_scale", 1}});
    const Outcome outcome = expect_exit(1, {"check"});
    // The figure is 35 pixels tall, and a person 1.75 m.
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(R"(write "item_scale": 20)"));
    const json sprite =
        baked({{"item_scale", nullptr}},
              R"({"f": {"from": {"sprite": "imp", "animation": "jab"}, "to": [90, 9]}})"_json);
    EXPECT_EQ(sprite["heldItemScale"], 20);
    EXPECT_NEAR(written("flights", "out/flights.json")["flights"]["f"]["gravity"], 9.81 * 20,
                kSheetTableError);
    // The hand is 11.5 pixels above the soles, and the rod 18 long: at -60 degrees it would be
    // buried.
    EXPECT_GT(18 * std::sin(sprite["holds"]["idle"]["tilt"][0].get<double>()), -11.5);
}

TEST_F(SheetRuns, ASideViewBakesTheAngleThatIsDrawn) {
    json changes = R"({"grips": {"7": [35, 15, 6]}})"_json;
    EXPECT_NEAR(degrees(baked(changes)["holds"]["jab"]["tilt"][3].get<double>()), 6,
                kSheetTableError);
    changes["holds"]["jab"] = {{"item", "rod"}, {"over", {{"7", "all"}}}};
    const json fists = baked(changes)["holds"]["jab"]["fist"]["front"];
    EXPECT_GT(fists[2], 0);
    EXPECT_EQ(fists[3], 0);
    changes["holds"]["jab"] = {{"item", "rod"}, {"wrist", 80}};
    EXPECT_NEAR(degrees(baked(changes)["holds"]["jab"]["tilt"][3].get<double>()), 86,
                kSheetTableError);
}

TEST_F(SheetRuns, ATopViewLaysTheItemLevel) {
    write_sheet(StickSheet{4}.of(std::vector(8, stick_figure_from_above())));
    const json sprite = baked(R"({"view": "top", "faces": "up", "grips": null})"_json);
    EXPECT_EQ(hand_of(sprite, 0), Vec2(29, 12));
    EXPECT_NEAR(sprite["hands"]["0"][2], 0, 8);
    // From the cell's middle, the hand is 7.5 ahead and 9.5 to the right. The rod adds 4.5.
    const json reach = baked(
        R"({"view": "top", "faces": "up", "grips": {"4": [29, 12, 0]}})"_json)["holds"]["jab"]
                                                                              ["reach"]["max"];
    EXPECT_NEAR(reach[0], 12, kSheetTableError);
    EXPECT_EQ(reach[1], 0);
    EXPECT_NEAR(reach[2], 9.5, kSheetTableError);
}

TEST_F(SheetRuns, FramesGoByNameAndGlob) {
    json atlas{{"meta", {{"image", "imp.png"}}}};
    int cell = 0;
    for (const std::string name : {"jab_10", "jab_9", "jab_1", "idle_1"}) {
        atlas["frames"].push_back(
            {{"filename", name + ".png"},
             {"frame", {{"x", 40 * cell++}, {"y", 40}, {"w", 40}, {"h", 40}}}});
    }
    write_file(dir / "imp.json", atlas.dump());
    json changes =
        R"({"sheet": null, "grid": null, "grips": null, "data": "imp.json", "standing": "jab_9",
        "animations": {"idle": ["idle_1", 0], "jab": "jab_*"},
        "holds": {"jab": {"item": "rod", "tilt": {"jab_1*": 90, "0": 0, "all": 180}}}})"_json;
    const json holds = baked(changes)["holds"];
    EXPECT_THAT(holds["idle"]["frames"]["front"], ElementsAre(3, 0));
    EXPECT_THAT(holds["jab"]["frames"]["front"], ElementsAre(2, 1, 0));
    EXPECT_THAT(holds["jab"]["tilt"], ElementsAre(1.5707963, 3.1415927, 0));
    EXPECT_EQ(written("bodies", "out/imp.bodies.json")["standing"], 1);
    changes["animations"]["jab"] = "jap_1.png";
    write_recipe(changes);
    EXPECT_THAT(expect_exit(2, {"bake"}).err, HasSubstr(R"(did you mean "jab_1.png")"));

    // The picture leads to its JSON, whose names give the animations.
    expect_exit(0, {"init", "game", "--from", "imp.png", "rod.glb"});
    EXPECT_THAT(read_file(dir / "game/haft.json"), HasSubstr(R"("jab": { "frames": "jab_*" })"));
}

TEST_F(SheetRuns, TheStandingFrameIsTheFirstOfAnIdle) {
    std::ignore = baked(R"({"animations": {"attack": [6], "idle": {"from": 2}}})"_json);
    EXPECT_EQ(written("bodies", "out/imp.bodies.json")["standing"], 2);
}

TEST_F(SheetRuns, FlightsLeaveAndLandOnEvents) {
    json flights = R"({"gravity": 400,
        "plain": {"to": [60, 10]}, "leaves": {"leaves": "go", "to": [60, 10]},
        "shot": {"kind": "gun", "lands": "hit", "speed": 600, "to": [90, 20]},
        "both": {"leaves": 2, "lands": "hit", "to": [60, 10]},
        "lob": {"leaves": 0, "lands": 24, "to": [20, 10]},
        "hurl": {"kind": "throw", "leaves": 2, "lands": 20, "to": [60, 10]}})"_json;
    for (json& flight : flights) {
        if (flight.is_object()) {
            flight["from"] = {{"sprite", "imp"}, {"animation", "jab"}};
        }
    }
    std::ignore = baked(json::object(), flights);
    const json table = written("flights", "out/flights.json")["flights"];
    EXPECT_EQ(table["plain"]["timing"]["leaves"], 24);
    // Tick 7 shows frame 5, whose hand is at pixel (34, 23) of a cell that stands on (20, 40).
    EXPECT_EQ(table["leaves"]["timing"]["frame"], 5);
    EXPECT_THAT(table["leaves"]["launch"]["point"], ElementsAre(14.5, 16.5));
    const json& shot = table["shot"];
    const double ticks = 60 *
                         std::hypot(90 - shot["launch"]["point"][0].get<double>(),
                                    20 - shot["launch"]["point"][1].get<double>()) /
                         600;
    EXPECT_NEAR(shot["timing"]["leaves"], 20 - ticks, kSheetTableError);
    EXPECT_EQ(shot["timing"]["frame"], 4 + static_cast<int>((20 - ticks) / 6));
    EXPECT_NEAR(table["both"]["arrival"]["seconds"], 0.3, kSheetTableError);
    EXPECT_NEAR(table["hurl"]["arrival"]["seconds"], 0.3, kSheetTableError);
    EXPECT_NEAR(table["lob"]["arrival"]["seconds"], 0.4, kSheetTableError);
    EXPECT_EQ(table["lob"]["arc"], "high");
    flights["shot"]["speed"] = 60;
    write_recipe(json::object(), flights);
    EXPECT_THAT(expect_exit(2, {"bake"}).err, HasSubstr(R"(would leave before "jab" starts)"));
}

TEST_F(SheetRuns, ABowHasADrawForEachFrameAndItsArrowALayer) {
    // On frame 6 the other hand is 9 pixels behind the grip: 0.45 m, halfway from 0.2 to 0.7.
    const json hold = baked(R"({"item_scale": 20, "rests": {"6": [26, 19]},
        "holds": {"jab": {"item": "bow", "two": true, "draw": {"5": 0.25}}}})"_json)["holds"]
                                                                                    ["jab"];
    EXPECT_THAT(hold["draw"], ElementsAre(0, 0.25, 0.5, 0));
    EXPECT_EQ(hold["tilt"][2], 0);
    EXPECT_THAT(hold["arrow"]["front"], testing::Each(0));
    EXPECT_EQ(hold["arrow"]["back"], hold["over"]["back"]);
    expect_exit(0, {"check", "--pictures"});
}

TEST_F(SheetRuns, APokeAndItsRecoilAreStaged) {
    const json holds = baked(R"({"item_scale": 20, "animations": {"recoil": [6, 7, 4]},
        "holds": {"jab": {"item": "rod", "tilt": 0, "slide": -0.2, "stage": {"on": "hit", "radius": 4, "height": 20}},
                  "recoil": {"item": "rod", "stage": {"recoil_of": "jab"}}}})"_json)["holds"];
    // Tick 20 shows frame 7, whose hand is 15.5 ahead and 24.5 up. The tip is 0.7 * 20 further.
    const json& stage = holds["jab"]["stage"];
    EXPECT_EQ(stage["step"], 3);
    EXPECT_NEAR(stage["target"][0], 15.5 + 14 + 4, kSheetTableError);
    EXPECT_NEAR(stage["target"][1], 4.5, kSheetTableError);
    // Frame 6's hand is 4 lower, so the rod rises to the same spot, and keeps that tilt.
    const json& recoil = holds["recoil"];
    EXPECT_EQ(recoil["stage"]["target"], stage["target"]);
    EXPECT_NEAR(recoil["slide"][0], std::hypot(14, 4) - 18, kSheetTableError);
    EXPECT_NEAR(recoil["tilt"][2], std::atan2(4, 14), kSheetTableError);
    EXPECT_LT(recoil["slide"][1], recoil["slide"][0]);
}

TEST_F(SheetRuns, InitGuessesASheetAndSaysSo) {
    write_sheet(StickSheet{4, 2, 1, {255, 0, 255, 255}}.of(frames));
    expect_exit(0, {"init", "game", "--from", "imp.png", "rod.glb"});
    const std::string text = read_file(dir / "game/haft.json");
    for (const char* key : {"grid", "background", "view", "faces", "hand_colors", "item_scale"}) {
        EXPECT_THAT(text, testing::ContainsRegex(std::string("// guess: [^\n]*\n *\"") + key));
    }
    const json sprite = json::parse(text, nullptr, true, true)["sprites"]["imp"];
    EXPECT_EQ(sprite["grid"],
              R"({"width": 40, "height": 40, "margin": [2, 2], "spacing": [1, 1]})"_json);
    EXPECT_EQ(sprite["hand_colors"], json::array({"#f6c8a0"}));
    EXPECT_EQ(sprite["view"], "side");
    EXPECT_EQ(sprite["faces"], "right");
    EXPECT_THAT(expect_exit(0, {"check", "game"}).out, HasSubstr("2 holds passed"));
}

TEST_F(SheetRuns, InitArmsTheHandThatSwingsWithItemsSizedForAPerson) {
    Model rod{.nodes = {{"rod"}}};
    rod.primitives = {{.node = 0, .mesh = box_mesh({-1, -0.1, -0.1}, {9, 0.1, 0.1})}};
    write_file(dir / "long.glb", formats::model_glb(rod));
    expect_exit(0, {"init", "game", "--mythril", "--from", "imp.png", "long.glb"});
    const json recipe = json::parse(read_file(dir / "game/haft.json"), nullptr, true, true);
    EXPECT_TRUE(recipe.at("defaults").contains("finish"));
    EXPECT_LT(10 * recipe.at("items").at("long").value("size", 1.0), 3);
    EXPECT_GT(recipe.at("sprites").at("imp").at("grips").front().at(0), kStickSide / 2);
    expect_exit(0, {"check", "game"});
}

TEST_F(SheetRuns, InitArmsTheCavemanFromRealGunsAndLeavesOutHisFall) {
    SKIP_WITHOUT_TEST_DATA();
    const std::filesystem::path data = test_data().value_or("") / "data";
    expect_exit(0, {"init", "game", "--from", data / "sprites/caveman/caverman.png",
                    data / "squire/Pistol.fbx", data / "props/lowpoly-obj/weapon5/model.obj"});
    const json recipe = json::parse(read_file(dir / "game/haft.json"), nullptr, true, true);
    EXPECT_FALSE(recipe.contains("bodies"));
    EXPECT_EQ(recipe.at("items").at("Pistol").at("frame").at("y"), "+x");
    EXPECT_EQ(recipe.at("items").at("weapon5").at("frame").at("y"), "+z");
    // In frames 31 and 32 the far hand looks as likely as the near one.
    const json& sprite = recipe.at("sprites").at("caverman");
    EXPECT_GE(sprite.at("holds").size(), 5U);
    for (const auto& [name, item] : sprite.at("holds").items()) {
        const json& range = sprite.at("animations").at(name);
        EXPECT_TRUE(range.at("to") < 31 || range.at("from") > 32) << name;
    }
}

TEST_F(SheetRuns, InspectAndPreviewNumberTheFrames) {
    write_sheet(StickSheet{3}.of(std::vector(3, stick_figure_from_above())));
    const json sheet = json::parse(expect_exit(0, {"inspect", "imp.png", "--json"}).out);
    EXPECT_EQ(sheet["view"], "top");
    EXPECT_EQ(sheet["faces"], "up");
    EXPECT_THAT(sheet["frames"][2][0]["art"], ElementsAre(9, 10, 31, 29));
    EXPECT_THAT(expect_exit(0, {"inspect", "imp.png"}).out,
                testing::ContainsRegex("2 +40, 40 +9, 10, 31, 29 +29, 12"));
    expect_exit(0, {"preview", "imp.png"});
    expect_exit(0, {"preview", "imp.png", "--clip", "row0"});
    EXPECT_TRUE(std::filesystem::exists(dir / "imp.preview.png"));
    const std::string before = read_file(dir / "imp.png");
    expect_exit(2, {"preview", "imp.png", "-o", "imp.png"});
    EXPECT_EQ(read_file(dir / "imp.png"), before);
}

TEST_F(SheetRuns, TheManualsExamplePutsTheItemInTheHand) {
    if (!std::filesystem::exists(source_dir() / "tests/node_modules/three")) {
        GTEST_SKIP() << "run `scripts/setup node` to install three.js";
    }
    std::ignore = baked(R"({"item_scale": 4, "holds": {"jab": {"item": "rod", "tilt": 30}}})"_json);
    const Outcome outcome = run({"node", (source_dir() / "tests/support/three_sprite.mjs").string(),
                                 "out", "imp", "jab", "imp.png", "40", "40"},
                                dir.path());
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const json steps = json::parse(outcome.out);
    ASSERT_EQ(steps.size(), 4U);
    for (int step = 0; step < 4; ++step) {
        const auto miss = [&](const char* key, const Vec2& pixel) {
            return glm::distance(
                Vec2(steps[step][key][0].get<double>(), steps[step][key][1].get<double>()), pixel);
        };
        const Vec2 hand = Vec2(40 * step, 40) + stick_hand(24, -50 + 20 * step);
        EXPECT_LT(miss("origin", hand), 1e-3);
        EXPECT_LT(miss("fist", hand), 1e-3);
        EXPECT_LT(miss("along", hand + Vec2(2 * std::sqrt(3), -2)), 1e-3);
        EXPECT_TRUE(std::ranges::is_sorted(steps[step]["depths"].get<std::vector<double>>()));
    }
}

TEST_F(SheetRuns, TheCavemanKeepsHisSwordInHisNearHand) {
    SKIP_WITHOUT_TEST_DATA();
    expect_exit(0, {"build", (test_data().value_or("") / "cases/caveman.json").string(), "-o",
                    "out", "--no-cache"});
    const json sprite = written("held-items", "out/held-items.json")["sprites"]["caveman"];
    // Read by a model from the enlarged sheet. A fist is 10 pixels across.
    const std::map<int, Vec2> fists{{0, {27, 54}},  {1, {27, 54}},  {2, {27, 54}},  {3, {27, 54}},
                                    {4, {27, 54}},  {5, {27, 54}},  {7, {41, 45}},  {9, {42, 43}},
                                    {10, {27, 54}}, {12, {21, 43}}, {15, {25, 45}}, {25, {24, 32}},
                                    {27, {84, 45}}};
    for (const auto& [frame, fist] : fists) {
        EXPECT_LE(glm::distance(hand_of(sprite, frame), fist), 5) << frame;
    }
    // The sword is 1.775 m long, and he is about 55 pixels of 0.9 tall.
    EXPECT_NEAR(sprite["heldItemScale"].get<double>() * 1.775 / (55 * 0.9), 0.6, 0.15);
}

}  // namespace
}  // namespace haft::test

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/import/model_reader.h"
#include "geometry/animation/pose.h"
#include "tests/support/khronos.h"
#include "tests/support/schema.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Mesh gear_tube(double near_half, double far_half, double half_length) {
    Mesh tube = box_mesh({-half_length, -1, -1}, {half_length, 1, 1});
    std::erase_if(tube.triangles, [&](const Triangle& triangle) {
        return area_normal(tube.positions, triangle).x != 0;
    });
    for (Vec3& point : tube.positions) {
        const double half = point.x < 0 ? near_half : far_half;
        point = {point.x, point.y * half, point.z * half};
    }
    return tube;
}

// A trunk 0.4 m square with its top at y = 1.2, a sheet of cloth at z = 0.3, and an arm 60 mm
// thick along x about (0.6, 1, 0). The rig is in centimetres, and the arm's mesh is skinned.
Model gear_dummy() {
    Model model;
    model.nodes = {{"rig"}, {"spine", 0}, {"arm", 1}, {"trunk", 1}, {"cloth", 1}, {"sleeve"}};
    model.nodes[0].rest.scale = Vec3(0.01);
    model.nodes[1].rest.translation = {0, 100, 0};
    model.nodes[2].rest.translation = {60, 0, 0};
    const Mesh cloth{{{-30, -30, 30}, {30, -30, 30}, {0, 30, 30}}, {{0, 1, 2}}};
    model.primitives = {{.node = 3, .mesh = box_mesh(Vec3(-20), Vec3(20))},
                        {.node = 4, .mesh = cloth},
                        {.node = 5,
                         .mesh = box_mesh({0.4, 0.97, -0.03}, {0.8, 1.03, 0.03}),
                         .skin = 0,
                         .influences_per_vertex = 1,
                         .influences = std::vector<Influence>(8, {0, 1})}};
    model.skins = {{{2}, {glm::inverse(rest_pose(model).world_from_node[2])}}};
    const auto turn = [](int node, const Vec3& axis) {
        const Quat end = rotation_about(axis, 0.5);
        return Channel{.node = node,
                       .property = Property::kRotation,
                       .times = {0, 1},
                       .values = {{0, 0, 0, 1}, {end.x, end.y, end.z, end.w}}};
    };
    model.clips = {{"twist", 1, {turn(1, {0, 1, 0}), turn(2, {1, 0, 1})}}};
    return model;
}

Model gear_shapes() {
    Model model;
    for (const auto& [name, mesh] : std::vector<std::pair<std::string, Mesh>>{
             {"cube", box_mesh(Vec3(-0.1), Vec3(0.1))},
             {"disc", box_mesh({-0.002, -0.1, -0.1}, {0.002, 0.1, 0.1})},
             {"spike", box_mesh({-0.005, -0.1, -0.005}, {0.005, 0.1, 0.005})},
             {"stud", box_mesh({-0.02, 0.02, -0.02}, {0.02, 0.05, 0.02})},
             {"block", box_mesh({-0.08, -0.04, -0.04}, {0.08, 0.04, 0.04})},
             {"bracer", gear_tube(0.04, 0.035, 0.08)},
             {"tight", gear_tube(0.04, 0.025, 0.08)}}) {
        model.primitives.push_back({.node = static_cast<int>(model.nodes.size()), .mesh = mesh});
        model.nodes.push_back({name});
    }
    return model;
}

// The hat's cube rests on the trunk, and the plate's is cut in half by the cloth.
constexpr const char* kGearRecipe = R"({
  "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
  "items": {"club": {"source": "shapes.glb", "node": "cube", "grip": []}},
  "gear": {"kit": {"source": "shapes.glb", "node": "cube", "paint": {"tone": "plate"},
    "license": {"spdx": "CC-BY-4.0", "author": "the armourer"},
    "pieces": {"top": {}, "front": {}, "wrist": {"node": "bracer"}},
    "states": {"new": {}, "rusty": {},
      "worn": {"missing": "front", "loose": {"top": {"translation": [0, 0.1, 0], "rotation": [90, 90, 0]}}}}}},
  "bodies": {"orc": {"source": "orc.glb", "sockets": {
    "top": {"bone": "spine", "mount": true, "frame": {"origin": [0, 0.3, 0]}},
    "front": {"bone": "spine", "mount": true, "frame": {"origin": [0, 0, 0.3]}},
    "high": {"bone": "spine", "mount": true, "frame": {"origin": [0, 0.48, 0]}},
    "wrist": {"bone": "arm"}}}},
  "used": [{"body": "orc", "wear": "kit"}]
})";

class Gear : public testing::Test {
protected:
    using Json = nlohmann::json;

    Gear() {
        write_file(dir / "shapes.glb", formats::model_glb(gear_shapes()));
        write_file(dir / "orc.glb", formats::model_glb(gear_dummy()));
    }

    [[nodiscard]] Outcome haft(const std::vector<std::string>& arguments) const {
        write_file(dir / "haft.json", recipe.dump(1));
        return run_haft(arguments, dir.path());
    }

    [[nodiscard]] std::string text(const std::string& name) const {
        return read_file(dir / "out" / name);
    }
    [[nodiscard]] Json output(const std::string& name) const { return Json::parse(text(name)); }
    [[nodiscard]] Json& piece(const char* socket) {
        return recipe["gear"]["kit"]["pieces"][socket];
    }
    [[nodiscard]] Json findings(int pairing) const {
        return output("clip-report.json")["pairings"][pairing]["findings"];
    }
    [[nodiscard]] Model model(const std::string& name) const {
        return formats::read_model(dir / "out" / name).model;
    }

    TempDir dir;
    Json recipe = Json::parse(kGearRecipe);
};

int gear_node(const Model& model, const std::string& name) {
    return static_cast<int>(std::ranges::find(model.nodes, name, &Node::name) -
                            model.nodes.begin());
}

Mat4 hung_matrix(const nlohmann::json& hung) {
    const auto vector = [&](const char* key) {
        return Vec3(hung[key][0].get<double>(), hung[key][1].get<double>(),
                    hung[key][2].get<double>());
    };
    return to_matrix({vector("translation"),
                      Quat(hung["rotation"][3].get<double>(), vector("rotation")),
                      vector("scale")});
}

double greatest_distance(const std::vector<Vec3>& points, const std::vector<Vec3>& others) {
    double farthest = 0;
    for (const Vec3& point : points) {
        double nearest = kInfinity;
        for (const Vec3& other : others) {
            nearest = std::min(nearest, glm::distance(point, other));
        }
        farthest = std::max(farthest, nearest);
    }
    return farthest;
}

TEST_F(Gear, APlateOnALoinclothPassesAndShipsValidFiles) {
    const Outcome outcome = haft({"build", "--strict"});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out,
                HasSubstr("kit@rusty has the shape of kit@new, so they share one check"));
    EXPECT_THAT(outcome.out, HasSubstr("orc/kit@worn: passed in 1 clip and at rest"));
    EXPECT_EQ(schema_faults("recipe", kGearRecipe), "");
    EXPECT_EQ(schema_faults("manifest", text("orc.manifest.json")), "");
    EXPECT_EQ(schema_faults("held-items", text("held-items.json")), "");
    EXPECT_TRUE(output("held-items.json")["gear"]["kit"]["pieces"]["top"].contains("dropped"));
    EXPECT_THAT(text("CREDITS.md"), HasSubstr("the armourer"));
    EXPECT_FALSE(std::filesystem::is_empty(dir / "out/grips"));
    EXPECT_EQ(model("set-items.glb").primitives.size(), 1);
    EXPECT_EQ(model("kit.gear.glb").primitives.size(), 3);
    EXPECT_EQ(model("kit.gear.glb").materials.size(), 1);
    EXPECT_TRUE(validate_glb(dir / "out/kit.gear.glb"));
    EXPECT_TRUE(validate_glb(dir / "out/orc.kit.worn.merged.glb"));
}

TEST_F(Gear, HungAndMergedAgreeInEveryPose) {
    recipe["bodies"]["orc"]["gear_scale"] = 0.72;
    ASSERT_EQ(haft({"bake"}).exit_code, 0);
    const Model body = gear_dummy();
    const Model pieces = model("kit.gear.glb");
    const Json states = output("orc.manifest.json")["gear"]["kit"]["states"];
    ASSERT_EQ(states.size(), 3);
    for (const Json& state : states) {
        const Model merged = model(state["merged"]);
        ASSERT_EQ(merged.primitives.size(), 1);
        Clip by_name = body.clips[0];
        for (Channel& channel : by_name.channels) {
            channel.node = gear_node(merged, body.nodes[channel.node].name);
        }
        for (int step = 0; step <= 16; ++step) {
            const Pose pose = pose_at(body, body.clips[0], step / 16.0);
            Mesh hung;
            for (const Primitive& part : pieces.primitives) {
                if (const Json place = state["pieces"].value(pieces.nodes[part.node].name, Json());
                    !place.is_null()) {
                    append(hung, transformed(part.mesh,
                                             pose.world_from_node[gear_node(body, place["bone"])] *
                                                 hung_matrix(place)));
                }
            }
            const std::vector<Vec3> skinned = posed_positions(
                merged, merged.primitives[0], pose_at(merged, by_name, step / 16.0));
            // A few roundings to float, at about a metre.
            EXPECT_LT(greatest_distance(hung.positions, skinned), 1e-6);
            EXPECT_LT(greatest_distance(skinned, hung.positions), 1e-6);
        }
    }
}

TEST_F(Gear, ALoosePieceMovesInItsOwnScaledSpaceAndAMissingOneIsGone) {
    recipe["bodies"]["orc"]["gear_scale"] = 0.5;
    ASSERT_EQ(haft({"bake"}).exit_code, 0);
    const Json pieces = output("orc.manifest.json")["gear"]["kit"]["states"]["worn"]["pieces"];
    EXPECT_FALSE(pieces.contains("front"));
    // +y turns to +z and then to +x. With the 0.1 m lift it is halved, and the bone is in
    // centimetres.
    EXPECT_LT(glm::distance(transform_point(hung_matrix(pieces["top"]), {0, 1, 0}), {50, 35, 0}),
              1e-5);
}

TEST_F(Gear, AHatThatSinksFailsUntilTouchesAllowsIt) {
    recipe["bodies"]["orc"]["sockets"]["top"]["frame"]["origin"][1] = 0.22;
    ASSERT_EQ(haft({"check", "--pictures"}).exit_code, 1);
    for (const int state : {0, 1}) {
        ASSERT_EQ(findings(state).size(), 2);  // At rest, and in the clip.
        EXPECT_EQ(findings(state)[0]["item"], "kit/top");
        EXPECT_NEAR(findings(state)[0]["depth_mm"], 80, 1.6);
    }
    EXPECT_EQ(findings(2).size(), 0);  // Lifted clear where it is loose.
    EXPECT_FALSE(std::filesystem::is_empty(dir / "out/findings"));
    piece("top")["touches"] = {{"bone", "spine"}, {"max_mm", 90}};
    EXPECT_EQ(haft({"check", "--pictures"}).exit_code, 0);
    EXPECT_TRUE(std::filesystem::is_empty(dir / "out/findings"));
}

TEST_F(Gear, IsCheckedAtTheBodysScale) {
    recipe["bodies"]["orc"]["gear_scale"] = 1.7;
    ASSERT_EQ(haft({"check", "--only", "orc/kit@new"}).exit_code, 1);
    EXPECT_NEAR(findings(0)[0]["depth_mm"], 70, 1.4);
}

TEST_F(Gear, AHeldItemMeetsAPieceAtTheHeldLimit) {
    recipe["used"][0]["hold"] = {{"high", "club"}};
    recipe["used"][0]["states"] = "n*";
    ASSERT_EQ(haft({"check", "--only", "kit"}).exit_code, 1);
    ASSERT_EQ(output("clip-report.json")["pairings"].size(), 1);
    EXPECT_EQ(output("clip-report.json")["pairings"][0]["name"], "orc/kit@new+club");
    const Json finding = findings(0)[0];
    EXPECT_EQ(finding["kind"], "gear");
    EXPECT_EQ(finding["piece"], "kit/top");
    EXPECT_EQ(finding["limit_mm"], 4);
    EXPECT_NEAR(finding["depth_mm"], 20, 1);
}

TEST_F(Gear, FailsAPieceRightThroughAThinLimbAndNoOther) {
    recipe["gear"]["kit"].erase("states");
    for (const char* shape : {"disc", "spike"}) {
        piece("wrist")["node"] = shape;
        const Outcome outcome = haft({"check"});
        ASSERT_EQ(outcome.exit_code, 1) << shape;
        EXPECT_EQ(findings(0)[0]["kind"], "through");
        EXPECT_THAT(outcome.out + outcome.err, HasSubstr(" mm through "));
        EXPECT_THAT(outcome.out + outcome.err, HasSubstr(R"(list it under "sheet")"));
    }
    piece("wrist")["touches"] = {{"bone", "arm"}};
    EXPECT_EQ(haft({"check"}).exit_code, 0);
    piece("wrist").erase("touches");
    for (const char* shape : {"bracer", "tight", "stud", "block"}) {
        piece("wrist")["node"] = shape;
        const Outcome outcome = haft({"check", "--strict"});
        EXPECT_EQ(outcome.exit_code, 0) << shape << outcome.err;
    }
}

TEST_F(Gear, NamesWhatIsMisspelt) {
    for (const auto& [key, value, message] : std::vector<std::array<std::string, 3>>{
             {"/used/0/wear", "kitt", R"(there is no gear "kitt"; did you mean "kit")"},
             {"/used/0/states", "rusti", R"(no state "rusti"; did you mean "rusty")"},
             {"/gear/kit/states/worn/missing", "frnt", R"(kit has no piece on "frnt")"},
             {"/gear/kit/states/worn/missing", "top", R"(both "missing" and "loose")"},
             {"/gear/kit/pieces/back/node", "cube", "orc has no such socket"}}) {
        recipe = Json::parse(kGearRecipe);
        recipe[Json::json_pointer(key)] = value;
        const Outcome outcome = haft({"check"});
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

}  // namespace
}  // namespace haft::test

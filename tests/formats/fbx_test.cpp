#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/files.h"
#include "formats/model_reader.h"
#include "geometry/pose.h"
#include "tests/support/workspace.h"

namespace haft {
namespace {

ImportedModel model_of_text(const std::string& name, const std::string& text) {
    const test::TempDir folder;
    write_file(folder / name, text);
    return read_model(folder / name);
}

std::string fbx_vector(const std::string& name, const std::string& value) {
    return fmt::format("P: \"{}\", \"Vector3D\", \"Vector\", \"A\",{}\n", name, value);
}

std::string fbx_text(const std::string& settings, const std::string& objects,
                     const std::string& connections) {
    return "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
           "GlobalSettings: {\nProperties70: {\n" +
           settings + "}\n}\nObjects: {\n" + objects + "}\nConnections: {\n" + connections + "}\n";
}

std::string fbx_unit(int centimetres) {
    return fmt::format("P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",{}\n", centimetres);
}

/// A bone at (0, 1, 0) m that turns 90 degrees about Z in 1 s, with a tip 2 m along its X.
Model fbx_turning_bone(const std::string& properties) {
    std::string objects =
        "Model: 1, \"Model::arm\", \"LimbNode\" {\nVersion: 232\nProperties70: {\n" +
        fbx_vector("Lcl Translation", "0,1,0") + properties +
        "}\n}\nModel: 2, \"Model::tip\", \"LimbNode\" {\nVersion: 232\nProperties70: {\n" +
        fbx_vector("Lcl Translation", "2,0,0") + R"(}
}
AnimationStack: 3, "AnimStack::turn", "" {
}
AnimationLayer: 4, "AnimLayer::base", "" {
}
AnimationCurveNode: 5, "AnimCurveNode::R", "" {
}
AnimationCurve: 6, "AnimCurve::", "" {
KeyTime: *2 {
a: 0,46186158000
}
KeyValueFloat: *2 {
a: 0,90
}
}
)";
    return model_of_text("a.FBX", fbx_text(fbx_unit(100), objects, R"(C: "OO",1,0
C: "OO",2,1
C: "OO",4,3
C: "OO",5,4
C: "OP",5,1, "Lcl Rotation"
C: "OP",6,5, "d|Z"
)"))
        .model;
}

/// How far the tip strays, over the clip, from where `expected` puts it for each angle.
template <typename Path>
double fbx_tip_error(const std::string& properties, Path expected) {
    const Model model = fbx_turning_bone(properties);
    EXPECT_EQ(model.nodes.size(), 3U);
    EXPECT_NEAR(model.clips.at(0).duration, 1, 1e-6);
    double worst = glm::distance(Vec3(rest_pose(model).world_from_node.back()[3]), expected(1, 0));
    for (const double time : {0.0, 0.31, 0.5, 1.0}) {
        const double angle = glm::radians(90 * time);
        const Vec3 tip(pose_at(model, model.clips.at(0), time).world_from_node.back()[3]);
        worst = std::max(worst, glm::distance(tip, expected(std::cos(angle), std::sin(angle))));
    }
    return worst;
}

TEST(Fbx, PosesABoneWithPreRotationAndPivots) {
    const std::string pre = fbx_vector("PreRotation", "90,0,0");
    const std::string pivot = fbx_vector("RotationPivot", "0.5,0,0");
    const std::string offset = fbx_vector("RotationOffset", "0,0,3");
    const std::string post = fbx_vector("PostRotation", "0,0,90");
    EXPECT_LT(fbx_tip_error("", [](double c, double s) { return Vec3(2 * c, 1 + 2 * s, 0); }),
              1e-4);
    EXPECT_LT(fbx_tip_error(pre, [](double c, double s) { return Vec3(2 * c, 1, 2 * s); }), 1e-4);
    EXPECT_LT(fbx_tip_error(pre + post, [](double c, double s) { return Vec3(2 * s, 1, -2 * c); }),
              1e-4);
    EXPECT_LT(fbx_tip_error(pre + post + offset,
                            [](double c, double s) { return Vec3(2 * s, 1, 3 - 2 * c); }),
              1e-4);
    EXPECT_LT(fbx_tip_error(pre + pivot + offset,
                            [](double c, double s) { return Vec3(0.5 + 1.5 * c, 1, 3 + 1.5 * s); }),
              1e-4);
}

Box fbx_rest_box(const Model& model) {
    Box box;
    for (const Vec3& position : posed_positions(model, model.primitives.at(0), rest_pose(model))) {
        box.add(position);
    }
    return box;
}

TEST(Fbx, GivesOneCubeInAnyUnitAndAxes) {
    const std::string z_up = R"(P: "UpAxis", "int", "Integer", "",2
P: "FrontAxis", "int", "Integer", "",1
P: "FrontAxisSign", "int", "Integer", "",-1
)";
    for (const int unit : {1, 100}) {
        for (const bool turned : {false, true}) {
            const int side = 100 / unit;
            const std::string objects = fmt::format(R"(Geometry: 1, "Geometry::g", "Mesh" {{
Vertices: *24 {{
a: 0,0,0,{0},0,0,{0},{1},0,0,{1},0,0,0,{0},{0},0,{0},{0},{1},{0},0,{1},{0}
}}
PolygonVertexIndex: *24 {{
a: 0,3,2,-2,4,5,6,-8,0,1,5,-5,1,2,6,-6,2,3,7,-7,3,0,4,-8
}}
}}
Model: 2, "Model::m", "Mesh" {{
Version: 232
}}
)",
                                                    side, turned ? -side : side);
            const std::string text = fbx_text(fbx_unit(unit) + (turned ? z_up : ""), objects,
                                              "C: \"OO\",2,0\nC: \"OO\",1,2\n");
            const Box box = fbx_rest_box(model_of_text("a.fbx", text).model);
            EXPECT_LT(glm::length(box.min) + glm::distance(box.max, Vec3(1)), 1e-6) << text;
        }
    }
}

/// The greatest distance between a joint of `gltf` and its namesake in `fbx`.
double twin_joint_gap(const Model& fbx, const Clip& clip, const Model& gltf, double time) {
    const auto twin =
        std::ranges::find(gltf.clips, clip.name.substr(clip.name.find('|') + 1), &Clip::name);
    const Clip& same = gltf.clips.at(twin - gltf.clips.begin());
    EXPECT_NEAR(clip.duration, same.duration, 1e-5);
    const Pose ours = pose_at(fbx, clip, time);
    const Pose theirs = pose_at(gltf, same, time);
    std::map<std::string, Vec4> places;
    for (const int joint : gltf.skins.at(0).joints) {
        places[gltf.nodes[joint].name] = theirs.world_from_node[joint][3];
    }
    double gap = 0;
    for (const Skin& skin : fbx.skins) {
        for (const int joint : skin.joints) {
            gap = std::max(gap, glm::distance(ours.world_from_node[joint][3],
                                              places.at(fbx.nodes[joint].name)));
        }
    }
    return gap;
}

TEST(Fbx, PosesRealRigsAsTheirGltfTwins) {
    SKIP_WITHOUT_TEST_DATA();
    const auto data = *test::test_data() / "data";
    for (const auto& [fbx_file, gltf_file] :
         {std::pair("mannequin/UAL-3clips.fbx", "mannequin/AnimationLibrary_Godot_Standard.gltf"),
          std::pair("platformer/Character.fbx", "platformer/Character.gltf")}) {
        const Model fbx = read_model(data / fbx_file).model;
        const Model gltf = read_model(data / gltf_file).model;
        ASSERT_GE(fbx.clips.size(), 3U);
        // The FBX exporter thins its curves, so twins agree to millimetres and no closer.
        for (const Clip& clip : fbx.clips) {
            for (const double time : {0.0, 0.5, clip.duration}) {
                EXPECT_LT(twin_joint_gap(fbx, clip, gltf, time), 0.004) << clip.name;
            }
        }
    }
}

TEST(Dae, KeepsAOneSecondClip) {
    const Model model = model_of_text("a.DAE", R"(<?xml version="1.0"?><COLLADA version="1.4.1">
<library_animations><animation id="a">
<source id="t"><float_array id="tf" count="2">0 1</float_array><technique_common>
<accessor source="#tf" count="2"><param name="TIME" type="float"/></accessor></technique_common></source>
<source id="x"><float_array id="xf" count="2">0 2</float_array><technique_common>
<accessor source="#xf" count="2"><param name="X" type="float"/></accessor></technique_common></source>
<sampler id="k"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/></sampler>
<channel source="#k" target="n/move.X"/></animation></library_animations>
<library_visual_scenes><visual_scene id="s"><node id="n" name="n"><translate sid="move">0 0 0</translate></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)")
                            .model;
    EXPECT_NEAR(model.clips.at(0).duration, 1, 1e-6);
    EXPECT_NEAR(pose_at(model, model.clips.at(0), 0.25).world_from_node.back()[3].x, 0.5, 1e-6);
}

TEST(ModelReader, SaysWhatToDoWithFilesThatAreNotExports) {
    const auto says = [](const char* text) {
        return testing::ThrowsMessage<InputError>(testing::HasSubstr(text));
    };
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\nsize 9\n";
    EXPECT_THAT([] { model_of_text("a.BLEND", "BLENDER"); }, says("File > Export > glTF"));
    EXPECT_THAT([] { model_of_text("a.max", "max"); }, says("save as FBX"));
    EXPECT_THAT([&] { model_of_text("a.fbx", pointer); }, says("git lfs pull"));
    EXPECT_THAT([] { model_of_text("a.obj", "\xFF\xFEv"); }, says("save it as UTF-8"));
    const test::TempDir folder;
    write_file(folder / "a.bin", pointer);
    write_file(folder / "a.gltf",
               R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 9}]})");
    EXPECT_THAT([&] { std::ignore = read_model(folder / "a.gltf"); }, says("git lfs pull"));
}

}  // namespace
}  // namespace haft

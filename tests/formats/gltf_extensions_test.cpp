#include <gmock/gmock.h>

#include "formats/gltf/write/model_writer.h"
#include "formats/image/texture.h"
#include "geometry/mesh/material_maps.h"
#include "tests/formats/gltf_fixture.h"

namespace haft {
namespace {

using testing::HasSubstr;

class GltfExtensions : public GltfReader {
protected:
    /// Adds a channel to the one clip, with keys at 0 and 1 s.
    void animate(const std::string& pointer, std::size_t values,
                 const char* interpolation = "LINEAR") {
        nlohmann::json& clip = gltf["animations"][0];
        const std::size_t sampler = clip["samplers"].size();
        clip["samplers"].push_back({{"input", floats("SCALAR", 1, {0, 1})},
                                    {"output", values},
                                    {"interpolation", interpolation}});
        clip["channels"][sampler] = {{"sampler", sampler}, {"target", {{"path", "pointer"}}}};
        clip["channels"][sampler]["target"]["extensions"]["KHR_animation_pointer"]["pointer"] =
            pointer;
    }

    /// Node 0 has the square and the constraint. Node 1, at (0, 0, 1), turns a quarter about
    /// `axis`.
    Model constrained(const nlohmann::json& constraint, const Vec3& axis) {
        gltf["nodes"][1]["translation"] = {0, 0, 1};
        gltf["scenes"][0]["nodes"] = {0, 1};
        gltf["nodes"][0]["extensions"]["VRMC_node_constraint"]["constraint"] = constraint;
        const glm::vec3 part(glm::normalize(axis) * std::sqrt(0.5));
        gltf.erase("animations");
        animate("/nodes/1/rotation",
                floats("VEC4", 4, {0, 0, 0, 1, part.x, part.y, part.z, std::sqrt(0.5F)}));
        return read().model;
    }

    /// The square's corner that rests at (1, 1, 0).
    static Vec3 far_corner(const Model& model, double time) {
        return posed_positions(model, model.primitives.at(0),
                               pose_at(model, model.clips.at(0), time))[3];
    }
};

// Keys are floats, and a constraint is followed to 0.05 mm a metre.
MATCHER_P(is_near_point, point, "") {
    return glm::distance(arg, point) < 1e-4;
}

TEST_F(GltfExtensions, DrawEveryGpuInstanceInsideItsNode) {
    gltf["extensionsRequired"][0] = "EXT_mesh_gpu_instancing";
    gltf["nodes"][0]["scale"] = {2, 2, 2};
    nlohmann::json& attributes =
        gltf["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    attributes["TRANSLATION"] = floats("VEC3", 3, {0, 0, 1, 5, 0, 0});
    attributes["ROTATION"] = floats("VEC4", 4, {0, 0, 0, 1, 0, 0, 1, 0});
    attributes["SCALE"] = floats("VEC3", 3, {1, 1, 1, 3, 1, 1});
    const Model model = read().model;
    const std::vector<Vec3> points =
        posed_positions(model, model.primitives.at(0), rest_pose(model));
    ASSERT_EQ(points.size(), 8U);
    EXPECT_THAT(points[3], is_near_point(Vec3(2, 2, 2)));
    EXPECT_THAT(points[7], is_near_point(Vec3(4, -2, 0)));

    attributes["SCALE"] = floats("VEC3", 3, {1, 1, 1});
    EXPECT_THAT(refusal(), HasSubstr("1 values of SCALE for 2 instances"));
}

TEST_F(GltfExtensions, MoveNodesAndSingleWeightsThroughPointers) {
    primitive()["targets"][1]["POSITION"] = floats("VEC3", 3, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4});
    primitive()["targets"][0]["POSITION"] = 0;
    gltf["meshes"][0]["extras"]["targetNames"] = {"grow", "bend"};
    animate("/nodes/0/translation", floats("VEC3", 3, {0, 0, 0, 2, 0, 0}));
    animate("/nodes/0/weights/1", floats("SCALAR", 1, {0, 1}));
    animate("/materials/0/alphaCutoff", floats("SCALAR", 1, {0, 1}));
    const Model model = read().model;
    EXPECT_THAT(far_corner(model, 0.5), is_near_point(Vec3(2, 1, 2)));
    EXPECT_THAT(model.nodes[0].morph_names, testing::ElementsAre("grow", "bend"));

    animate("/nodes/0/matrix", 0);
    EXPECT_THAT(refusal(), HasSubstr("\"matrix\""));
}

TEST_F(GltfExtensions, HideAMeshUnderAnInvisibleNodeUntilAClipShowsIt) {
    gltf["nodes"][1] =
        R"({"children": [0], "extensions": {"KHR_node_visibility": {"visible": false}}})"_json;
    gltf["scenes"][0]["nodes"] = {1};
    EXPECT_THAT(read().model.primitives, testing::IsEmpty());
    EXPECT_EQ(read().model.hidden_primitives.size(), 1U);

    animate("/nodes/1/extensions/KHR_node_visibility/visible",
            accessor<std::uint8_t>("SCALAR", 1, 5121, {0, 1}), "STEP");
    const Model model = read().model;
    EXPECT_THAT(far_corner(model, 0.9), is_near_point(Vec3(0, -100, 0)));
    EXPECT_THAT(far_corner(model, 1), is_near_point(Vec3(1, 1, 0)));
}

TEST_F(GltfExtensions, ReadTheHumanoidMapOfEitherVersionOfVrm) {
    gltf["extensions"]["VRM"]["humanoid"]["humanBones"] = {{{"bone", "leftHand"}, {"node", 0}},
                                                           {{"bone", "head"}, {"node", 99}}};
    EXPECT_EQ(read().model.nodes.at(0).humanoid, "leftHand");
    gltf.erase("extensions");
    gltf["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["rightHand"]["node"] = 0;
    EXPECT_EQ(read().model.nodes.at(0).humanoid, "rightHand");
}

TEST_F(GltfExtensions, FollowEachKindOfVrmConstraint) {
    const double root_two = std::sqrt(2.0);
    // Half of a quarter turn about z takes (1, 1) to (0, √2).
    EXPECT_THAT(
        far_corner(constrained(R"({"rotation": {"source": 1, "weight": 0.5}})"_json, {0, 0, 1}), 1),
        is_near_point(Vec3(0, root_two, 0)));
    const auto roll = R"({"roll": {"source": 1, "rollAxis": "Z"}})"_json;
    EXPECT_THAT(far_corner(constrained(roll, {1, 0, 0}), 1), is_near_point(Vec3(1, 1, 0)));
    // A rotation by a about an axis at 45 degrees to z has the twist t: tan(t/2) = tan(a/2) / √2.
    const double twist = 2 * std::atan(std::tan(0.3 * kPi / 4) / root_two) + kPi / 4;
    EXPECT_THAT(far_corner(constrained(roll, {1, 0, 1}), 0.3),
                is_near_point(root_two * Vec3(std::cos(twist), std::sin(twist), 0)));

    static_cast<void>(
        constrained(R"({"aim": {"source": 1, "aimAxis": "PositiveX"}})"_json, {1, 0, 0}));
    animate("/nodes/1/translation", floats("VEC3", 3, {1, 0, 0, 1, 0, 4}));
    // At 0.3 s the source is at (1, 0, 1.2).
    EXPECT_THAT(far_corner(read().model, 0.3),
                is_near_point(glm::normalize(Vec3(1, 0, 1.2)) + Vec3(0, 1, 0)));

    gltf["nodes"][1]["extensions"]["VRMC_node_constraint"]["constraint"]["rotation"]["source"] = 0;
    EXPECT_THAT(refusal(), HasSubstr("circle of constraints"));
}

TEST_F(GltfExtensions, ReadEachMapAtItsOwnUvsAndWriteThemBack) {
    write_file(folder / "a.png", *formats::png_image({1, 1, {Rgba8{1, 2, 3, 255}}}));
    primitive()["attributes"]["TEXCOORD_0"] = floats("VEC2", 2, {0, 0, 1, 0, 0, 1, 1, 1});
    primitive()["attributes"]["TEXCOORD_1"] = floats("VEC2", 2, {0, 0, 0, 0, 0, 0, 0.25, 0.75});
    primitive()["material"] = 0;
    gltf.update(R"({"images": [{"uri": "a.png"}], "textures": [{"source": 0}], "materials": [{
        "pbrMetallicRoughness": {"baseColorTexture":
            {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}},
        "normalTexture": {"index": 0, "extensions": {"KHR_texture_transform":
            {"scale": [8, 4], "offset": [1, 0], "rotation": 1.5707963267948966}}},
        "occlusionTexture": {"index": 0, "texCoord": 1}}]})"_json);
    const Model first = read({.whole_materials = true}).model;
    write_file(folder / "again.glb", formats::model_glb(first));
    for (const Model& model :
         {first, formats::read_model(folder / "again.glb", {.whole_materials = true}).model}) {
        const auto uv_of = [&](const TextureMap& map) {
            return Vec3(map_uv(map, model.primitives.at(0).mesh, 3), 0);
        };
        EXPECT_THAT(uv_of(model.materials[0].color_map), is_near_point(Vec3(2, 2, 0)));
        EXPECT_THAT(uv_of(model.materials[0].normal_map), is_near_point(Vec3(5, -8, 0)));
        EXPECT_THAT(uv_of(model.materials[0].occlusion_map), is_near_point(Vec3(0.25, 0.75, 0)));
    }
}

TEST_F(GltfExtensions, TakeASpecularGlossinessMaterialsColour) {
    nlohmann::json& gloss =
        gltf["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    gloss = R"({"diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04]})"_json;
    EXPECT_EQ(read().model.materials[0].base_color, Vec4(0.5, 0, 0, 1));
    gloss = R"({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25]})"_json;
    EXPECT_EQ(read().model.materials[0].base_color, Vec4(1, 0.75, 0.25, 1));
    EXPECT_EQ(read().model.materials[0].metallic, 1);
}

TEST_F(GltfExtensions, GatherTheNoticeWithoutRepeats) {
    gltf["asset"].update(
        R"({"copyright": "© Ann", "extras": {"author": "Ann", "license": "CC-BY-4.0"}})"_json);
    gltf["extensions"] =
        R"({"KHR_xmp_json_ld": {"packets": [{"dc:creator": {"@list": ["Bo"]}}]}})"_json;
    EXPECT_EQ(read().model.notice, "© Ann; CC-BY-4.0; Bo");
}

}  // namespace
}  // namespace haft

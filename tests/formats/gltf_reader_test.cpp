#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/edit/whole_gltf.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/import/model_reader.h"
#include "geometry/animation/pose.h"
#include "tests/formats/gltf_fixture.h"
#include "tests/support/khronos.h"
#include "tests/support/saved_forms.h"
#include "tests/support/workspace.h"

namespace haft {
namespace {

using testing::HasSubstr;

TEST_F(GltfReader, KeepsAStripsWindingConsistent) {
    const Mesh mesh = read().model.primitives.at(0).mesh;
    ASSERT_EQ(mesh.triangles.size(), 2);
    for (const Triangle& triangle : mesh.triangles) {
        EXPECT_EQ(area_normal(mesh.positions, triangle), Vec3(0, 0, 1));
    }
}

TEST_F(GltfReader, FindsBuffersWithAwkwardNames) {
    for (const char* uri : {"épée x.bin", "a+b.bin", "10%.bin"}) {
        EXPECT_EQ(read({}, uri).files.at(1), folder / uri);
    }
}

TEST_F(GltfReader, ReadsTheTextAsWindowsToolsSaveIt) {
    const Mesh plain = read().model.primitives.at(0).mesh;
    for (const std::string& text :
         {"\xef\xbb\xbf" + gltf.dump(), "\xff\xfe" + test::widened(gltf.dump(), true),
          test::widened(gltf.dump(), false)}) {
        write_file(folder / "saved.gltf", text);
        EXPECT_EQ(formats::read_model(folder / "saved.gltf").model.primitives.at(0).mesh.positions,
                  plain.positions);
    }
}

TEST_F(GltfReader, FillsASparseAccessorThatHasNoView) {
    const std::size_t positions = accessor<std::uint32_t>("SCALAR", 1, 5125, {1, 2, 3, 0});
    gltf["accessors"][0].erase("bufferView");
    gltf["accessors"][0]["sparse"] = {
        {"count", 4},
        {"indices", {{"bufferView", positions}, {"componentType", 5125}}},
        {"values", {{"bufferView", 0}}}};
    EXPECT_EQ(first_vertex(read().model), Vec3(1, 1, 0));
}

TEST_F(GltfReader, FillsSparseIndicesThatHaveNoView) {
    const std::size_t positions = accessor<std::uint32_t>("SCALAR", 1, 5125, {1, 2});
    const std::size_t indices = accessor<std::uint16_t>("SCALAR", 1, 5123, {3, 2});
    gltf["accessors"][indices].erase("bufferView");
    gltf["accessors"][indices]["count"] = 3;
    gltf["accessors"][indices]["sparse"] = {
        {"count", 2},
        {"indices", {{"bufferView", positions}, {"componentType", 5125}}},
        {"values", {{"bufferView", indices}}}};
    primitive()["indices"] = indices;
    const Mesh mesh = read().model.primitives.at(0).mesh;
    ASSERT_EQ(mesh.triangles.size(), 1);
    EXPECT_EQ(mesh.positions[mesh.triangles[0][0]], Vec3(0));
    EXPECT_EQ(mesh.positions[mesh.triangles[0][1]], Vec3(1, 1, 0));
    EXPECT_EQ(mesh.positions[mesh.triangles[0][2]], Vec3(0, 1, 0));
}

TEST_F(GltfReader, TurnsAFanAboutItsFirstVertex) {
    primitive()["mode"] = 6;
    primitive()["indices"] = accessor<std::uint32_t>("SCALAR", 1, 5125, {0, 1, 3, 2});
    const Mesh mesh = read().model.primitives.at(0).mesh;
    ASSERT_EQ(mesh.triangles.size(), 2);
    for (const Triangle& triangle : mesh.triangles) {
        EXPECT_EQ(mesh.positions[triangle[0]], Vec3(0));
        EXPECT_EQ(area_normal(mesh.positions, triangle), Vec3(0, 0, 1));
    }
}

TEST_F(GltfReader, NamesAnImageThatItNeedsAndCannotRead) {
    gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
    primitive()["material"] = 0;
    for (const auto& [extension, uri] : {std::pair("EXT_texture_webp", "wood.webp"),
                                         std::pair("KHR_texture_basisu", "wood.ktx2")}) {
        gltf["extensionsRequired"][0] = extension;
        gltf["images"][0]["uri"] = uri;
        gltf["textures"][0]["extensions"] = {{extension, {{"source", 0}}}};
        EXPECT_EQ(refusal(), "accepted");
        EXPECT_THAT(refusal({.texture_colors = true}), HasSubstr(uri));
    }
}

TEST_F(GltfReader, RefusesAUrlByName) {
    const std::string url = "file://" + (folder / "data.bin").string();
    gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
    gltf["textures"][0]["source"] = 0;
    gltf["images"][0]["uri"] = url;
    primitive()["material"] = 0;
    EXPECT_EQ(refusal(), "accepted");
    EXPECT_THAT(refusal({.texture_colors = true}), HasSubstr("the URL \"" + url));
    gltf["buffers"][1] = {{"uri", url}, {"byteLength", 4}};
    EXPECT_THAT(refusal(), HasSubstr("the URL \"" + url));
}

TEST_F(GltfReader, RefusesDeclaredCountsPastItsLimits) {
    const nlohmann::json sound = gltf;
    gltf["accessors"][0]["count"] = 20'000'003;
    EXPECT_THAT(refusal(), HasSubstr("limit of 20000000 triangles"));
    gltf = sound;
    gltf["accessors"][1] = {{"componentType", 5126}, {"type", "VEC3"}, {"count", 50'000'001}};
    gltf["animations"] = nlohmann::json::parse(R"([{"samplers": [{"input": 1, "output": 1}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}])");
    EXPECT_THAT(refusal(), HasSubstr("limit of 50000000 animation keys"));
    gltf = sound;
    for (int node = 0; node < 10'000; ++node) {
        gltf["nodes"][node]["children"] = {node + 1};
    }
    gltf["nodes"].push_back(nlohmann::json::object());
    EXPECT_THAT(refusal(), HasSubstr("limit of 10000 levels"));
}

TEST_F(GltfReader, RefusesAFilePastItsLimit) {
    write_file(folder / "huge.glb", "");
    std::filesystem::resize_file(folder / "huge.glb", (std::uintmax_t{1} << 31) + 1);
    EXPECT_THAT([&] { static_cast<void>(formats::read_model(folder / "huge.glb")); },
                testing::ThrowsMessage<InputError>(HasSubstr("bytes in one file")));
    gltf["buffers"][1] = {{"uri", "huge.glb"}, {"byteLength", 4}};
    EXPECT_THAT(refusal(), HasSubstr("bytes in one file"));
}

TEST_F(GltfReader, RefusesARealNumberThatIsNoSizeOrIndex) {
    gltf["buffers"][1] = {{"uri", "data.bin"}, {"byteLength", 48.0}};
    EXPECT_EQ(refusal(), "accepted");
    const nlohmann::json sound = gltf;
    for (const char* pointer : {"/buffers/1/byteLength", "/images/0/bufferView",
                                "/bufferViews/0/extensions/EXT_meshopt_compression/count"}) {
        for (const double number : {3e38, -1.0, 0.5}) {
            gltf = sound;
            gltf[nlohmann::json::json_pointer(pointer)] = number;
            EXPECT_THAT(refusal(), HasSubstr("no size or index")) << pointer;
        }
    }
}

TEST_F(GltfReader, SaysWhatIsWrongWithCompressedData) {
    gltf["buffers"][1]["byteLength"] = 48;
    gltf["bufferViews"][0]["buffer"] = 1;
    auto& packed = gltf["bufferViews"][0]["extensions"]["EXT_meshopt_compression"];
    packed = {{"buffer", 0},
              {"byteLength", 48},
              {"byteStride", 12},
              {"count", 4},
              {"mode", "ATTRIBUTES"}};
    EXPECT_THAT(refusal(), HasSubstr("meshopt data is damaged"));
    packed["filter"] = "QUATERNION";
    EXPECT_THAT(refusal(), HasSubstr("filter QUATERNION"));
    packed["count"] = 1'000'000'000;
    EXPECT_THAT(refusal(), HasSubstr("bytes of decompressed data"));
    gltf["bufferViews"][0] = {{"buffer", 0}, {"byteLength", 48}};
    gltf["accessors"][0].erase("bufferView");
    primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", 0},
                                                               {"attributes", {{"POSITION", 0}}}};
    EXPECT_THAT(refusal(), HasSubstr("Draco data is damaged"));
}

TEST_F(GltfReader, ReadsEachInstanceInTheDefaultSceneWithItsExtras) {
    const std::string extras = R"({"big":9007199254740993,"empty":{},"none":null})";
    gltf["nodes"] = {{{"mesh", 0}},
                     {{"mesh", 0}},
                     {{"mesh", 0}, {"children", {1}}, {"extras", nlohmann::json::parse(extras)}}};
    gltf["scenes"][1]["nodes"] = {2};
    gltf["scene"] = 1;
    const Model model = read().model;
    EXPECT_EQ(model.primitives.size(), 2);
    EXPECT_EQ(model.nodes.at(1).name, "node_1");
    EXPECT_EQ(model.nodes.at(1).parent, 0);
    EXPECT_EQ(model.nodes.at(0).extras, extras);
}

TEST_F(GltfReader, KeepsAFifthInfluenceThroughAUnitAndAValidGlb) {
    skin(0.2F, 0.2F);
    gltf["nodes"].push_back({{"children", {1, 2, 3, 4, 5}}});
    const formats::ImportedModel imported = read({.metres_per_unit = 2});
    EXPECT_TRUE(imported.warnings.empty());
    write_file(folder / "copy.glb", formats::model_glb(imported.model));
    EXPECT_TRUE(test::validate_glb(folder / "copy.glb"));
    EXPECT_NEAR(first_vertex(formats::read_model(folder / "copy.glb").model).x, 0.4, 1e-6);
}

TEST_F(GltfReader, BindsByIndexWhereAMeshAndItsBonesShareAName) {
    skin(0.2F, 0.2F);
    gltf["scenes"][0]["nodes"] = {0, 1, 2, 3, 4, 5};
    for (auto& node : gltf["nodes"]) {
        node["name"] = "arm";
    }
    write_file(folder / "copy.glb", formats::model_glb(read().model));
    EXPECT_NEAR(first_vertex(formats::read_model(folder / "copy.glb").model).x, 0.2, 1e-6);
}

TEST_F(GltfReader, KeepsANodeWithNothingInItThroughAValidGlb) {
    gltf["nodes"].push_back(nlohmann::json::object());
    gltf["nodes"][0]["children"] = {1};
    write_file(folder / "copy.glb", formats::model_glb(read().model));
    EXPECT_TRUE(test::validate_glb(folder / "copy.glb"));
    EXPECT_EQ(formats::read_model(folder / "copy.glb").model.nodes.at(1).parent, 0);
    write_file(folder / "whole.glb", formats::WholeGltf(gltf.dump(), folder / "model.gltf").glb());
    EXPECT_THAT(read_file(folder / "whole.glb"), testing::Not(HasSubstr("null")));
}

TEST_F(GltfReader, RenormalisesWeightsWithAWarning) {
    skin(0.075F, 0.3F);
    const formats::ImportedModel imported = read();
    EXPECT_NEAR(first_vertex(imported.model).x, 0.5, 1e-6);
    EXPECT_THAT(imported.warnings.at(0).message, HasSubstr("renormalised"));
}

TEST_F(GltfReader, WarnsOfWeightsOnceAFile) {
    skin(0.075F, 0.3F);
    auto& primitives = gltf["meshes"][0]["primitives"];
    const auto twin = primitives[0];
    primitives.push_back(twin);
    const formats::ImportedModel imported = read();
    ASSERT_EQ(imported.model.primitives.size(), 2U);
    EXPECT_EQ(imported.warnings.size(), 1U);
}

TEST_F(GltfReader, GivesAnUnweightedVertexToItsFirstJoint) {
    skin(0, 0);
    const formats::ImportedModel imported = read();
    EXPECT_EQ(first_vertex(imported.model), Vec3(0));
    EXPECT_THAT(imported.warnings.at(0).message, HasSubstr("no weight"));
}

TEST_F(GltfReader, NeedsATextureOnlyForItsColours) {
    gltf.update(
        nlohmann::json::parse(R"({"images": [{"uri": "wood.ppm"}], "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})"));
    primitive()["material"] = 0;
    EXPECT_EQ(refusal(), "accepted");
    EXPECT_THAT(refusal({.texture_colors = true}), HasSubstr("\"wood.ppm\" is missing"));
    write_file(folder / "wood.ppm", "P6 1 1 255\n\x80\x80\x80");
    EXPECT_NEAR(read({.texture_colors = true}).model.primitives[0].mesh.colors.at(0).r, 0.216,
                1e-3);
}

TEST_F(GltfReader, SaysWhatIsWrongWithADamagedFile) {
    const nlohmann::json sound = gltf;
    const std::vector<std::tuple<std::string, nlohmann::json, std::string>> faults = {
        {"/accessors/0/count", 5, "past the end of buffer view 0"},
        {"/bufferViews/0/byteOffset", 4, "past the end of its buffer"},
        {"/nodes/0/children/0", 0, "its own ancestor"},
        {"/nodes/0/mesh", 7, "mesh 7"},
        {"/meshes/0/primitives/0/material", 3, "material 3"},
        {"/extensionsRequired/0", "ACME_shapes", "ACME_shapes"}};
    for (const auto& [pointer, value, message] : faults) {
        gltf = sound;
        gltf[nlohmann::json::json_pointer(pointer)] = value;
        EXPECT_THAT(refusal(), HasSubstr(message));
    }
    gltf = sound;
    primitive()["indices"] = accessor<std::uint32_t>("SCALAR", 1, 5125, {0, 1, 4});
    EXPECT_THAT(refusal(), HasSubstr("vertex 4, of only 4"));
}

}  // namespace
}  // namespace haft

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/json/edit.h"
#include "formats/report/page/page.h"
#include "formats/report/viewer/viewer.h"
#include "geometry/animation/pose.h"
#include "tests/cli/page/chromium.h"
#include "tests/support/block_figure.h"
#include "validate/penetration/surface_cache.h"

namespace haft::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kScriptName = "</script><img src=x onerror=alert(1)>";

// Each rod fills its fist, and from 0.79 s of the swing is in the torso, which "excused" may touch.
constexpr const char* kViewerRecipe = R"json({
  "license": {"spdx": "CC0-1.0", "author": "haft contributors"},
  "items": {
    "rod": {"source": "rod.glb", "paint": [{"name": "shaft", "tone": "dark"}],
            "grip": {"from": [-0.06, 0, 0], "to": [0.06, 0, 0], "radius": 0.02}},
    "excused": {"from": "rod", "touches": [{"bone": "clothes"}]},
    "fisted": {"from": "rod", "fist": {"width": 0.08, "middle": 0.01}}
  },
  "bodies": {"orc": {"source": "orc.glb", "sockets": {
    "right": {"bone": "slot", "fist": {"width": 0.1, "middle": 0.003}},
    "back": {"bone": "clothes", "mount": true, "frame": {"x": [0, 1, 0.2], "y": "+x", "origin": [0.5, 1, 0.7]}}}}},
  "used": USED
})json";

int red_pixels(const json& halves) {
    return halves.at(0).get<int>() + halves.at(1).get<int>();
}

/// The greatest distance between a page's vertices and the nearest of `expected`.
double furthest_vertex(const json& numbers, const std::vector<Vec3>& expected) {
    double furthest = numbers.empty() ? kInfinity : 0;
    for (std::size_t at = 0; at < numbers.size(); at += 3) {
        const Vec3 shown(numbers[at].get<double>(), numbers[at + 1].get<double>(),
                         numbers[at + 2].get<double>());
        double nearest = kInfinity;
        for (const Vec3& point : expected) {
            nearest = std::min(nearest, glm::distance(shown, point));
        }
        furthest = std::max(furthest, nearest);
    }
    return furthest;
}

// Adds a box with six weights a vertex and a morph target, and a clip with each kind of key.
Model supple_figure() {
    Model model = block_figure();
    Primitive tail{.node = 6, .mesh = box_mesh({-1, 0, -1}, {-0.8, 0.5, -0.9}), .skin = 0};
    model.nodes.push_back({.name = "tail", .parent = 0, .morph_weights = {0.25}});
    Skin& skin = model.skins.emplace_back();
    Clip clip{"supple", 1};
    for (int joint = 0; joint < 6; ++joint) {
        const int node = 7 + joint;
        model.nodes.push_back({fmt::format("tail{}", joint), joint == 0 ? 0 : node - 1});
        model.nodes.back().rest.translation = {0, 0.1, 0};
        skin.joints.push_back(node);
        skin.joint_from_mesh.push_back(translation_matrix({0, -0.1 * (joint + 1), 0}));
    }
    tail.influences_per_vertex = 6;
    tail.morph_targets.emplace_back();
    for (std::uint32_t vertex = 0; vertex < 8; ++vertex) {
        for (std::uint32_t joint = 0; joint < 6; ++joint) {
            tail.influences.push_back({joint, static_cast<float>((joint + vertex) % 6 + 1) / 21});
        }
        tail.morph_targets[0].emplace_back(0, 0.02 * vertex, 0.1);
    }
    model.primitives.push_back(tail);
    const Vec4 still(0, 0, 0, 1);
    const Vec4 turned(0, 0.6, 0, 0.8);
    const Vec4 slope(0.5, 0.2, -0.3, 0);
    const std::vector<double> times{0, 0.5, 1};
    clip.channels = {
        {1, Property::kRotation, 0, Interpolation::kLinear, times, {still, -turned, still}},
        {7,
         Property::kRotation,
         0,
         Interpolation::kCubic,
         {0, 1},
         {slope, still, slope, -slope, turned, slope}},
        {8,
         Property::kTranslation,
         0,
         Interpolation::kCubic,
         {0, 1},
         {slope, still, slope, slope, turned, slope}},
        {10,
         Property::kScale,
         0,
         Interpolation::kStep,
         times,
         {Vec4(1), Vec4(1, 2, 0.5, 0), Vec4(1)}},
        {12, Property::kRotation, 0, Interpolation::kStep, times, {turned, still, turned}},
        {6, Property::kWeight, 0, Interpolation::kLinear, times, {Vec4(0), Vec4(1), Vec4(0.5)}}};
    model.clips.push_back(clip);
    return model;
}

class Viewer : public testing::Test {
protected:
    void write_project(const Model& figure, const std::string& used) {
        Model model{.nodes = {{"rod"}}};
        model.primitives = {{.node = 0, .mesh = rod}};
        std::string recipe = kViewerRecipe;
        write_file(dir / "rod.glb", formats::model_glb(model));
        write_file(dir / "orc.glb", formats::model_glb(figure));
        write_file(dir / "haft.json", recipe.replace(recipe.find("USED"), 4, used));
    }

    int haft(const std::vector<std::string>& arguments) {
        const Outcome outcome = run_haft(arguments, dir.path());
        EXPECT_LT(outcome.exit_code, 2) << outcome.err;
        return outcome.exit_code;
    }

    [[nodiscard]] json output(const std::string& name) const {
        return json::parse(read_file(dir / "out" / name));
    }

    /// Takes the steps of tests/support/reader.mjs. False where there is no browser.
    bool use_page(const std::string& steps) {
        json seen;
        run_in_chromium("reader.mjs", {(dir / "out/report.html").string(), steps}, seen);
        found = seen.is_null() ? json() : seen["found"];
        return !found.is_null();
    }

    /// Puts a line that was copied from the page into the recipe.
    void paste(std::vector<std::string> path, const json& line) {
        const json member = json::parse("{" + line.get<std::string>() + "}");
        path.push_back(member.begin().key());
        write_file(dir / "haft.json", formats::with_json_value(read_file(dir / "haft.json"), "",
                                                               path, member.front().dump()));
    }

    void expect_placed_as_shown(const json& item, const std::string& body,
                                const std::string& pairing) const {
        const json hold = output(body + ".manifest.json")
                              .at("pairings")
                              .at(pairing)
                              .at("hold")
                              .at(item.at("socket").get<std::string>());
        const auto numbers = [&](const char* key) {
            return hold.at(key).get<std::vector<double>>();
        };
        const auto [t, r, s] =
            std::array{numbers("translation"), numbers("rotation"), numbers("scale")};
        const Mat4 placement =
            to_matrix({{t[0], t[1], t[2]}, Quat(r[3], r[0], r[1], r[2]), {s[0], s[1], s[2]}});
        for (int at = 0; at < 16; ++at) {
            // The manifest rounds to seven places.
            EXPECT_NEAR(item["placement"][at].get<double>(), placement[at / 4][at % 4], 1e-5);
        }
    }

    /// Picks a finding whose clip starts clear, and expects red at its frame and none at the start.
    /// `then` is more steps, whose results are left in `found`.
    bool expect_red_only_when_failing(const std::string& then) {
        const json pairings = output("clip-report.json")["pairings"];
        for (std::size_t pairing = 0; pairing < pairings.size(); ++pairing) {
            const json& findings = pairings[pairing]["findings"];
            for (std::size_t at = 0; at < findings.size(); ++at) {
                const json& finding = findings[at];
                if (std::ranges::any_of(findings, [&](const json& other) {
                        return other["clip"] == finding["clip"] &&
                               (other["clip"].is_null() || other["ranges"][0][0] < 0.05);
                    })) {
                    continue;
                }
                const std::string chip =
                    fmt::format("[data-pairing='{}'][data-finding='{}']", pairing, at);
                if (!use_page(fmt::format(
                        R"([["click", ".problem:has({0}) h3"], ["click", ".problem {0}"], ["distance", {1}],
                            ["key", "Home"], ["red"], ["fill", "#scrubber", {2}], ["red"], {3}])",
                        chip, finding["point"].dump(), finding["frame"].dump(), then))) {
                    return false;
                }
                // The check measured at a point of one of the two surfaces.
                EXPECT_LT(found[0].get<double>(), kMillimetre);
                EXPECT_EQ(red_pixels(found[1]), 0);
                EXPECT_GT(red_pixels(found[2]), 20);
                found.erase(found.begin(), found.begin() + 3);
                return true;
            }
        }
        ADD_FAILURE() << "no failing clip starts clear";
        return false;
    }

    const Mesh rod = box_mesh({-0.1, -0.01, -0.01}, {0.9, 0.01, 0.01});
    TempDir dir;
    json found;
};

TEST_F(Viewer, ShowsOnlyWhatFailsInRedAndFollowsKeysLinksAndFilters) {
    Model figure = block_figure();
    figure.clips.back().name = kScriptName;
    write_project(
        figure,
        R"([{"body": "orc", "hold": {"right": ["rod", "excused"]}, "fit": {"multiplier": 1}}])");
    ASSERT_EQ(haft({"check", "--pictures", "--no-cache", "--jobs", "1"}), 1);
    const std::string page = read_file(dir / "out/report.html");
    ASSERT_EQ(haft({"check", "--pictures", "--no-cache", "--jobs", "3"}), 1);
    EXPECT_TRUE(read_file(dir / "out/report.html") == page);
    if (!use_page(R"([
        ["red"], ["texts", "#clip"], ["texts", "#track i"], ["inject"],
        ["key", "Home"], ["red"], ["key", "ArrowRight"], ["address", "frame=1"], ["pose"],
        ["reload"], ["pose"], ["play"], ["pose"],
        ["camera"], ["key", "a"], ["camera"], ["key", "-"], ["camera"],
        ["click", "#grid tr:has([title='orc/excused']) [data-at='1']"], ["key", "End"], ["red"],
        ["click", "#adjust"], ["fill", "[aria-label='nudge palm']", 0.001], ["red"],
        ["fill", "[aria-label='nudge haft']", -0.5], ["red"], ["texts", "#unchecked"],
        ["texts", ".recipe span"],
        ["select", "#filter-pairing", "orc/excused"], ["texts", ".problem"],
        ["select", "#filter-pairing", "orc/rod"], ["texts", ".problem"], ["texts", "#grid tbody th"],
        ["select", "#filter-status", "accepted"], ["texts", ".problem"],
        ["select", "#filter-status", "new"], ["select", "#filter-clip", "Rig|idle"], ["texts", ".problem"],
        ["select", "#filter-clip", "All clips"], ["select", "#filter-severity", "hidden"], ["texts", ".problem"]
      ])")) {
        return;
    }

    auto next = found.begin();
    EXPECT_GT(red_pixels(*next++), 20) << "it opens at the worst frame";
    EXPECT_THAT(next++->at(0).get<std::string>(), HasSubstr(kScriptName));
    EXPECT_EQ(next++->size(), 1) << "the failing range is marked";
    EXPECT_EQ(*next++, false) << "no other script may run";
    EXPECT_EQ(red_pixels(*next++), 0) << "the haft is allowed in its fist";
    EXPECT_THAT(next++->get<std::string>(), testing::StartsWith("#pairing=orc/rod&clip="));
    const json stepped = *next++;
    EXPECT_GT(stepped["time"], 0);
    EXPECT_EQ(*next++, stepped) << "the address leads back";
    EXPECT_NE(next++->at("time"), stepped["time"]) << "it plays";
    EXPECT_NE(next[0], next[1]) << "it orbits";
    EXPECT_NE(next[1], next[2]) << "it zooms";
    next += 3;
    EXPECT_EQ(red_pixels(*next++), 0) << "a touch is allowed";
    EXPECT_EQ(red_pixels(*next++), 0) << "and still is once the item has moved";
    EXPECT_GT(red_pixels(*next++), 20) << "the grip has left the fist";
    EXPECT_THAT(next++->at(0).get<std::string>(), HasSubstr("Unchecked until haft runs again"));
    EXPECT_THAT(next++->at(0).get<std::string>(), HasSubstr(R"("used" entry)"))
        << "it outranks fits";
    std::vector<std::size_t> counts;
    std::transform(next, found.end(), std::back_inserter(counts),
                   [](const json& texts) { return texts.size(); });
    EXPECT_THAT(counts, ElementsAre(0, 1, 1, 0, 0, 0));
}

TEST_F(Viewer, SaysWhenALinkNamesWhatItLacks) {
    write_project(block_figure(), R"([{"body": "orc", "hold": {"right": "rod"}}])");
    ASSERT_EQ(haft({"check", "--pictures"}), 1);
    if (use_page(R"([["go", "pairing=orc/rod&clip=gone"], ["texts", "#lost"],
                     ["go", "pairing=orc/gone"], ["texts", "#lost"],
                     ["click", ".problem h3"], ["texts", "#lost"]])")) {
        EXPECT_THAT(found[0].at(0).get<std::string>(), HasSubstr(R"(the clip "gone")"));
        EXPECT_THAT(found[1].at(0).get<std::string>(), HasSubstr(R"(the pairing "orc/gone")"));
        EXPECT_TRUE(found[2].empty());
    }
}

TEST_F(Viewer, PosesAreHaftsAndCopiedLinesGiveThePlacementShown) {
    const Model figure = supple_figure();
    write_project(
        figure,
        R"([{"body": "orc", "hold": {"back": "rod", "right": "fisted"}, "check": {"gap_mm": 20}}])");
    haft({"check", "--pictures"});
    std::string steps = "[";
    for (const char* frame : {"0.3", "0.9", "1.4", "7.7", "21.2"}) {
        steps += fmt::format(
            R"(["go", "pairing=orc/rod%2Bfisted&clip=supple&frame={}"], ["pose"],)", frame);
    }
    if (!use_page(steps + R"(
        ["click", "#adjust"], ["select", "#adjusted-item", "fisted on right"],
        ["fill", "[aria-label='nudge palm']", 0.012], ["fill", "[aria-label='nudge haft slider']", -0.02],
        ["fill", "[aria-label='turn palm']", 20], ["fill", "[aria-label='turn haft']", -35],
        ["fill", "[aria-label='turn knuckles']", 50], ["fill", "[aria-label='multiplier']", 2.2],
        ["click", ".recipe .copy"], ["clipboard"], ["select", "#adjusted-item", "rod on back"],
        ["fill", "[aria-label='origin y']", 1.05], ["fill", "[aria-label='swivel x']", 15],
        ["fill", "[aria-label='swivel z']", -40], ["click", ".recipe:last-child .copy"], ["clipboard"],
        ["pose"], ["click", "#reset"], ["go", "pairing=orc/rod%2Bfisted&clip=Rig|idle"], ["red"],
        ["texts", ".lane"]])")) {
        return;
    }

    for (int at = 0; at < 5; ++at) {
        const Pose pose = pose_at(figure, figure.clips.back(), found[at]["time"]);
        std::vector<Vec3> body;
        for (const Primitive& primitive : figure.primitives) {
            std::ranges::copy(posed_positions(figure, primitive, pose), std::back_inserter(body));
        }
        EXPECT_LT(furthest_vertex(found[at]["body"], body), kMillimetre) << found[at]["time"];
        // The fists' widths scale it by 1.25, and their middles move it.
        const Mat4 held = pose.world_from_node[3] * translation_matrix({0.003 - 0.0125, 0, 0}) *
                          scale_matrix(Vec3(1.25));
        EXPECT_LT(
            furthest_vertex(found[at]["items"][1]["vertices"], transformed(rod, held).positions),
            kMillimetre);
    }
    EXPECT_GT(found[4]["time"], 0.5) << "past the first step";
    EXPECT_GT(red_pixels(found[8]), 5) << "a line crosses the gap to the mounted rod";
    EXPECT_THAT(found[9].get<std::vector<std::string>>(), ElementsAre(HasSubstr("off the body")));
    paste({"fits", "pairings"}, found[5]);
    paste({"bodies", "orc", "sockets", "back"}, found[6]);
    ASSERT_EQ(haft({"bake"}), 0);
    ASSERT_EQ(found[7]["items"].size(), 2);
    for (const json& item : found[7]["items"]) {
        expect_placed_as_shown(item, "orc", "orc/rod+fisted");
    }
    EXPECT_NE(found[7]["items"][0]["placement"], found[4]["items"][0]["placement"]);
}

TEST_F(Viewer, AMendedClipPlaysBesideItsOriginalAndAMovedItemIsShownOnce) {
    const auto body = std::make_shared<const Body>(Body{"orc", block_figure()});
    const auto item = std::make_shared<const BakedItem>(BakedItem{"rod", rod, {{"shaft", 0, 12}}});
    Pairing pairing{.name = "orc/rod", .body = body, .clips = {1}};
    pairing.attachments = {{.socket = "back", .item = item, .bone = 0, .stays = {{1, 0, 0.2}}},
                           {.socket = "right",
                            .item = item,
                            .bone = 3,
                            .hand = 1,
                            .grips = {{{{-0.06, 0, 0}, {0.06, 0, 0}, 0.02}, 1}},
                            .stays = {{1, 0.2, 1}}}};
    // The mended swing holds still.
    pairing.mended = {nullptr, std::make_shared<const Clip>(body->model.clips[0])};
    const validate::SurfaceCache prepared;
    const RiggedSurface* surface = &prepared.of(*body, pairing.attachments[0]);
    const formats::ViewedPairing viewed{.pairing = pairing,
                                        .surfaces = {&prepared.of(body), surface, surface}};
    formats::Page page;
    page.report.pairings = {{.name = "orc/rod", .clips = {"Rig|swing"}, .spans = {{0, 1}}}};
    page.viewer = formats::viewer_data(page.report, {&viewed, 1});
    create_directory(dir / "out");
    write_file(dir / "out/report.html", formats::report_html(page));
    if (!use_page(
            R"([["key", "Home"], ["pose"], ["key", "End"], ["key", "b"], ["pose"], ["red"], ["texts", "#sides span"],
                      ["click", "[data-comparison=ghost]"], ["red"]])")) {
        return;
    }

    for (const auto& [at, socket] : {std::pair(0, "back"), std::pair(1, "right")}) {
        ASSERT_EQ(found[at]["items"].size(), 1);
        EXPECT_EQ(found[at]["items"][0]["socket"], socket);
    }
    EXPECT_GT(found[2][0], 5);
    EXPECT_EQ(found[2][1], 0);
    EXPECT_EQ(found[3], json({"Before", "Mended"}));
    EXPECT_EQ(red_pixels(found[4]), 0);
}

TEST_F(Viewer, AGarmentIsSkinnedAndTheSkinThatShowsThroughItIsRed) {
    const auto body = std::make_shared<const Body>(Body{"orc", block_figure()});
    // It lies within the torso. Its corners at +x follow the hand by a tenth.
    const Mesh vest = box_mesh({0.45, 0.95, 0.45}, {0.55, 1.05, 0.55});
    Skinning skinning{{{0, 1}, {Mat4(1), translation_matrix({0, -1, 0})}}};
    std::vector<Vec3> swung;
    for (const Vec3& corner : vest.positions) {
        const float on_hand = corner.x > 0.5 ? 0.1F : 0;
        skinning.influences.insert(skinning.influences.end(),
                                   {{0, 1 - on_hand}, {1, on_hand}, {}, {}});
        swung.push_back(corner + Vec3(0, 0, 0.5 * on_hand));
    }
    Pairing pairing{.name = "orc/clothes", .body = body, .clips = {1}};
    pairing.attachments = {{.socket = "vest",
                            .item = std::make_shared<const BakedItem>(
                                BakedItem{"clothes/vest", vest, {{"cloth", 0, 12}}}),
                            .bone = 0,
                            .worn = true,
                            .skinning = std::make_shared<const Skinning>(skinning)}};
    const validate::SurfaceCache prepared;
    const formats::ViewedPairing viewed{
        .pairing = pairing,
        .surfaces = {&prepared.of(body), &prepared.of(*body, pairing.attachments[0])},
        .shown_skin = {{{12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23}}}};
    const Finding shows{.kind = ContactKind::kShows,
                        .item = "clothes/vest",
                        .part = "cloth",
                        .socket = "vest",
                        .piece = "torso",
                        .clip = "Rig|swing",
                        .depth_mm = 50,
                        .point = {0.5, 1, 0.6},
                        .ranges = {{0, 0.5}}};
    formats::Page page;
    page.report.pairings = {
        {.name = "orc/clothes", .clips = {"Rig|swing"}, .findings = {shows}, .spans = {{0, 1}}}};
    page.viewer = formats::viewer_data(page.report, {&viewed, 1});
    create_directory(dir / "out");
    write_file(dir / "out/report.html", formats::report_html(page));
    if (!use_page(R"([["red"], ["key", "End"], ["red"], ["pose"]])")) {
        return;
    }

    EXPECT_GT(red_pixels(found[0]), 100);
    EXPECT_EQ(red_pixels(found[1]), 0);
    EXPECT_LT(furthest_vertex(found[2]["items"][0]["vertices"], swung), 1e-6);
}

TEST_F(Viewer, AFitCopiedFromTheSamplesPageIsCheckedAndItsFindingShowsRed) {
    ASSERT_EQ(haft({"init", "."}), 0);
    const std::vector<std::string> check{"check", "--pictures", "--only", "orc/spear"};
    ASSERT_EQ(haft(check), 0);
    if (!use_page(R"([["click", "#close"], ["red"], ["click", "#adjust"],
                      ["fill", "[aria-label='turn knuckles']", 30], ["click", ".recipe .copy"], ["clipboard"], ["pose"]])")) {
        return;
    }
    EXPECT_EQ(red_pixels(found[0]), 0);
    const json shown = found[2]["items"][0]["placement"];

    paste({"fits", "pairings"}, found[1]);
    ASSERT_EQ(haft(check), 1);
    ASSERT_TRUE(expect_red_only_when_failing(R"(["pose"])"));
    for (int at = 0; at < 16; ++at) {
        EXPECT_NEAR(found[0]["items"][0]["placement"][at].get<double>(), shown[at].get<double>(),
                    1e-9);
    }
}

TEST_F(Viewer, TheArmourysPageIsSmallShowsRedAndGivesAFit) {
    SKIP_WITHOUT_TEST_DATA();
    std::string recipe = read_file(*test_data() / "cases/armoury.json");
    for (std::size_t at = 0; (at = recipe.find("../data", at)) != std::string::npos; at += 2) {
        recipe.replace(at, 2, std::filesystem::canonical(*test_data()).string());
    }
    write_file(dir / "haft.json", recipe);
    // Sampling takes less time, and the page has the same bodies, items and clips.
    ASSERT_EQ(haft({"check", "--pictures", "--fps", "3"}), 1);
    EXPECT_LE(file_size(dir / "out/report.html"), 10'000'000);
    if (!expect_red_only_when_failing(
            R"(["click", "#adjust"], ["fill", "[aria-label='turn haft']", 30],
               ["click", ".recipe .copy"], ["clipboard"])")) {
        return;
    }

    EXPECT_THAT(found[0].get<std::string>(), HasSubstr(R"("turn": [0, 30, 0])"));
    paste({"fits", "pairings"}, found[0]);
    EXPECT_LT(haft({"check", "--only", "knight/sword", "--fps", "1"}), 2);
}

}  // namespace
}  // namespace haft::test

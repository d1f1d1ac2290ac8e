#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/image/png.h"
#include "formats/report/page/page.h"
#include "tests/cli/page/chromium.h"
#include "tests/support/block_figure.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

constexpr const char* kMarkupName = "<img src=x onerror=alert(1)>";

// "rod" swings through the torso, and "wand" points away from it.
constexpr const char* kPageRecipe = R"json({
  "license": {"spdx": "CC0-1.0", "author": "<b>haft</b> contributors", "source": "https://example.org/?a&b"},
  "items": {
    "rod": {"source": "rod.glb", "paint": [{"name": "shaft", "tone": "dark"}],
            "grip": {"from": [-0.06, 0, 0], "to": [0.06, 0, 0], "radius": 0.02}},
    "wand": {"from": "rod", "frame": {"x": "-x"},
             "license": {"spdx": "MIT", "author": "haft contributors", "source": "javascript:alert(1)"}}
  },
  "bodies": {"orc": {"source": "orc.glb", "sockets": {"right": {"bone": "slot"}}}},
  "used": [{"body": "orc", "hold": {"right": ["rod", "wand"]}}]
})json";

class ReportPage : public testing::Test {
protected:
    ReportPage() {
        Model rod{.nodes = {{"rod"}}};
        rod.primitives = {{.node = 0, .mesh = box_mesh({-0.1, -0.01, -0.01}, {0.9, 0.01, 0.01})}};
        Model figure = block_figure();
        figure.clips.back().name = kMarkupName;
        write_file(dir / "rod.glb", formats::model_glb(rod));
        write_file(dir / "orc.glb", formats::model_glb(figure));
        write_file(dir / "haft.json", kPageRecipe);
    }

    /// Reads a page into `seen`, and checks what must hold for every page.
    void open(const std::string& name) {
        run_in_chromium("browser.mjs", {(dir / name).string()}, seen);
        if (seen.is_null()) {
            return;
        }
        EXPECT_EQ(seen["requests"], nlohmann::json::array());
        EXPECT_EQ(seen["handlers"], 0);
        EXPECT_EQ(seen["brokenLinks"], 0);
        EXPECT_EQ(seen["overflows"], false);
        EXPECT_NE(seen["backgrounds"]["light"], seen["backgrounds"]["dark"]);
        EXPECT_THAT(seen["pictureWidths"].get<std::vector<int>>(), testing::Each(testing::Gt(0)));
    }

    TempDir dir;
    nlohmann::json seen;
};

TEST_F(ReportPage, WithoutScriptsAgreesWithTheClipReportAndKeepsNamesAsText) {
    ASSERT_EQ(run_haft({"build"}, dir.path()).exit_code, 1);
    open("out/report.html");
    if (seen.is_null()) {
        return;
    }

    const auto report = nlohmann::json::parse(read_file(dir / "out/clip-report.json"));
    for (const auto& pairing : report["pairings"]) {
        for (const std::string clip : pairing["clips"]) {
            int findings = 0;
            for (const auto& finding : pairing["findings"]) {
                findings += finding["clip"] == clip ? 1 : 0;
            }
            const auto& cell = seen["grid"].at(pairing["name"].get<std::string>()).at(clip);
            EXPECT_EQ(cell["status"], findings > 0 ? "failed" : "passed");
            EXPECT_EQ(cell["findings"], findings);
        }
    }
    EXPECT_EQ(seen["grid"]["orc/rod"][kMarkupName]["linkedClip"], kMarkupName);
    EXPECT_EQ(seen["pictureWidths"].size(), 3);  // Two grips, and the shaft in the torso.
    EXPECT_THAT(seen["problems"].get<std::vector<std::string>>(),
                testing::ElementsAre(testing::HasSubstr(kMarkupName)));
    EXPECT_THAT(
        seen["outsideLinks"].get<std::vector<std::string>>(),
        testing::ElementsAre(testing::StartsWith("./findings/"), testing::StartsWith("./grips/"),
                             testing::StartsWith("./grips/"), "https://example.org/?a&b"));
    EXPECT_THAT(seen["text"].get<std::string>(), testing::HasSubstr("<b>haft</b> contributors"));
}

TEST_F(ReportPage, ShowsEveryStatusAmongAHundredPairingsAndEmbedsOnlyTheWorstPictures) {
    formats::Page page{.unchecked = {"left out"}};
    PairingResult result;
    for (int clip = 0; clip < 76; ++clip) {
        result.clips.push_back("clip " + std::to_string(clip));
        result.spans.push_back({0, 2});
    }
    result.findings = {{.clip = "clip 0", .ranges = {{0.5, 1.5}}},
                       {.clip = "clip 1", .accepted = true}};
    result.undecided = {{.clip = "clip 2", .range = {0, 1}}};
    for (int pairing = 0; pairing < 100; ++pairing) {
        result.name = "pairing " + std::to_string(pairing);
        page.report.pairings.push_back(result);
    }
    // Each picture is as wide as its pairing's number, and the last pairing's finding is the worst.
    page.report.pairings.back().findings[0].severity = Severity::kGlaring;
    std::vector<Picture> pictures;
    for (int pairing = 95; pairing < 100; ++pairing) {
        pictures.push_back({std::to_string(pairing) + ".png",
                            formats::encode_png(blank_image(pairing, 5, {1, 2, 3})),
                            "pairing " + std::to_string(pairing), "finding", 0});
    }
    page.pictures = pictures;
    write_file(dir / "page.html", formats::report_html(page));
    open("page.html");
    if (seen.is_null()) {
        return;
    }

    auto& row = seen["grid"]["pairing 99"];
    std::vector<std::string> statuses;
    std::set<std::string> signs;
    for (const auto& cell : {row["clip 0"], row["clip 1"], row["clip 2"], row["clip 75"],
                             seen["grid"]["left out"]["clip 0"]}) {
        statuses.push_back(cell["status"]);
        signs.insert(cell["sign"].get<std::string>());
    }
    EXPECT_THAT(statuses,
                testing::ElementsAre("failed", "accepted", "undecided", "passed", "unchecked"));
    EXPECT_EQ(signs.size(), 5);
    // 0.5 to 1.5 s of 2 s, to within a pixel of a bar over 100 wide.
    EXPECT_NEAR(row["clip 0"]["ranges"][0][0].get<double>(), 0.25, 0.01);
    EXPECT_NEAR(row["clip 0"]["ranges"][0][1].get<double>(), 0.75, 0.01);
    EXPECT_EQ(seen["pictureWidths"], nlohmann::json::array({99, 95, 96, 97}));
    EXPECT_THAT(seen["outsideLinks"].get<std::vector<std::string>>(),
                testing::Contains("./98.png"));
}

TEST_F(ReportPage, CreditsGiveEachItemsTermsAndTheSameChangesAsTheGlb) {
    ASSERT_EQ(run_haft({"bake"}, dir.path()).exit_code, 0);

    const std::string credits = read_file(dir / "out/CREDITS.md");
    const std::string changes = "Converted to glTF, reframed, repainted and given a new material.";
    EXPECT_THAT(credits,
                testing::HasSubstr("## rod\n\n- Author: \\<b\\>haft\\</b\\> contributors\n"
                                   "- Licence: CC0-1.0\n- Source: <https://example.org/?a&b>\n"));
    EXPECT_THAT(credits,
                testing::EndsWith("- Source: javascript:alert(1)\n- Changes: " + changes + "\n"));
    EXPECT_THAT(read_file(dir / "out/set-items.glb"), testing::HasSubstr(changes));
}

}  // namespace
}  // namespace haft::test

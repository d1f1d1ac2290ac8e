// A whole cast: every real body, with six weapons each, as `haft init --from` places them.

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "core/files.h"
#include "formats/import/model_reader.h"
#include "tests/bench/rows.h"
#include "tests/bench/tenfold.h"
#include "tests/support/workspace.h"

namespace haft::bench {
namespace {

constexpr std::size_t kClipsOfCastMember = 4;

constexpr std::array kCastWeapons{"kaykit/gltf/sword_1handed.gltf", "kaykit/gltf/dagger.gltf",
                                  "kaykit/gltf/axe_2handed.gltf",   "kaykit/gltf/staff.gltf",
                                  "props/lowpoly-fbx/Spear.fbx",    "squire/Pistol.fbx"};

// A body, then any files of its clips.
std::vector<std::vector<std::string>> cast_members() {
    return {{"kaykit/Knight.glb"},
            {"kaykit/Mage.glb"},
            {"mannequin/AnimationLibrary_Godot_Standard.gltf"},
            {"platformer/Character.gltf"},
            {"ranger/superhero.gltf", "ranger/anims1.glb"},
            {"rigs/RobotExpressive.glb"},
            {"rigs/kenney-soldier.glb"},
            {"sintel/human-sintel.glb", "sintel/human-addon-animations.glb"},
            {"squire/KnightCharacter.fbx"}};
}

// Adds a member with each of its weapons in `sizes` sizes.
void add_cast_member(const Workload& work, const std::vector<std::string>& files, int sizes,
                     nlohmann::json& cast) {
    const std::filesystem::path data = *test::test_data() / "data";
    const std::string name = fmt::format("member{}", cast["bodies"].size());
    const std::filesystem::path folder = work.scratch / name;
    if (!exists(folder)) {
        Job init{{test::haft_binary(), "init", folder, "--from"}};
        for (const std::string& file : files) {
            init.command.push_back(data / file);
        }
        for (const char* weapon : kCastWeapons) {
            init.command.push_back(data / weapon);
        }
        run_job(init);
    }
    const nlohmann::json own = portable_recipe(folder / "haft.json");
    const nlohmann::json& body = cast["bodies"][name] = own.at("bodies").front();
    const std::vector<Clip> clips = formats::read_model(data / files.back()).model.clips;
    nlohmann::json used = {{"body", name}};
    for (std::size_t at = 0; at < kClipsOfCastMember; ++at) {
        used["clips"].push_back(clips[(2 * at + 1) * clips.size() / (2 * kClipsOfCastMember)].name);
    }
    const std::string hand =
        body.at("sockets").contains("hand_r") ? "hand_r" : body.at("sockets").begin().key();
    for (const auto& [weapon, item] : own.at("items").items()) {
        for (int size = 0; size < sizes; ++size) {
            const std::string copy = fmt::format("{}_{}_{}", name, weapon, size);
            cast["items"][copy] = item;
            cast["items"][copy]["size"] =
                item.value("size", 1.0) * (sizes == 1 ? 1 : factor_of_copy(size));
            used["hold"][hand].push_back(copy);
        }
    }
    cast["used"].push_back(used);
}

Job cast_check(const Workload& work, int sizes) {
    nlohmann::json cast = {{"version", 1}};
    for (const std::vector<std::string>& files : cast_members()) {
        add_cast_member(work, files, sizes, cast);
    }
    return cold_check(work, save_recipe(work.scratch / fmt::format("cast-{}.json", sizes), cast));
}

}  // namespace

void tenfold_cast_beside_plain(const Workload& work, Table& table) {
    if (!test::test_data()) {
        table.skip("10× a cast", "The cast", "no HAFT_TEST_DATA");
        return;
    }
    const std::vector<Job> jobs{cast_check(work, 10), cast_check(work, 1)};
    const std::vector<Timing> timings = time_jobs(jobs, std::min(work.runs, 3));
    const auto pairings_of = [](const Job& job) {
        return nlohmann::json::parse(read_file(job.out / "clip-report.json")).at("pairings").size();
    };
    Comparison row =
        allowance(fmt::format("A cast of {} pairings", pairings_of(jobs[0])), timings[0],
                  fmt::format("{} pairings", pairings_of(jobs[1])), timings[1].seconds, 10);
    require(row, "memory too", timings[0].peak_mb <= 10 * timings[1].peak_mb,
            fmt::format("from {:.0f} MB", timings[1].peak_mb));
    table.add(row);
}

}  // namespace haft::bench

#include "tests/bench/workload.h"

#include <regex>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "formats/import/model_reader.h"
#include "tests/bench/tenfold.h"
#include "tests/support/workspace.h"

namespace haft::bench {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

Workload sample_workload(const fs::path& scratch, int runs) {
    const fs::path sample = scratch / "sample";
    run_job({{test::haft_binary(), "init", sample}});
    json recipe = portable_recipe(sample / "haft.json");
    // The figures are for a plain item.
    json sword = recipe.at("items").at("sword");
    sword.erase("finish");
    for (json& rule : sword.at("paint")) {
        rule.erase("gem");
    }
    recipe["items"] = {{"sword", sword}};
    recipe["used"] =
        json::parse(R"([{"body": "orc", "hold": {"hand_r": "sword"}, "skip": ["aim*"]}])");
    recipe.erase("fits");
    recipe.erase("check");
    recipe.erase("gear");
    recipe.erase("sprites");
    recipe.erase("flights");
    recipe.at("bodies").erase("runt");
    const fs::path prop = scratch / "dense-sword.glb";
    write_file(prop, formats::model_glb(with_tenfold_triangles(
                         formats::read_model(sample / "models/sword.glb").model)));
    return {"orc", save_recipe(scratch / "orc-sword.json", recipe), prop, scratch, runs};
}

}  // namespace

Job cold_check(const Workload& work, const fs::path& recipe,
               const std::vector<std::string>& flags) {
    const fs::path out =
        work.scratch / fmt::format("out-{}{}", recipe.stem().string(), fmt::join(flags, ""));
    Job job{{test::haft_binary(), "check", recipe, "-o", out, "--no-cache"}, out, 1};
    job.command.insert(job.command.end(), flags.begin(), flags.end());
    return job;
}

json portable_recipe(const fs::path& path) {
    // A comment in `init`'s recipes may follow the last entry's comma.
    const std::regex last_comma(R"(,((\s*//.*\n)*\s*[}\]]))");
    json recipe = json::parse(std::regex_replace(read_file(path), last_comma, "$1"), nullptr, true,
                              /*ignore_comments=*/true);
    for (const char* section : {"items", "bodies"}) {
        for (json& entry : recipe.at(section)) {
            for (const char* key : {"source", "animations"}) {
                if (entry.contains(key)) {
                    // A lone string iterates as itself.
                    for (json& file : entry[key]) {
                        file = (path.parent_path() / file.get<std::string>()).string();
                    }
                }
            }
        }
    }
    return recipe;
}

fs::path save_recipe(const fs::path& path, const json& recipe) {
    write_file(path, recipe.dump(2));
    return path;
}

fs::path write_with_body(const Workload& work, const std::string& name,
                         const std::function<Model(Model)>& change) {
    json recipe = portable_recipe(work.recipe);
    json& source = recipe.at("bodies").at(work.body).at("source");
    const fs::path changed = work.scratch / (name + ".glb");
    write_file(changed,
               formats::model_glb(change(formats::read_model(source.get<std::string>()).model)));
    source = changed.string();
    return save_recipe(work.scratch / (name + ".json"), recipe);
}

Workload find_workload(const fs::path& scratch, int runs) {
    if (const auto data = test::test_data()) {
        return {"knight", *data / "cases/knight-sword.json", *data / "data/props/sword/sword.obj",
                scratch, runs};
    }
    return sample_workload(scratch, runs);
}

fs::path write_tenfold_triangles(const Workload& work) {
    return write_with_body(work, "triangles", with_tenfold_triangles);
}

fs::path write_tenfold_clips(const Workload& work) {
    return write_with_body(work, "clips", with_tenfold_clips);
}

fs::path write_tenfold_pairings(const Workload& work) {
    json recipe = portable_recipe(work.recipe);
    const json sword = recipe.at("items").at("sword");
    json& held = recipe.at("used").at(0).at("hold").at("hand_r");
    held = json::array();
    recipe["items"].clear();
    for (int copy = 0; copy < 10; ++copy) {
        const std::string name = "sword_" + std::to_string(copy);
        recipe["items"][name] = sword;
        recipe["items"][name]["size"] = factor_of_copy(copy);
        // A fit to the holder's fist would bring every size back to the same one.
        recipe["items"][name].erase("fist");
        held.push_back(name);
    }
    return save_recipe(work.scratch / "pairings.json", recipe);
}

fs::path write_with_touches(const Workload& work) {
    json recipe = portable_recipe(work.recipe);
    recipe.at("used").at(0)["touches"]["bone"] = work.body == "knight" ? "lowerarm.r" : "forearm.R";
    return save_recipe(work.scratch / "touches.json", recipe);
}

fs::path write_prop_recipe(const Workload& work, int max_triangles) {
    json recipe = {{"version", 1}};
    // A bake needs a licence, and this one ships nowhere.
    recipe["license"] = {{"spdx", "LicenseRef-Benchmark"}, {"author", "see the source model"}};
    recipe["items"]["sword"] = {{"source", work.prop.string()}, {"max_triangles", max_triangles}};
    return save_recipe(work.scratch / "prop.json", recipe);
}

}  // namespace haft::bench

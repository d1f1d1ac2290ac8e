// How time and memory grow with what a single body or item has a lot of.

#include <cmath>
#include <numbers>
#include <string>

#include <fmt/core.h>

#include "core/files.h"
#include "formats/gltf/write/model_writer.h"
#include "tests/bench/rows.h"
#include "tests/support/workspace.h"

namespace haft::bench {
namespace {

// Ten times the work, and room for noise in runs this short.
constexpr double kMostTenfoldGrowth = 12;

struct TubeShape {
    int rings = 60;
    int sides = 40;
    int bones = 6;
    int morph_targets = 0;
};

constexpr double kTubeHeight = 1.8;
constexpr double kTubeRadius = 0.2;

// Each vertex follows two bones, and every morph target moves every vertex.
Primitive tube_skin(const TubeShape& shape) {
    Primitive skin{.node = shape.bones, .skin = 0, .influences_per_vertex = 2};
    skin.morph_targets.resize(shape.morph_targets);
    for (int ring = 0; ring < shape.rings; ++ring) {
        const double along = (ring + 0.5) / shape.rings;
        const double radius = kTubeRadius * std::sqrt(1 - std::pow(2 * along - 1, 8));
        const auto bone = static_cast<std::uint32_t>(along * (shape.bones - 1));
        const auto weight = static_cast<float>(along * (shape.bones - 1) - bone);
        for (int side = 0; side < shape.sides; ++side) {
            const double angle = 2 * std::numbers::pi * side / shape.sides;
            const Vec3 outward = radius * Vec3(std::cos(angle), 0, std::sin(angle));
            skin.mesh.positions.push_back(outward + Vec3(0, along * kTubeHeight, 0));
            skin.influences.insert(skin.influences.end(), {{bone, 1 - weight}, {bone + 1, weight}});
            for (int target = 0; target < shape.morph_targets; ++target) {
                skin.morph_targets[target].push_back(outward * 0.004 *
                                                     std::sin(along * (5 + 2 * target) + target));
            }
            const auto at = [&](int up, int round) {
                return static_cast<std::uint32_t>((ring + up) * shape.sides +
                                                  (side + round) % shape.sides);
            };
            if (ring + 1 < shape.rings) {
                skin.mesh.triangles.push_back({at(0, 0), at(1, 0), at(0, 1)});
                skin.mesh.triangles.push_back({at(0, 1), at(1, 0), at(1, 1)});
            }
        }
    }
    return skin;
}

Clip tube_sway(const TubeShape& shape) {
    Clip clip{.name = "sway", .duration = 2};
    const auto add = [&](Channel channel, const auto& value_at) {
        for (int key = 0; key <= 60; ++key) {
            channel.times.push_back(key / 30.0);
            channel.values.push_back(value_at(key / 30.0));
        }
        clip.channels.push_back(channel);
    };
    for (int bone = 1; bone < shape.bones; ++bone) {
        add({.node = bone, .property = Property::kRotation}, [&](double time) {
            const double half = 0.5 / shape.bones * std::sin(3 * time);
            return Vec4(0, 0, std::sin(half), std::cos(half));
        });
    }
    for (int target = 0; target < shape.morph_targets; ++target) {
        add({.node = shape.bones, .property = Property::kWeight, .morph_target = target},
            [&](double time) { return Vec4(0.5 + 0.5 * std::sin(2 * time + target), 0, 0, 0); });
    }
    return clip;
}

Model tube_body(const TubeShape& shape) {
    Model body{.primitives = {tube_skin(shape)}, .skins = {{}}, .clips = {tube_sway(shape)}};
    const double step = kTubeHeight / (shape.bones - 1);
    for (int bone = 0; bone < shape.bones; ++bone) {
        body.nodes.push_back({.name = fmt::format("bone_{}", bone),
                              .parent = bone - 1,
                              .rest = {.translation = {0, bone == 0 ? 0 : step, 0}}});
        body.skins[0].joints.push_back(bone);
        body.skins[0].joint_from_mesh.push_back(translation_matrix({0, -bone * step, 0}));
    }
    body.nodes.push_back(
        {.name = "skin", .morph_weights = std::vector<double>(shape.morph_targets)});
    return body;
}

// A tube with a row of studs, of which the first is in its skin.
Job studded_tube_check(const Workload& work, const std::string& name, const TubeShape& shape,
                       int sockets = 1) {
    Model stud{.nodes = {{"stud"}}};
    stud.primitives = {{.node = 0, .mesh = box_mesh({-0.02, -0.2, -0.02}, {0.02, 0.2, 0.02})}};
    write_file(work.scratch / "stud.glb", formats::model_glb(stud));
    write_file(work.scratch / (name + ".glb"), formats::model_glb(tube_body(shape)));
    nlohmann::json recipe = {{"version", 1}, {"used", {{{"name", "studs"}, {"body", "tube"}}}}};
    recipe["items"]["stud"]["source"] = "stud.glb";
    recipe["bodies"]["tube"]["source"] = name + ".glb";
    for (int at = 0; at < sockets; ++at) {
        const std::string socket = fmt::format("socket_{}", at);
        recipe["bodies"]["tube"]["sockets"][socket] = {
            {"bone", "bone_1"},
            {"mount", true},
            {"frame", {{"origin", {kTubeRadius + 0.01, 0.2, 0.1 * at}}}}};
        recipe["used"][0]["hold"][socket] = "stud";
    }
    return cold_check(work, save_recipe(work.scratch / (name + ".json"), recipe));
}

Job striped_bake(const Workload& work, int stripes) {
    Model rod{.nodes = {{"rod"}}};
    rod.primitives = {{.node = 0, .mesh = box_mesh({0, -0.02, -0.02}, {1, 0.02, 0.02})}};
    write_file(work.scratch / "rod.glb", formats::model_glb(rod));
    nlohmann::json recipe = {{"version", 1},
                             {"license", {{"spdx", "CC0-1.0"}, {"author", "haft contributors"}}}};
    nlohmann::json& item = recipe["items"]["rod"];
    item = {{"source", "rod.glb"}, {"max_triangles", 20000}};
    for (int stripe = 0; stripe < stripes; ++stripe) {
        item["paint"].push_back(
            {{"when",
              {{"x", {{"min", 1.0 * stripe / stripes}, {"max", (stripe + 1.0) / stripes}}}}},
             {"tone", stripe % 2 == 0 ? "dark" : "plate"}});
    }
    const std::string name = fmt::format("stripes-{}", stripes);
    const std::filesystem::path out = work.scratch / name;
    return {{test::haft_binary(), "bake", save_recipe(work.scratch / (name + ".json"), recipe),
             "-o", out, "--no-cache"},
            out};
}

}  // namespace

void morph_targets_beside_none(const Workload& work, Table& table) {
    const std::vector<Timing> timings =
        time_jobs({studded_tube_check(work, "morphed", {251, 200, 6, 50}),
                   studded_tube_check(work, "unmorphed", {251, 200, 6, 0})},
                  work.runs);
    Comparison row = allowance("50 morph targets over 100,000 triangles", timings[0],
                               "The same body with none", timings[1].seconds, 5);
    require(row, "under 600 MB", timings[0].peak_mb < 600, "");
    table.add(row);
}

void many_beside_few(const Workload& work, Table& table) {
    const auto compare = [&](const std::string& what, int few, const auto& job_with) {
        const std::vector<Timing> timings =
            time_jobs({job_with(10 * few), job_with(few)}, work.runs);
        table.add(allowance(fmt::format("{} {}", 10 * few, what), timings[0], std::to_string(few),
                            timings[1].seconds, kMostTenfoldGrowth));
    };
    compare("paint rules with `x`", 50, [&](int count) { return striped_bake(work, count); });
    compare("sockets in use on one body", 20, [&](int count) {
        return studded_tube_check(work, fmt::format("sockets-{}", count), {}, count);
    });
    compare("bones in one chain", 100, [&](int count) {
        return studded_tube_check(work, fmt::format("bones-{}", count), {2 * count, 12, count});
    });
}

}  // namespace haft::bench

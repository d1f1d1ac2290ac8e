#include <algorithm>

#include <fmt/core.h>

#include "formats/import/model_reader.h"
#include "geometry/animation/pose.h"
#include "geometry/query/surface_distance.h"
#include "tests/bench/rows.h"
#include "tests/support/workspace.h"

namespace haft::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kBudget = 1200;

struct Contest {
    Timing haft;
    Timing peer;
    DistanceBounds haft_distance;
    DistanceBounds peer_distance;
};

Mesh world_mesh(const fs::path& path) {
    const Model model = formats::read_model(path).model;
    const Pose pose = rest_pose(model);
    Mesh mesh;
    for (const Primitive& primitive : model.primitives) {
        append(mesh, posed_mesh(model, primitive, pose));
    }
    return mesh;
}

DistanceBounds two_way_distance(const Mesh& first, const Mesh& second) {
    const auto one_way = [](const Mesh& from, const Mesh& to) {
        return hausdorff_distance(from.positions, from.triangles,
                                  TriangleTree(to.positions, to.triangles), 0, 0.005 * kMillimetre);
    };
    const DistanceBounds there = one_way(first, second);
    const DistanceBounds back = one_way(second, first);
    return {std::max(there.at_least, back.at_least), std::max(there.at_most, back.at_most)};
}

Contest bake_contest(const Workload& work, Table& table, const fs::path& gltfpack,
                     const std::string& peer) {
    const Mesh source = world_mesh(work.prop);
    const fs::path ours = work.scratch / "baked" / "set-items.glb";
    const fs::path theirs = work.scratch / "packed" / "sword.glb";
    const double share = kBudget / static_cast<double>(source.triangles.size());
    const Job bake{{test::haft_binary(), "bake", write_prop_recipe(work, kBudget), "-o",
                    ours.parent_path(), "--no-cache"},
                   ours.parent_path()};
    // Without -noq it rounds positions, which would count against its distance.
    const Job pack{{gltfpack, "-i", work.prop, "-o", theirs, "-si", std::to_string(share), "-noq"},
                   theirs.parent_path()};
    const std::vector<Timing> timings = time_jobs({bake, pack}, work.runs);

    const Mesh baked = world_mesh(ours);
    const Mesh packed = world_mesh(theirs);
    const Contest contest{timings[0], timings[1], two_way_distance(source, baked),
                          two_way_distance(source, packed)};
    const std::string version = run_job({{gltfpack, "-v"}});
    table.note(fmt::format(
        "From {} triangles, haft leaves {} at {:.2f} mm from the source, and {} ({}) leaves {} at "
        "{:.2f} mm.",
        source.triangles.size(), baked.triangles.size(),
        contest.haft_distance.at_least / kMillimetre, peer, version.substr(0, version.find('\n')),
        packed.triangles.size(), contest.peer_distance.at_least / kMillimetre));
    return contest;
}

}  // namespace

void bake_beside_gltfpack(const Workload& work, Table& table) {
    const std::string name = fmt::format("Bake to {} triangles", kBudget);
    const std::string from_npm = "npm's gltfpack";
    const fs::path script = test::source_dir() / "tests/bench/node_modules/.bin/gltfpack";
    if (fs::exists(script) && find_program("node")) {
        const Contest contest = bake_contest(work, table, script, from_npm);
        table.add(race(name, contest.haft, from_npm, contest.peer.seconds, 1));
    } else {
        table.skip(name, from_npm, "not installed");
    }

    const std::string native = "Debian's gltfpack";
    if (const auto program = find_program("gltfpack")) {
        const Contest contest = bake_contest(work, table, *program, native);
        Comparison row = allowance(name, contest.haft, native, contest.peer.seconds, 3);
        require(row, "nearer the source",
                contest.haft_distance.at_most < contest.peer_distance.at_least,
                fmt::format("{:.2f} mm to its {:.2f}", contest.haft_distance.at_least / kMillimetre,
                            contest.peer_distance.at_least / kMillimetre));
        table.add(row);
    } else {
        table.skip(name, native, "not installed");
    }
}

void sample_beside_earlier_build(const Workload& work, Table& table) {
    const std::string name = "The sample's cold build, in CPU time";
    if (work.earlier_haft.empty()) {
        table.skip(name, "An earlier haft", "no --before");
        return;
    }
    // Each builds its own sample, since a corrected verdict may fail the other's.
    const auto build = [&](const fs::path& program) {
        const fs::path sample = work.scratch / (program == work.earlier_haft ? "earlier" : "later");
        run_job({{program, "init", sample}});
        return Job{{program, "build", sample, "-o", sample / "out", "--no-cache"}, sample / "out"};
    };
    const std::vector<Timing> timings =
        time_jobs({build(test::haft_binary()), build(work.earlier_haft)}, work.runs);
    table.add(race(name, {timings[0].cpu_seconds, timings[0].peak_mb}, "An earlier haft",
                   timings[1].cpu_seconds, 2));
}

}  // namespace haft::bench

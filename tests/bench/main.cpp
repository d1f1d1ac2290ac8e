#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include "tests/bench/rows.h"
#include "tests/support/workspace.h"

namespace haft::bench {
namespace {

struct RowGroup {
    const char* name;
    void (*run)(const Workload&, Table&);
};

constexpr auto kRowGroups = std::to_array<RowGroup>({
    {"sampled", sampled_beside_blender},
    {"continuous", continuous_beside_blender},
    {"fcl", sampled_beside_fcl},
    {"jobs", two_jobs_beside_one},
    {"triangles", tenfold_triangles_beside_plain},
    {"clips", tenfold_clips_beside_plain},
    {"pairings", tenfold_pairings_beside_plain},
    {"cast", tenfold_cast_beside_plain},
    {"morphs", morph_targets_beside_none},
    {"growth", many_beside_few},
    {"touches", touches_beside_plain},
    {"baseline", baseline_beside_plain},
    {"pictures", pictures_beside_check},
    {"bake", bake_beside_gltfpack},
    {"scan", large_scan_beside_small},
    {"sample", sample_beside_earlier_build},
    {"cache", warm_beside_cold},
    {"edit", edited_clip_beside_cold},
    {"mend", mend_real_cases},
    {"refit", refit_real_outfit},
    {"misses", count_what_sampling_misses},
});

struct BenchRequest {
    std::set<std::string> groups;  ///< Empty for all.
    int runs = 7;
    std::filesystem::path keep;
    std::filesystem::path before;
};

std::runtime_error usage_error(const std::string& fault) {
    std::string text =
        fault + "\nusage: scripts/bench [--runs N] [--keep DIR] [--before HAFT] [ROWS...]\nrows:";
    for (const RowGroup& group : kRowGroups) {
        text += fmt::format(" {}", group.name);
    }
    return std::runtime_error(text);
}

BenchRequest parse_request(const std::vector<std::string>& words) {
    BenchRequest request;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        const bool has_value = at + 1 < words.size();
        if (word == "--runs" && has_value) {
            const std::string& runs = words[++at];
            request.runs = 0;
            std::from_chars(runs.data(), runs.data() + runs.size(), request.runs);
        } else if (word == "--keep" && has_value) {
            request.keep = std::filesystem::absolute(words[++at]);
        } else if (word == "--before" && has_value) {
            request.before = std::filesystem::absolute(words[++at]);
        } else if (std::ranges::count(kRowGroups, word, &RowGroup::name) > 0) {
            request.groups.insert(word);
        } else {
            throw usage_error("cannot use \"" + word + "\"");
        }
    }
    if (request.runs < 1) {
        throw usage_error("--runs takes a whole number from 1 up");
    }
    if (std::filesystem::exists(request.keep) && !std::filesystem::is_empty(request.keep)) {
        throw usage_error("--keep takes a new or empty folder");
    }
    return request;
}

int run_benchmark(const BenchRequest& request) {
    if (!find_program("time")) {
        throw std::runtime_error("GNU time is missing; run scripts/setup bench");
    }
    const test::TempDir scratch;
    Workload work =
        find_workload(request.keep.empty() ? scratch.path() : request.keep, request.runs);
    work.earlier_haft = request.before;
    fmt::print("The {} with a sword{}, on {} cores. Runs for each median: {}.\n\n", work.body,
               test::test_data() ? "" : " (the sample, as HAFT_TEST_DATA names no models)",
               std::thread::hardware_concurrency(), work.runs);
    Table table;
    for (const RowGroup& group : kRowGroups) {
        if (request.groups.empty() || request.groups.contains(group.name)) {
            group.run(work, table);
        }
    }
    table.finish();
    return table.any_missed() ? 1 : 0;
}

}  // namespace
}  // namespace haft::bench

int main(int argc, char** argv) try {
    return haft::bench::run_benchmark(haft::bench::parse_request({argv + 1, argv + argc}));
} catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 2;
}

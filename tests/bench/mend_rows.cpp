#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "tests/bench/rows.h"
#include "tests/support/workspace.h"

namespace haft::bench {
namespace {

struct MendCase {
    const char* name;
    double least_mended;  ///< As a fraction of the clips that fail.
    double seconds;
    double median_peak;  ///< In degrees, or 0 for any.
};

constexpr std::array<MendCase, 3> kMendCases{{{"mannequin-longsword", 18.0 / 19, 30, 15},
                                              {"knight-sword", 0.8, 90, 0},
                                              {"armoury", 45.0 / 93, 120, 0}}};

using ClipsOfPairings = std::set<std::pair<std::string, std::string>>;

// What `haft check` fails once a copy of the recipe plays the mends.
ClipsOfPairings failing_with_mends(const std::filesystem::path& recipe,
                                   const std::filesystem::path& mends) {
    nlohmann::json copy = portable_recipe(recipe);
    copy["mends"] = ".";
    write_file(mends / "haft.json", copy.dump());
    run_job({{test::haft_binary(), "check", mends / "haft.json", "--no-cache"}, mends / "out", 1});
    const nlohmann::json report = nlohmann::json::parse(read_file(mends / "out/clip-report.json"));
    ClipsOfPairings failing;
    for (const nlohmann::json& pairing : report.at("pairings")) {
        for (const char* list : {"findings", "undecided"}) {
            for (const nlohmann::json& problem : pairing.at(list)) {
                failing.emplace(pairing.at("name"), problem.at("clip"));
            }
        }
    }
    return failing;
}

}  // namespace

void mend_real_cases(const Workload& work, Table& table) {
    for (const auto& [name, least_mended, seconds, median_peak] : kMendCases) {
        const std::string title = fmt::format("Mend, `{}`", name);
        const std::string budget = "Its budget";
        if (!test::test_data()) {
            table.skip(title, budget, "no HAFT_TEST_DATA");
            continue;
        }
        const std::filesystem::path recipe =
            *test::test_data() / "cases" / (name + std::string(".json"));
        const std::filesystem::path out = work.scratch / (name + std::string("-mends"));
        const Job job{{test::haft_binary(), "mend", recipe, "-o", out, "--no-cache"}, out, 1};
        // Once, since a run is long enough to be steady.
        Comparison row = allowance(title, time_jobs({job}, 1).front(), budget, seconds, 1);
        const nlohmann::json report = nlohmann::json::parse(read_file(out / "mend-report.json"));
        std::vector<double> peaks;
        ClipsOfPairings unmended;
        for (const nlohmann::json& pairing : report.at("pairings")) {
            for (const nlohmann::json& clip : pairing.at("clips")) {
                if (clip.at("result") == "unmended") {
                    unmended.emplace(pairing.at("name"), clip.at("name"));
                } else if (clip.at("depth_before_mm") > 0) {
                    double& peak = peaks.emplace_back();
                    for (const double turn : clip.at("turns")) {
                        peak = std::max(peak, turn);
                    }
                }
            }
        }
        const std::size_t failed = peaks.size() + unmended.size();
        require(
            row, fmt::format("{:.0f}% mended", 100 * least_mended),
            static_cast<double>(peaks.size()) + 1e-9 >= least_mended * static_cast<double>(failed),
            fmt::format("{} of {} mended", peaks.size(), failed));
        const double peak = peaks.empty() ? 0 : median(peaks);
        if (median_peak > 0) {
            require(row, fmt::format("a median peak of {:g}° at most", median_peak),
                    peak <= median_peak, fmt::format("by a median peak of {:.0f}°", peak));
        }
        const bool agrees = failing_with_mends(recipe, out) == unmended;
        require(row, "only the rest fail", agrees, agrees ? "" : "the check disagrees");
        table.add(row);
    }
}

}  // namespace haft::bench

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "asset/pairing/pairing.h"
#include "core/files.h"
#include "tests/bench/rows.h"
#include "tests/support/workspace.h"

namespace haft::bench {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using DepthByClip = std::map<std::string, double>;  ///< In millimetres.

constexpr double kContinuous = 0;  ///< In place of a frame rate.
constexpr double kMemoryLimitMb = 500;

std::string mode_name(double fps) {
    return fps == kContinuous ? "continuous" : fmt::format("{:g} fps", fps);
}

/// With `jobs` 0 it uses every core.
Job check_job(const Workload& work, const fs::path& recipe, double fps, int jobs = 0) {
    std::vector<std::string> flags;
    if (fps != kContinuous) {
        flags = {"--fps", fmt::format("{:g}", fps)};
    }
    if (jobs > 0) {
        flags.insert(flags.end(), {"--jobs", std::to_string(jobs)});
    }
    return cold_check(work, recipe, flags);
}

std::string report_of(const Job& job) {
    return read_file(job.out / "clip-report.json");
}

// A check that gives up is quick for the wrong reason.
void require_decided(Comparison& row, const Job& job) {
    const json report = json::parse(report_of(job));
    std::size_t undecided = 0;
    for (const json& pairing : report.at("pairings")) {
        undecided += pairing.at("undecided").size();
    }
    if (undecided > 0) {
        require(row, "all decided", false, fmt::format("{} undecided", undecided));
    }
}

DepthByClip failing_clips(const Workload& work, double fps) {
    const Job job = check_job(work, work.recipe, fps);
    run_job(job);
    const json report = json::parse(report_of(job));
    DepthByClip depths;
    for (const json& finding : report.at("pairings").at(0).at("findings")) {
        double& depth = depths[finding.at("clip").get<std::string>()];
        depth = std::max(depth, finding.at("depth_mm").get<double>());
    }
    return depths;
}

std::string misses_text(const std::string& who, const DepthByClip& sampled,
                        const DepthByClip& continuous) {
    int passed = 0;
    int understated = 0;
    double widest_gap = 0;
    for (const auto& [clip, depth] : continuous) {
        const auto seen = sampled.find(clip);
        if (seen == sampled.end()) {
            ++passed;
        } else if (depth - seen->second > std::max(1.0, 0.02 * depth)) {
            ++understated;
            widest_gap = std::max(widest_gap, depth - seen->second);
        }
    }
    return fmt::format(
        "Of the {} clips that the continuous check fails, {} passes {} and understates {} more{}.",
        continuous.size(), who, passed, understated,
        understated > 0 ? fmt::format(", by up to {:.0f} mm", widest_gap) : "");
}

// Blender prints lines of its own around the script's.
json peer_answer(const Job& job) {
    const std::string out = run_job(job);
    const std::size_t start = out.find("{\"poses\"");
    if (start == std::string::npos) {
        throw std::runtime_error(job.command.front() + " gave no result:\n" + out);
    }
    return json::parse(out.substr(start, out.find('\n', start) - start));
}

void race_blender(const Workload& work, Table& table, double fps, double peer_fps, double times) {
    const std::string name = "Check, " + mode_name(fps);
    const std::string peer = "Blender script, " + mode_name(peer_fps);
    const fs::path script = test::test_data().value_or("") / "reference/blender_check.py";
    const auto blender = find_program("blender");
    if (!blender || !test::test_data() || !fs::exists(script)) {
        table.skip(name, peer, blender ? "no script in HAFT_TEST_DATA" : "no blender");
        return;
    }
    const json answer =
        peer_answer({{*blender, "-b", "--factory-startup", "--python-exit-code", "1", "-P", script,
                      "--", work.recipe, fmt::format("{:g}", peer_fps)}});
    const Job job = check_job(work, work.recipe, fps);
    const double seconds = answer.at("check_seconds");
    Comparison row = race(name, time_jobs({job}, work.runs).front(), peer, seconds, times);
    require_decided(row, job);
    table.add(row);
    if (fps == kContinuous) {
        const Job armoury = cold_check(work, *test::test_data() / "cases/armoury.json");
        row = race("The armoury, continuous", time_jobs({armoury}, work.runs).front(), peer,
                   seconds, 10);
        require_decided(row, armoury);
        table.add(row);
    }

    DepthByClip depths = answer.at("clips");
    std::erase_if(depths, [](const auto& clip) { return clip.second <= Limits{}.held_mm; });
    const int poses = answer.at("poses");
    table.note(fmt::format("At {} the Blender script tests {} poses, at {:.1f} ms each.",
                           mode_name(peer_fps), poses, seconds * 1000 / poses));
    table.note(misses_text("the Blender script at " + mode_name(peer_fps), depths,
                           failing_clips(work, kContinuous)));
}

void compare_growth(const Workload& work, Table& table, const std::string& what,
                    const fs::path& recipe, double times) {
    for (const double fps : {30.0, kContinuous}) {
        const Job grown = check_job(work, recipe, fps);
        const std::vector<Timing> timings =
            time_jobs({grown, check_job(work, work.recipe, fps)}, work.runs);
        Comparison row = allowance(fmt::format("10× the {}, {}", what, mode_name(fps)), timings[0],
                                   "The plain " + work.body, timings[1].seconds, times);
        require(row, fmt::format("under {:g} MB", kMemoryLimitMb),
                timings[0].peak_mb < kMemoryLimitMb, "");
        require_decided(row, grown);
        table.add(row);
    }
}

void compare_with_plain(const Workload& work, Table& table, const std::string& name, const Job& job,
                        double times) {
    const std::vector<Timing> timings =
        time_jobs({job, check_job(work, work.recipe, kContinuous)}, work.runs);
    Comparison row =
        allowance(name, timings[0], "The plain " + work.body, timings[1].seconds, times);
    require_decided(row, job);
    table.add(row);
}

}  // namespace

void sampled_beside_blender(const Workload& work, Table& table) {
    race_blender(work, table, 30, 30, 150);
}

void continuous_beside_blender(const Workload& work, Table& table) {
    race_blender(work, table, kContinuous, 7.5, 15);
}

void sampled_beside_fcl(const Workload& work, Table& table) {
    const std::string name = "Check, 30 fps, `--jobs 1`";
    const std::string peer = "FCL, yes or no";
    const fs::path program = fs::read_symlink("/proc/self/exe").parent_path() / "fcl_peer";
    if (!fs::exists(program)) {
        table.skip(name, peer, "no FCL");
        return;
    }
    json answer;
    std::vector<double> seconds(work.runs);
    for (double& run : seconds) {
        answer = peer_answer({{program, work.recipe, "30"}});
        run = answer.at("check_seconds");
    }
    const Timing haft = time_jobs({check_job(work, work.recipe, 30, 1)}, work.runs).front();
    table.add(race(name, haft, peer, median(seconds), 2));
    table.note(fmt::format("FCL tests {} poses, and finds the meshes touching in {}.",
                           answer.at("poses").get<int>(), answer.at("touching").get<int>()));
}

void two_jobs_beside_one(const Workload& work, Table& table) {
    for (const double fps : {kContinuous, 30.0}) {
        const Job two = check_job(work, work.recipe, fps, 2);
        const Job one = check_job(work, work.recipe, fps, 1);
        const std::vector<Timing> timings = time_jobs({two, one}, work.runs);
        Comparison row = race("Check, " + mode_name(fps) + ", `--jobs 2`", timings[0], "`--jobs 1`",
                              timings[1].seconds, 1.7);
        const bool same = report_of(two) == report_of(one);
        require(row, "same bytes", same, same ? "same bytes" : "different bytes");
        table.add(row);
    }
}

void tenfold_triangles_beside_plain(const Workload& work, Table& table) {
    compare_growth(work, table, "triangles", write_tenfold_triangles(work), 5);
}

void tenfold_clips_beside_plain(const Workload& work, Table& table) {
    compare_growth(work, table, "clips", write_tenfold_clips(work), 11);
}

void tenfold_pairings_beside_plain(const Workload& work, Table& table) {
    compare_growth(work, table, "pairings", write_tenfold_pairings(work), 11);
}

void touches_beside_plain(const Workload& work, Table& table) {
    const Job job = check_job(work, write_with_touches(work), kContinuous);
    compare_with_plain(work, table, "`touches` on the forearm, continuous", job, 1.5);
}

void baseline_beside_plain(const Workload& work, Table& table) {
    const fs::path out = work.scratch / "baseline";
    const Job job{{test::haft_binary(), "check", work.recipe, "-o", out, "--no-cache", "--baseline",
                   work.scratch / "baseline.json", "--update-baseline"},
                  out};
    compare_with_plain(work, table, "Bone by bone for a baseline, continuous", job, 2);
}

void pictures_beside_check(const Workload& work, Table& table) {
    const fs::path recipe =
        test::test_data() ? *test::test_data() / "cases/armoury.json" : work.recipe;
    const std::vector<Timing> timings =
        time_jobs({cold_check(work, recipe, {"--pictures"}), cold_check(work, recipe)}, work.runs);
    table.add(allowance(fmt::format("`{}` with its pictures and page", recipe.filename().string()),
                        timings[0], "The check alone", timings[1].seconds, 1.5));
}

void count_what_sampling_misses(const Workload& work, Table& table) {
    const DepthByClip continuous = failing_clips(work, kContinuous);
    for (const double fps : {7.5, 30.0}) {
        table.note(
            misses_text(fmt::format("`--fps {:g}`", fps), failing_clips(work, fps), continuous));
    }
}

}  // namespace haft::bench

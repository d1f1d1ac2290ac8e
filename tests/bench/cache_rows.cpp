#include "tests/bench/rows.h"
#include "tests/support/workspace.h"

namespace haft::bench {

void warm_beside_cold(const Workload& work, Table& table) {
    const std::filesystem::path out = work.scratch / "cached";
    const auto build = [&](const std::filesystem::path& cache) {
        return Job{
            {test::haft_binary(), "build", work.recipe, "-o", out, "--cache-dir", cache}, out, 1};
    };
    const Job warm = build(work.scratch / "cache");
    const Job cold = build(out / "cache");  // Emptied before each run, with the outputs.
    run_job(warm);
    const std::vector<Timing> timings = time_jobs({warm, cold}, work.runs);
    table.add(
        race("Build with nothing changed", timings[0], "an empty cache", timings[1].seconds, 20));
}

void edited_clip_beside_cold(const Workload& work, Table& table) {
    // Each run finds the next clip played a little slower, and the earlier edits still there.
    std::size_t edits = 0;
    const auto edit = [&] {
        return write_with_body(work, "edited", [count = edits++](Model model) {
            for (std::size_t at = 0; at < count; ++at) {
                Clip& clip = model.clips[at % model.clips.size()];
                clip.duration *= 1.01;
                for (Channel& channel : clip.channels) {
                    for (double& time : channel.times) {
                        time *= 1.01;
                    }
                }
            }
            return model;
        });
    };
    const std::filesystem::path recipe = edit();
    const std::filesystem::path out = work.scratch / "out-warm";
    const Job warm{{test::haft_binary(), "check", recipe, "-o", out, "--cache-dir",
                    work.scratch / "edited-cache"},
                   out,
                   1,
                   [&] { static_cast<void>(edit()); }};
    run_job(warm);
    const std::vector<Timing> timings = time_jobs({warm, cold_check(work, recipe)}, work.runs);
    table.add(
        race("Check with one clip edited", timings[0], "A cold check", timings[1].seconds, 10));
}

}  // namespace haft::bench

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

}  // namespace haft::bench

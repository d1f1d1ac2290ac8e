#include "tests/bench/rows.h"
#include "tests/support/workspace.h"

namespace haft::bench {

// The whole bake is timed, so the refit itself takes less.
void refit_real_outfit(const Workload& work, Table& table) {
    const std::string title = "Bake and refit, `ranger`";
    const std::string budget = "Its budget";
    if (!test::test_data()) {
        table.skip(title, budget, "no HAFT_TEST_DATA");
        return;
    }
    const std::filesystem::path out = work.scratch / "ranger";
    const Job job{{test::haft_binary(), "bake", *test::test_data() / "cases/ranger/haft.json", "-o",
                   out, "--no-cache", "--jobs", "2"},
                  out};
    table.add(allowance(title, time_jobs({job}, work.runs).front(), budget, 10, 1));
}

}  // namespace haft::bench

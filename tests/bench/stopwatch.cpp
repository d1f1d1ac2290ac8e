#include "tests/bench/stopwatch.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include <fmt/format.h>

#include "core/files.h"
#include "tests/support/workspace.h"

namespace haft::bench {
namespace {

void empty_folder(const std::filesystem::path& folder) {
    std::filesystem::remove_all(folder);
    std::filesystem::create_directories(folder);
}

// A child's own count of peak memory starts from its parent's, so small GNU time stands between.
Timing time_once(const Job& job) {
    const test::TempDir notes;
    Job watched = job;
    watched.command.insert(watched.command.begin(),
                           {"time", "--quiet", "--format=%M %U %S", "--output", notes / "usage"});
    empty_folder(job.out);
    if (job.before) {
        job.before();
    }
    const auto start = std::chrono::steady_clock::now();
    run_job(watched);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    double kibibytes = 0;
    double user = 0;
    double system = 0;
    std::istringstream(read_file(notes / "usage")) >> kibibytes >> user >> system;
    return {spent.count(), kibibytes * 1024 / 1e6, user + system};
}

}  // namespace

std::string run_job(const Job& job) {
    const test::Outcome outcome = test::run(job.command);
    if (outcome.exit_code > job.worst_exit_code) {
        throw std::runtime_error(fmt::format("`{}` exited {}:\n{}", fmt::join(job.command, " "),
                                             outcome.exit_code, outcome.err));
    }
    return outcome.out;
}

std::vector<Timing> time_jobs(const std::vector<Job>& jobs, int runs) {
    std::vector<Timing> timings(jobs.size());
    std::vector<std::vector<double>> seconds(jobs.size());
    std::vector<std::vector<double>> cpu_seconds(jobs.size());
    for (int run = 0; run < runs; ++run) {
        for (std::size_t at = 0; at < jobs.size(); ++at) {
            const Timing once = time_once(jobs[at]);
            seconds[at].push_back(once.seconds);
            cpu_seconds[at].push_back(once.cpu_seconds);
            timings[at] = {median(seconds[at]), std::max(timings[at].peak_mb, once.peak_mb),
                           median(cpu_seconds[at])};
        }
    }
    return timings;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
    const char* path = std::getenv("PATH");
    std::istringstream folders(path == nullptr ? "" : path);
    for (std::string folder; std::getline(folders, folder, ':');) {
        std::filesystem::path program = std::filesystem::path(folder) / name;
        if (std::filesystem::is_regular_file(program)) {
            return program;
        }
    }
    return std::nullopt;
}

}  // namespace haft::bench

#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace haft::bench {

struct Job {
    std::vector<std::string> command;
    std::filesystem::path out;     ///< The folder that it writes to, emptied before each run.
    int worst_exit_code = 0;       ///< A check that finds a clip exits 1, having done its work.
    std::function<void()> before;  ///< Called ahead of each timed run.
};

struct Timing {
    double seconds = 0;      ///< The median wall time of the whole process.
    double peak_mb = 0;      ///< The greatest resident memory of any run.
    double cpu_seconds = 0;  ///< The median, on all cores together.
};

/// Runs a job once and returns its stdout. Throws where it fails.
std::string run_job(const Job& job);

/// Runs the jobs in turn, `runs` times over, so that a busy spell falls on all of them alike.
[[nodiscard]] std::vector<Timing> time_jobs(const std::vector<Job>& jobs, int runs);

[[nodiscard]] double median(std::vector<double> values);

/// Looks along the PATH.
[[nodiscard]] std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace haft::bench

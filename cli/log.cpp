#include "cli/log.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <atomic>
#include <cstdio>

namespace haft {
namespace {

std::atomic<std::size_t> warnings_logged{0};

spdlog::logger& logger() {
    static spdlog::logger instance = [] {
        spdlog::logger made("haft", std::make_shared<spdlog::sinks::stderr_sink_mt>());
        made.set_pattern("%v");
        return made;
    }();
    return instance;
}

}  // namespace

void start_log(bool quiet, bool verbose) {
    logger().set_level(quiet ? spdlog::level::err
                             : (verbose ? spdlog::level::debug : spdlog::level::info));
}

void log_detail(const std::string& line) {
    logger().debug(line);
}

void log_info(const std::string& line) {
    logger().info(line);
}

void log_warnings(const Warnings& warnings) {
    warnings_logged += warnings.size();
    for (const Warning& warning : warnings) {
        logger().warn(diagnostic(warning.where, "warning", warning.message));
    }
}

void log_error(const std::string& line) {
    logger().error(line);
}

std::size_t warning_count() {
    return warnings_logged;
}

void print_result(const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
}

}  // namespace haft

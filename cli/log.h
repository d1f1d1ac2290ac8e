#pragma once

#include <string>

#include "formats/error.h"

namespace haft {

/// Diagnostics go to stderr. `quiet` leaves only errors, and `verbose` adds detail.
void start_log(bool quiet, bool verbose);

void log_detail(const std::string& line);
void log_info(const std::string& line);
void log_warnings(const Warnings& warnings);
void log_error(const std::string& line);

/// How many warnings there have been, shown or not. `--strict` fails on any.
[[nodiscard]] std::size_t warning_count();

/// Writes a line of a command's result to stdout.
void print_result(const std::string& line);

}  // namespace haft

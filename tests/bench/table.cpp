#include "tests/bench/table.h"

#include <cstdio>
#include <utility>

#include <fmt/core.h>

namespace haft::bench {
namespace {

std::string duration_text(double seconds) {
    return seconds < 1 ? fmt::format("{:.0f} ms", seconds * 1000)
                       : fmt::format("{:.2f} s", seconds);
}

void print_now(const std::string& line) {
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

}  // namespace

Table::Table() {
    print_now("| Work | haft | Memory | Beside | Its time | Found | Target | Result |");
    print_now("|---|--:|--:|---|--:|---|---|---|");
}

void Table::add(const Comparison& row) {
    ++(row.met ? met_ : missed_);
    print_now(fmt::format("| {} | {} | {:.0f} MB | {} | {} | {} | {} | {} |", row.work,
                          duration_text(row.haft.seconds), row.haft.peak_mb, row.beside,
                          duration_text(row.beside_seconds), row.ratio, row.target,
                          row.met ? "met" : "MISSED"));
}

void Table::skip(const std::string& work, const std::string& beside, const std::string& reason) {
    ++skipped_;
    print_now(fmt::format("| {} | | | {} | | {} | | SKIPPED |", work, beside, reason));
}

void Table::note(std::string line) {
    notes_.push_back(std::move(line));
}

void Table::finish() const {
    print_now(fmt::format("\n{} met, {} missed, {} skipped.\n", met_, missed_, skipped_));
    for (const std::string& line : notes_) {
        print_now("- " + line);
    }
}

Comparison race(std::string work, const Timing& haft, std::string beside, double beside_seconds,
                double times) {
    const double ratio = beside_seconds / haft.seconds;
    return {std::move(work),
            haft,
            std::move(beside),
            beside_seconds,
            fmt::format("{:.2f}× as fast", ratio),
            times == 1 ? "faster" : fmt::format("{:g}× as fast", times),
            ratio >= times};
}

Comparison allowance(std::string work, const Timing& haft, std::string beside,
                     double beside_seconds, double times) {
    const double ratio = haft.seconds / beside_seconds;
    return {std::move(work),
            haft,
            std::move(beside),
            beside_seconds,
            fmt::format("{:.2f}× the time", ratio),
            fmt::format("at most {:g}×", times),
            ratio <= times};
}

void require(Comparison& row, const std::string& condition, bool holds, const std::string& found) {
    row.target += ", " + condition;
    row.ratio += found.empty() ? "" : ", " + found;
    row.met = row.met && holds;
}

}  // namespace haft::bench

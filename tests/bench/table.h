#pragma once

#include <string>
#include <vector>

#include "tests/bench/stopwatch.h"

namespace haft::bench {

struct Comparison {
    std::string work;
    Timing haft;
    std::string beside;
    double beside_seconds = 0;
    std::string ratio;
    std::string target;
    bool met = false;
};

/// Prints Markdown, a row at a time, so that a long run shows its progress.
class Table {
public:
    Table();

    void add(const Comparison& row);
    void skip(const std::string& work, const std::string& beside, const std::string& reason);
    /// A line for under the table.
    void note(std::string line);
    void finish() const;

    [[nodiscard]] bool any_missed() const { return missed_ > 0; }

private:
    std::vector<std::string> notes_;
    int met_ = 0;
    int missed_ = 0;
    int skipped_ = 0;
};

/// A row whose target is to be at least `times` as fast as its peer.
[[nodiscard]] Comparison race(std::string work, const Timing& haft, std::string beside,
                              double beside_seconds, double times);

/// A row whose target is to take at most `times` its peer's time.
[[nodiscard]] Comparison allowance(std::string work, const Timing& haft, std::string beside,
                                   double beside_seconds, double times);

/// Adds a further condition to a row's target, with what was found.
void require(Comparison& row, const std::string& condition, bool holds, const std::string& found);

}  // namespace haft::bench

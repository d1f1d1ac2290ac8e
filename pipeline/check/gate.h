#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/report/baseline.h"
#include "asset/report/shard.h"
#include "pipeline/project/lazy_project.h"
#include "pipeline/project/scope.h"

namespace haft::pipeline {

/// The flags that a CI job adds to `check` and `build`. An empty string is one not given.
struct GateOptions {
    std::string baseline;
    bool update_baseline = false;
    std::string junit;
    std::string shard;
};

/// Reads the file that --baseline names. Throws InputError where it is bad, or is absent and not
/// about to be written.
[[nodiscard]] Baseline load_baseline(const GateOptions& options);

[[nodiscard]] BodiesOfPairings bodies_of_pairings(const Recipe& recipe);

/// Applies --shard and --baseline to a check. Call its steps in the order declared.
class Gate {
public:
    /// Reads the baseline, so that a fault in it or in the flags comes before the slow work.
    Gate(Context& context, GateOptions options, bool selects_all, bool writes_assets,
         const Recipe& recipe);

    /// The files that the verdict depends on, besides the project's.
    void add_inputs(std::vector<std::filesystem::path>& inputs) const;

    /// Those of `selected` that this run checks. `project` must hold them all, since each shard
    /// records what the whole check rests on.
    [[nodiscard]] std::vector<bake::PlannedPairing> take_pairings(
        LazyProject& project, std::span<const bake::PlannedPairing> selected);

    /// Whether the check must report each bone's findings apart.
    [[nodiscard]] bool needs_bones() const;

    /// Those of the `selected` holds that this run reports.
    [[nodiscard]] std::vector<HoldResult> take_holds(std::vector<HoldResult> selected);

    /// Applies the baseline to `report`, or records its findings there.
    void apply(ClipReport& report);

    /// What marks the report as a part, or null.
    [[nodiscard]] const Shard* shard() const { return shard_ ? &*shard_ : nullptr; }

    /// Lines on what became of the baseline and the shard, and on what to do next.
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
    [[nodiscard]] const std::vector<std::string>& hints() const { return hints_; }

private:
    void update_baseline(ClipReport& report);
    void note_baseline_use(const ClipReport& report);

    Context& context_;
    BodiesOfPairings bodies_;
    GateOptions options_;
    bool checks_everything_ = false;
    Baseline baseline_;
    std::optional<Shard> shard_;
    std::vector<std::string> notes_;
    std::vector<std::string> hints_;
};

}  // namespace haft::pipeline

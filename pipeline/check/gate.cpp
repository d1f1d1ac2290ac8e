#include "pipeline/check/gate.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/figure_text.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/rewrite_file.h"
#include "core/unicode.h"
#include "formats/report/baseline_file.h"
#include "formats/report/problems.h"
#include "pipeline/check/shards.h"
#include "pipeline/project/lazy_project.h"
#include "validate/baseline/acceptance.h"

namespace haft::pipeline {
namespace {

std::size_t baseline_size(const Baseline& baseline) {
    std::size_t size = 0;
    for (const auto& [name, pairing] : baseline) {
        size += pairing.findings.size();
    }
    return size;
}

// An entry of version 1 lives on in those that name its bones.
std::size_t entries_dropped(const Baseline& before, const Baseline& after) {
    std::set<std::pair<std::string, FindingKey>> kept;
    for (const auto& [name, pairing] : after) {
        for (const auto& entry : pairing.findings) {
            FindingKey key = entry.first;
            kept.emplace(name, key);
            key.bone.reset();
            kept.emplace(name, key);
        }
    }
    std::size_t dropped = 0;
    for (const auto& [name, pairing] : before) {
        for (const auto& entry : pairing.findings) {
            dropped += kept.contains({name, entry.first}) ? 0 : 1;
        }
    }
    return dropped;
}

std::string baseline_identity(const GateOptions& options, const Baseline& baseline) {
    if (options.update_baseline) {
        return "updated";
    }
    return options.baseline.empty() ? "none" : hash_bytes(formats::baseline_json(baseline));
}

struct ShardPlan {
    ShardedRun run;
    std::vector<std::size_t> shards;  ///< By the project's pairings.
};

ShardPlan plan_shards(const Project& project, std::size_t count, const std::string& baseline) {
    std::vector<Pairing> pairings;
    std::vector<std::string> names;
    for (const bake::AssembledPairing& made : project.pairings) {
        pairings.push_back(made.pairing);
        names.push_back(made.pairing.name);
    }
    return {describe_run(std::move(names), hash_pairings(pairings), baseline),
            deal_pairings(pairings, count)};
}

}  // namespace

Baseline load_baseline(const GateOptions& options) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(options.baseline, error);
    // Reading names the file that is there, where only its letter case differs.
    const bool absent =
        error == std::errc::no_such_file_or_directory && !path_in_other_case(options.baseline);
    if (options.update_baseline && (absent || size == 0)) {
        return {};
    }
    if (absent) {
        throw InputError({options.baseline},
                         "no such baseline; check the path, or add --update-baseline to write it");
    }
    return formats::read_baseline(options.baseline);
}

BodiesOfPairings bodies_of_pairings(const Recipe& recipe) {
    BodiesOfPairings bodies;
    for (const bake::PlannedPairing& plan : bake::plan_pairings(recipe)) {
        bodies[plan.name] = recipe.bodies[plan.body].name;
    }
    return bodies;
}

Gate::Gate(Context& context, GateOptions options, bool selects_all, bool writes_assets,
           const Recipe& recipe)
    : context_(context),
      bodies_(bodies_of_pairings(recipe)),
      options_(std::move(options)),
      checks_everything_(selects_all && options_.shard.empty()) {
    if (options_.update_baseline && options_.baseline.empty()) {
        throw InputError({.key = "--update-baseline"}, "name the file too, with --baseline FILE");
    }
    if (!options_.shard.empty()) {
        if (writes_assets) {
            throw InputError({.key = "--shard"},
                             "build cannot ship assets on a part of the check; run haft check "
                             "--shard for each part, then haft merge, or haft build --shards DIR");
        }
        shard_ = parse_shard(options_.shard);
        shard_->strict = context.strict;
    }
    if (!options_.baseline.empty()) {
        context.inputs.note(options_.baseline);
        baseline_ = load_baseline(options_);
    }
}

bool Gate::needs_bones() const {
    return options_.update_baseline || validate::names_bones(baseline_);
}

void Gate::add_inputs(std::vector<std::filesystem::path>& inputs) const {
    if (!options_.baseline.empty()) {
        inputs.emplace_back(options_.baseline);
    }
}

std::vector<bake::PlannedPairing> Gate::take_pairings(
    LazyProject& project, std::span<const bake::PlannedPairing> selected) {
    if (!shard_) {
        return {selected.begin(), selected.end()};
    }
    // Only `check` has shards, and it bakes just the selected pairings, in their order.
    const auto [run, shards] = project.derive("the shards", plan_shards, shard_->count,
                                              baseline_identity(options_, baseline_));
    shard_->run = run;
    std::vector<bake::PlannedPairing> own;
    for (std::size_t at = 0; at < selected.size(); ++at) {
        if (shards.at(at) == shard_->index) {
            own.push_back(selected[at]);
        }
    }
    notes_.push_back(fmt::format("shard {}/{} has {} of {}; join the shards with haft merge",
                                 shard_->index, shard_->count, own.size(),
                                 counted(selected.size(), "pairing")));
    return own;
}

std::vector<HoldResult> Gate::take_holds(std::vector<HoldResult> selected) {
    if (!shard_) {
        return selected;
    }
    for (const HoldResult& hold : selected) {
        shard_->run.setup = hash_bytes(shard_->run.setup + formats::hold_name(hold) + hold.hash);
    }
    if (shard_->index != kShardWithHolds) {
        selected.clear();
    }
    return selected;
}

void Gate::apply(ClipReport& report) {
    if (options_.update_baseline) {
        update_baseline(report);
        context_.inputs.renew(options_.baseline);
    } else if (!options_.baseline.empty()) {
        validate::apply_baseline(baseline_, bodies_, report);
        note_baseline_use(report);
    }
    if (!options_.baseline.empty() && !std::ranges::all_of(report.holds, &HoldResult::passed)) {
        hints_.emplace_back("a baseline never accepts a sprite's findings; mend the hold");
    }
    const auto has_slip = [](const PairingResult& result) { return !result.slips.empty(); };
    if (!options_.baseline.empty() && std::ranges::any_of(report.pairings, has_slip)) {
        hints_.emplace_back(
            "a baseline never accepts an item that is held wrongly; mend the recipe");
    }
    if (shard_) {
        shard_->warned = !context_.warnings.empty();
    }
}

void Gate::update_baseline(ClipReport& report) {
    // It is read again, since another shard may have written its part during this one's check.
    Baseline before;
    rewrite_file(path_as_stored(options_.baseline), [&](const std::string& bytes) {
        before = formats::parse_baseline(bytes, options_.baseline);
        baseline_ =
            validate::updated_baseline(checks_everything_ ? Baseline() : before, bodies_, report);
        return formats::rewritten_baseline(baseline_, bytes, options_.baseline);
    });
    validate::apply_baseline(before, bodies_, report);
    std::size_t added = 0;
    std::size_t worse = 0;
    for (const PairingResult& result : report.pairings) {
        for (const Finding& finding : result.findings) {
            if (!finding.accepted) {
                ++(finding.objection == Objection::kNew ? added : worse);
            }
        }
    }
    validate::apply_baseline(baseline_, bodies_, report);
    notes_.push_back(fmt::format("{} now records {}: {} new, {} worse, {} dropped",
                                 options_.baseline, counted(baseline_size(baseline_), "finding"),
                                 added, worse, entries_dropped(before, baseline_)));
}

void Gate::note_baseline_use(const ClipReport& report) {
    for (const auto& entry : baseline_) {
        const std::string& name = entry.first;
        if (bodies_.contains(name)) {
            continue;
        }
        const auto heir = std::ranges::find_if(report.pairings, [&](const PairingResult& result) {
            return accepted_count(result) > 0 &&
                   validate::inherits(baseline_, bodies_, result.name, name);
        });
        notes_.push_back(heir != report.pairings.end()
                             ? fmt::format("{} inherits from {}, which the recipe no longer has; "
                                           "--update-baseline records it anew",
                                           heir->name, name)
                             : fmt::format("{}: gone: the recipe no longer has this pairing; "
                                           "--update-baseline drops its {}",
                                           name, counted(entry.second.findings.size(), "finding")));
    }
    for (const PairingResult& result : report.pairings) {
        const auto known = baseline_.find(result.name);
        if (!result.passed() && known != baseline_.end() && known->second.fps != report.fps) {
            const std::optional<double> fps = known->second.fps;
            hints_.push_back(fmt::format(
                "{} was recorded {}, which tests other poses; check it the same way, or "
                "record it again",
                result.name, fps ? fmt::format("with --fps {:g}", *fps) : "without --fps"));
            return;
        }
    }
}

}  // namespace haft::pipeline

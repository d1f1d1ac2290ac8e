#include "pipeline/check/checking.h"

#include <algorithm>
#include <set>

#include "core/figure_text.h"
#include "pipeline/cache/cache.h"
#include "validate/hold/adrift.h"
#include "validate/penetration/checkable.h"
#include "validate/rank/severity.h"

namespace haft::pipeline {
namespace {

void add_note_once(std::vector<std::string>& notes, const std::string& note) {
    if (std::ranges::find(notes, note) == notes.end()) {
        notes.push_back(note);
    }
}

std::vector<PairingResult> check_showing_progress(std::span<const Pairing> pairings,
                                                  validate::CheckSettings settings,
                                                  const validate::SurfaceCache& prepared,
                                                  Context& context) {
    validate::require_checkable(pairings, settings.fps, prepared);
    settings.on_progress = context.begin_step("checking " + counted(pairings.size(), "pairing"));
    return validate::check_clips(pairings, settings, prepared);
}

std::vector<PairingResult> check_unless_cached(std::span<const Pairing> pairings,
                                               const validate::CheckSettings& settings,
                                               const validate::SurfaceCache& prepared,
                                               Cache& cache) {
    std::vector<PairingResult> results(pairings.size());
    std::vector<Pairing> unknown;
    std::vector<std::pair<std::size_t, CacheKey>> gaps;
    for (std::size_t at = 0; at < pairings.size(); ++at) {
        CacheKey key = cache.key("pairing " + pairings[at].name, pairings[at], settings);
        if (auto known = cache.find<PairingResult>(key)) {
            results[at] = std::move(*known);
        } else {
            unknown.push_back(pairings[at]);
            gaps.emplace_back(at, std::move(key));
        }
    }
    if (unknown.empty()) {
        return results;
    }
    std::vector<PairingResult> fresh =
        check_showing_progress(unknown, settings, prepared, cache.context());
    for (std::size_t at = 0; at < fresh.size(); ++at) {
        validate::rank_findings(unknown[at], settings.fps, fresh[at]);
        for (const std::string& note : validate::origin_notes(unknown[at], fresh[at])) {
            add_note_once(fresh[at].assumptions, note);
        }
        cache.keep(gaps[at].second, fresh[at]);
        results[gaps[at].first] = std::move(fresh[at]);
    }
    return results;
}

}  // namespace

CheckedPairings check_project(const Project& project, Cache& cache,
                              std::span<const bake::PlannedPairing> selected,
                              const validate::CheckSettings& settings) {
    std::set<std::string> names;
    for (const bake::PlannedPairing& plan : selected) {
        names.insert(plan.name);
    }
    std::vector<const bake::AssembledPairing*> chosen;
    std::vector<Pairing> pairings;
    for (const bake::AssembledPairing& made : project.pairings) {
        if (names.contains(made.pairing.name)) {
            chosen.push_back(&made);
            pairings.push_back(made.pairing);
        }
    }

    CheckedPairings checked{
        {settings.fps, check_unless_cached(pairings, settings, *project.prepared, cache)},
        hash_pairings(pairings)};
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        PairingResult& result = checked.report.pairings[at];
        for (const std::string& warning : result.warnings) {
            checked.warnings.push_back({Where{.file = result.name}, warning});
        }
        // The recipe's path is left out, since a report is the same from any folder.
        for (const Warning& warning : chosen[at]->warnings) {
            add_note_once(result.warnings, warning.where.key + ": " + warning.message);
        }
        for (const std::string& assumption : chosen[at]->assumptions) {
            add_note_once(result.assumptions, assumption);
        }
    }
    return checked;
}

}  // namespace haft::pipeline

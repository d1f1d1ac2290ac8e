#include "pipeline/check/checking.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/figure_text.h"
#include "pipeline/cache/cache.h"
#include "validate/hold/adrift.h"
#include "validate/penetration/checkable.h"
#include "validate/penetration/search_memo.h"
#include "validate/rank/severity.h"

namespace haft::pipeline {
namespace {

void add_note_once(std::vector<std::string>& notes, const std::string& note) {
    if (std::ranges::find(notes, note) == notes.end()) {
        notes.push_back(note);
    }
}

// All that the check reads of a body, but for its clips. They still decide how its skin is welded.
std::string hash_without_clips(const std::shared_ptr<const Body>& body,
                               const validate::SurfaceCache& prepared, Cache& cache) {
    const auto& [nodes, primitives, skins, materials, clips, hidden, notice, constraints] =
        body->model;
    const RiggedSurface& surface = prepared.of(body);
    return cache
        .key("skin", nodes, primitives, skins, surface.deformers, surface.rest, surface.shells)
        .hash;
}

// Searches and ranks only the clips that have changed since these items were last checked on this
// skin.
std::vector<PairingResult> check_changed_clips(std::span<const Pairing> pairings,
                                               const validate::CheckSettings& settings,
                                               const validate::SurfaceCache& prepared,
                                               Cache& cache) {
    validate::require_checkable(pairings, settings.fps, prepared);
    std::map<const Body*, std::string> skins;
    std::vector<CacheKey> keys;
    std::vector<validate::SearchMemo> memos;
    for (const Pairing& pairing : cache.is_on() ? pairings : pairings.first(0)) {
        std::string& skin = skins[pairing.body.get()];
        if (skin.empty()) {
            skin = hash_without_clips(pairing.body, prepared, cache);
        }
        keys.push_back(cache.key("clips of " + pairing.name, skin, pairing.attachments, settings));
        memos.push_back(
            cache.find<validate::SearchMemo>(keys.back()).value_or(validate::SearchMemo()));
    }
    validate::CheckSettings watched = settings;
    watched.on_progress =
        cache.context().begin_step("checking " + counted(pairings.size(), "pairing"));
    std::vector<PairingResult> results =
        validate::check_clips(pairings, watched, prepared, memos.empty() ? nullptr : memos.data());
    for (std::size_t at = 0; at < results.size(); ++at) {
        validate::rank_findings(pairings[at], settings.fps, results[at],
                                memos.empty() ? nullptr : &memos[at].severities);
        if (!memos.empty()) {
            cache.keep(keys[at], memos[at]);
        }
    }
    return results;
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
    std::vector<PairingResult> fresh = check_changed_clips(unknown, settings, prepared, cache);
    for (std::size_t at = 0; at < fresh.size(); ++at) {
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

#include "pipeline/outputs/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "asset/generated/flight_text.h"
#include "asset/pairing/moving.h"
#include "core/figure_text.h"
#include "core/hash.h"
#include "core/unicode.h"
#include "formats/gltf/write/set_items_writer.h"
#include "formats/tables/credits.h"
#include "formats/tables/flights_writer.h"
#include "formats/tables/held_items_writer.h"
#include "formats/tables/manifest_writer.h"
#include "pipeline/cache/cache.h"
#include "pipeline/generate/rig_outputs.h"
#include "pipeline/mend/mend_folder.h"
#include "pipeline/outputs/dressed_outputs.h"
#include "pipeline/outputs/game_items.h"
#include "pipeline/outputs/gear_outputs.h"
#include "pipeline/project/finishing.h"
#include "pipeline/project/sprites.h"

namespace haft::pipeline {
namespace {

std::vector<formats::ItemUse> item_uses(const Project& project) {
    std::vector<formats::ItemUse> uses;
    for (const bake::AssembledPairing& made : project.pairings) {
        const Pairing& pairing = made.pairing;
        for (const ManifestHold& hold : made.holds) {
            if (!hold.visited) {
                uses.push_back({hold.item, false, pairing.body->name, pairing.name});
            }
        }
        if (made.outfit) {
            uses.push_back({made.outfit->set, true, pairing.body->name, pairing.name});
        }
    }
    return uses;
}

void add_wear_outputs(BakeResults& results, std::vector<Output> files, const Where& asked_at) {
    if (files.empty()) {
        results.warnings.push_back(
            {asked_at,
             R"(nothing has states of wear; give an item or a set "finish": {"wear": true})"});
    }
    for (Output& file : files) {
        if (std::ranges::count(results.assets, file.name, &Output::name) > 0) {
            throw InputError(Where{.file = file.name},
                             "two outputs would share this file; take the dots out of the names "
                             "of sets and states, and call no state \"lods\"");
        }
        results.assets.push_back(std::move(file));
    }
}

void add_mend_outputs(const Project& project, BakeResults& results) {
    for (const auto& [name, bytes] : project.mend_files) {
        results.assets.push_back({name, bytes});
    }
    for (const bake::AssembledPairing& made : project.pairings) {
        if (std::ranges::any_of(made.pairing.slips, is_stale_mend)) {
            results.warnings.push_back({Where{.file = made.pairing.name},
                                        "its mended clips are out of date, so none is shipped; "
                                        "run haft mend"});
        }
    }
}

void list_mends(const Pairing& pairing, ManifestPairing& entry) {
    if (std::ranges::any_of(pairing.slips, is_stale_mend)) {
        return;
    }
    for (const std::shared_ptr<const Clip>& keys : pairing.mended) {
        if (keys) {
            entry.mend_file = shipped_mends_name(pairing.name);
            entry.mended_clips.push_back(keys->name);
        }
    }
}

std::string item_summary(const BakedItem& item) {
    std::string line =
        fmt::format("{}: {} in {}", item.name, counted(item.mesh.triangles.size(), "triangle"),
                    counted(item.parts.size(), "part"));
    if (item.changes.simplified) {
        line +=
            fmt::format(", from {}, within {:.2f} mm", item.source_triangles, item.deviation_mm);
    }
    if (item.finish && item.finish->normal_error) {
        line += fmt::format("; normals off by {:.1f} degrees on average ({:.1f} without the map)",
                            item.finish->normal_error->with_map,
                            item.finish->normal_error->without_map);
    }
    return line;
}

std::string manifest_name(const bake::Holder& holder) {
    return holder.body->name + kManifestEnding;
}

void warn_of_names_alike(const Project& project, BakeResults& results) {
    std::vector<std::string> names;
    std::ranges::transform(results.assets, std::back_inserter(names), &Output::name);
    std::ranges::transform(project.holders, std::back_inserter(names), manifest_name);
    std::map<std::string, std::string> first_spelt;
    for (const std::string& name : names) {
        const auto [first, is_new] = first_spelt.emplace(without_letter_case(name), name);
        if (!is_new) {
            results.warnings.push_back(
                {Where{.file = name}, "on Windows and macOS this is the same file as " +
                                          first->second + "; rename one of them in the recipe"});
        }
    }
}

}  // namespace

BakeResults bake_results(const Project& plain, Cache& cache, bool with_assets) {
    if (!with_assets) {
        return {plain.files, plain.warnings};
    }
    const Project project = with_finishes(plain, cache);
    BakeResults results{project.files, project.warnings};
    const auto [items, gear] = shipped_items(project);
    for (const auto& item : project.items) {
        results.item_summaries.push_back(item_summary(*item));
    }
    const std::vector<GameItem> game = game_items(plain, project, cache, results.warnings);
    const Warnings own = formats::set_items_warnings(items);
    results.warnings.insert(results.warnings.end(), own.begin(), own.end());
    if (!project.items.empty()) {
        results.assets = {{kSetItemsName, formats::set_items_glb(items)},
                          {kCreditsName, formats::credits_markdown(items, gear, game)}};
    }
    results.assets.push_back(
        {kHeldItemsName, formats::held_items_json(items, gear, project.sprites, item_uses(project),
                                                  project.wear_files.has_value(), project.bows,
                                                  project.bags, game)});
    std::ranges::move(game_outputs(game), std::back_inserter(results.assets));
    std::ranges::move(sprite_outputs(project), std::back_inserter(results.assets));
    std::ranges::move(gear_outputs(project, gear), std::back_inserter(results.assets));
    results.hidden_skin = hidden_skin_of_pairings(plain, cache);
    add_dressed_outputs(project, cache.context(), results);
    std::ranges::move(rig_outputs(project, cache), std::back_inserter(results.assets));
    add_mend_outputs(project, results);
    for (const BakedFlight& flight : project.flights) {
        results.item_summaries.push_back(flight.name + ": " + flight_summary(flight));
    }
    if (!project.flights.empty()) {
        results.assets.push_back({formats::kFlightsName, formats::flights_json(project.flights)});
    }
    if (project.wear_files) {
        add_wear_outputs(results, wear_outputs(items, gear), *project.wear_files);
    }
    warn_of_names_alike(project, results);
    return results;
}

std::vector<Output> manifest_outputs(const Project& project, const ClipReport& report,
                                     std::span<const Output> assets,
                                     std::span<const std::vector<HiddenSkin>> hidden_skin) {
    std::map<std::string, Verdict> verdicts;
    std::map<std::string, std::size_t> accepted;
    for (const PairingResult& result : report.pairings) {
        verdicts[result.name] = result.passed() ? Verdict::kPassed : Verdict::kFailed;
        accepted[result.name] = accepted_count(result);
    }
    std::vector<Pairing> pairings;
    pairings.reserve(project.pairings.size());
    for (const bake::AssembledPairing& made : project.pairings) {
        pairings.push_back(made.pairing);
        verdicts.emplace(made.pairing.name, Verdict::kUnchecked);
    }
    const std::vector<PairingHashes> hashes = hash_pairings(pairings);
    std::map<std::string, std::string> asset_hashes;
    for (const Output& asset : assets) {
        asset_hashes[asset.name] = hash_bytes(asset.bytes);
    }

    std::vector<Output> outputs;
    for (const bake::Holder& holder : project.holders) {
        Manifest manifest{holder.body, holder.sockets};
        manifest.assets = asset_hashes;
        manifest.sources = holder.sources;
        manifest.fps = report.fps;
        for (std::size_t at = 0; at < pairings.size(); ++at) {
            if (pairings[at].body == holder.body) {
                manifest.pairings.push_back({pairings[at].name, verdicts.at(pairings[at].name),
                                             hashes[at], project.pairings[at].holds,
                                             accepted[pairings[at].name],
                                             project.pairings[at].outfit});
                if (std::optional<Outfit>& outfit = manifest.pairings.back().outfit) {
                    outfit->hidden_skin = hidden_skin[at];
                }
                list_mends(pairings[at], manifest.pairings.back());
                manifest.pairings.back().spans = pairings[at].spans;
                manifest.pairings.back().moves = measured_moves(pairings[at]);
            }
        }
        outputs.push_back({manifest_name(holder), formats::manifest_json(manifest)});
    }
    return outputs;
}

}  // namespace haft::pipeline

#include "pipeline/outputs/dressed_outputs.h"

#include <algorithm>
#include <map>

#include "asset/pairing/playing.h"
#include "bake/garment/hidden_skin.h"
#include "core/parallel.h"
#include "formats/gltf/edit/dress.h"
#include "pipeline/cache/cache.h"

namespace haft::pipeline {
namespace {

/// The pairings in which one body wears one set in one state, by the name of their merged file.
std::map<std::string, std::vector<std::size_t>> pairings_by_outfit(const Project& project) {
    std::map<std::string, std::vector<std::size_t>> groups;
    for (std::size_t at = 0; at < project.pairings.size(); ++at) {
        const bake::AssembledPairing& made = project.pairings[at];
        if (made.outfit && !made.outfit->pieces.empty()) {
            groups[merged_file_name(made.pairing.body->name, *made.outfit)].push_back(at);
        }
    }
    return groups;
}

std::vector<Playback> all_played(const Project& project, const std::vector<std::size_t>& group) {
    std::vector<Playback> played;
    for (const std::size_t at : group) {
        const Pairing& pairing = project.pairings[at].pairing;
        for (const int clip : pairing.clips) {
            for (Playback& stretch : playbacks(pairing, clip)) {
                if (std::ranges::none_of(played, [&](const Playback& other) {
                        return other.keys == stretch.keys && other.from == stretch.from &&
                               other.to == stretch.to;
                    })) {
                    played.push_back(std::move(stretch));
                }
            }
        }
    }
    return played;
}

// With only what the search reads, so that a new limit or touch does not repeat it.
std::vector<Attachment> covering_pieces(const Pairing& pairing) {
    std::vector<Attachment> covering;
    for (const Attachment& piece : pairing.attachments) {
        if (piece.covers) {
            covering.push_back({.item = piece.item,
                                .bone = piece.bone,
                                .bone_from_item = piece.bone_from_item,
                                .skinning = piece.skinning});
        }
    }
    return covering;
}

}  // namespace

std::vector<std::vector<HiddenSkin>> hidden_skin_of_pairings(const Project& plain, Cache& cache) {
    std::vector<std::vector<std::size_t>> groups;
    for (auto& [name, group] : pairings_by_outfit(plain)) {
        groups.push_back(std::move(group));
    }
    std::vector<std::vector<HiddenSkin>> hidden(plain.pairings.size());
    for_each_index(groups.size(), [&](std::size_t at) {
        const bake::AssembledPairing& first = plain.pairings[groups[at].front()];
        const std::shared_ptr<const Body>& body = first.pairing.body;
        const std::vector<Attachment> covering = covering_pieces(first.pairing);
        if (covering.empty()) {
            return;
        }
        const std::vector<Playback> played = all_played(plain, groups[at]);
        const std::string label =
            "the hidden skin of " + outfit_file_stem(body->name, *first.outfit);
        const std::vector<HiddenSkin> found =
            cache.remember(cache.key(label, body, covering, played),
                           [&] { return bake::find_hidden_skin(body->model, covering, played); });
        for (const std::size_t pairing : groups[at]) {
            hidden[pairing] = found;
        }
    });
    return hidden;
}

void add_dressed_outputs(const Project& project, Context& context, BakeResults& results) {
    const auto groups = pairings_by_outfit(project);
    for (std::size_t at = 0; at < project.holders.size(); ++at) {
        const std::shared_ptr<const Body>& body = project.holders[at].body;
        std::vector<Outfit> outfits;
        for (const auto& [name, group] : groups) {
            const bake::AssembledPairing& first = project.pairings[group.front()];
            if (first.pairing.body == body && first.outfit->dressed) {
                outfits.emplace_back(*first.outfit).hidden_skin =
                    results.hidden_skin[group.front()];
            }
        }
        if (outfits.empty()) {
            continue;
        }
        formats::DressedGlbs dressed = formats::dressed_glbs(
            project.body_sources[at], project.allowed_folders, body->model, outfits);
        for (std::size_t outfit = 0; outfit < outfits.size(); ++outfit) {
            results.assets.push_back(
                {dressed_file_name(body->name, outfits[outfit]), std::move(dressed.glbs[outfit])});
        }
        context.inputs.note(dressed.reading.files);
        context.inputs.note(dressed.reading.missed);
        results.inputs.add({dressed.reading.files, dressed.reading.missed});
        for (Warning& warning : dressed.reading.warnings) {
            if (std::ranges::count(results.warnings, warning.message, &Warning::message) == 0) {
                results.warnings.push_back(std::move(warning));
            }
        }
    }
}

}  // namespace haft::pipeline

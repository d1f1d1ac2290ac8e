#include "pipeline/outputs/output_folder.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "asset/item/game_item.h"
#include "asset/report/picture.h"
#include "core/file_marks.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/names.h"
#include "core/unicode.h"

namespace haft::pipeline {
namespace {

std::string bytes_if_readable(const std::filesystem::path& path) try {
    return read_file(path);
} catch (const InputError&) {
    return "";
}

}  // namespace

bool is_output_name(const std::filesystem::path& name) {
    const std::string lower = without_letter_case(name.string());
    if (name.has_parent_path()) {
        const std::filesystem::path folder = std::filesystem::path(lower).parent_path();
        return lower.ends_with(".png") && (folder == kGripsFolder || folder == kFindingsFolder ||
                                           folder == kSpritesFolder || folder == kIconsFolder);
    }
    constexpr std::array kGlobs{
        kClipReportName, kPageName,         "credits.md",      kHeldItemsName,  kSetItemsName,
        "flights.json",  "set-items.*.glb", "*.manifest.json", "*.bodies.json", "*.gear.glb",
        "*.merged.glb",  "*.dressed.glb",   "*.mended.glb",    "*.bow.glb",     "*.bag.glb"};
    return std::ranges::any_of(kGlobs, [&](const char* glob) { return glob_matches(glob, lower); });
}

OutputFolder::OutputFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / ".", absent)) {
        const std::string name = entry.path().filename().string();
        if (!name.ends_with(kManifestEnding)) {
            continue;
        }
        // One under another name is somebody's copy.
        if (auto manifest = formats::read_manifest(entry.path());
            manifest &&
            without_letter_case(manifest->body + kManifestEnding) == without_letter_case(name)) {
            manifests_[name] = std::move(*manifest);
        }
    }
}

const formats::StoredManifest* OutputFolder::manifest_of(const std::string& body) const {
    const auto found = manifests_.find(body + kManifestEnding);
    return found == manifests_.end() || found->second.is_of_split ? nullptr : &found->second;
}

formats::StoredHeldItems OutputFolder::held_items() const {
    return formats::parse_held_items(bytes_if_readable(folder_ / kHeldItemsName));
}

bool OutputFolder::has_hash(const std::string& name, const std::string& hash) const {
    std::string bytes = bytes_if_readable(folder_ / name);
    if (lower_case_extension(name) != ".glb" && lower_case_extension(name) != ".png") {
        // As a checkout on Windows, or an editor, may have saved it.
        std::erase(bytes, '\r');
        bytes = without_utf8_mark(bytes);
        bytes.erase(bytes.find_last_not_of('\n') + 1);
        bytes += '\n';
    }
    return hash_bytes(bytes) == hash;
}

std::vector<std::string> OutputFolder::listed_hashes(const std::string& name) const {
    std::vector<std::string> hashes;
    for (const auto& [file, manifest] : manifests_) {
        if (const auto listed = manifest.assets.find(name);
            !manifest.is_of_split && listed != manifest.assets.end()) {
            hashes.push_back(listed->second);
        }
    }
    return hashes;
}

bool OutputFolder::is_unchanged(const std::string& name) const {
    const std::vector<std::string> hashes = listed_hashes(name);
    return hashes.empty() ? formats::is_marked_as_output(folder_, name)
                          : std::ranges::any_of(hashes, [&](const std::string& hash) {
                                return has_hash(name, hash);
                            });
}

bool OutputFolder::is_from_build(const std::string& name) const {
    if (const auto manifest = manifests_.find(name); manifest != manifests_.end()) {
        return !manifest->second.is_of_split;
    }
    if (is_lfs_pointer(read_file_head(folder_ / name, 64))) {
        return true;  // What it stands for is safe in Git.
    }
    if (name == kCreditsName) {
        return is_unchanged(name);  // People add to it.
    }
    if (formats::is_marked_as_output(folder_, name)) {
        return true;
    }
    if (!listed_hashes(name).empty()) {
        return !formats::is_intact_foreign_file(folder_ / name);
    }
    const std::string head = read_file_head(folder_ / name, 8);
    return name.ends_with(".json") && head.find_first_not_of("{} \r\n") == std::string::npos &&
           head.size() < 8;
}

bool OutputFolder::is_from_split(const std::string& name, const std::string& manifest) const {
    const auto earlier = manifests_.find(manifest);
    if (earlier == manifests_.end() || !earlier->second.is_of_split) {
        return false;
    }
    const auto listed = earlier->second.assets.find(name);
    return name == manifest ||
           (listed != earlier->second.assets.end() && has_hash(name, listed->second));
}

std::vector<std::string> OutputFolder::unchanged_assets() const {
    const std::vector<std::string> implied = held_items().files;
    std::set<std::string> names(implied.begin(), implied.end());
    for (const auto& [file, manifest] : manifests_) {
        if (!manifest.is_of_split) {
            names.insert(file);
            for (const auto& [name, hash] : manifest.assets) {
                names.insert(name);
            }
        }
    }
    std::vector<std::string> unchanged;
    std::ranges::copy_if(names, std::back_inserter(unchanged), [&](const std::string& name) {
        return is_output_name(name) && is_unchanged(name);
    });
    return unchanged;
}

}  // namespace haft::pipeline

#include "pipeline/mend/mend_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "asset/report/baseline.h"
#include "asset/report/picture.h"
#include "core/file_marks.h"
#include "core/files.h"
#include "core/hash.h"
#include "formats/report/mend_report_file.h"

namespace haft::pipeline {
namespace {

namespace fs = std::filesystem;

void add_mend_slip(bake::AssembledPairing& made, const std::string& message) {
    made.pairing.slips.push_back({.message = message});
}

int clip_recorded_as(const Model& body, const std::string& name) {
    const auto found = std::ranges::find_if(
        body.clips, [&](const Clip& clip) { return recorded_name(clip.name) == name; });
    return found == body.clips.end() ? kNone : static_cast<int>(found - body.clips.begin());
}

// Returns the file's bytes, or nothing where it must not be shipped.
std::string play_mends_of(const PairingMends& entry, const fs::path& folder,
                          bake::AssembledPairing& made) try {
    Pairing& pairing = made.pairing;
    const Model& body = pairing.body->model;
    StoredMends stored = read_stored_mends(folder, entry, body);
    std::vector<std::string> changed;
    for (Clip& keys : stored.keys.played) {
        const std::string name = recorded_name(keys.name);
        const int clip = clip_recorded_as(body, name);
        const int listed = index_named(entry.clips, name);
        // Even one that the pairing has stopped using, since the file would ship it.
        if (clip == kNone || listed == kNone ||
            entry.clips[listed].source != hash_source_clip(body, clip)) {
            changed.push_back('"' + name + '"');
        } else if (std::ranges::count(pairing.clips, clip) > 0) {
            pairing.mended.resize(body.clips.size());
            pairing.mended[clip] = std::make_shared<const Clip>(std::move(keys));
        }
    }
    if (!changed.empty()) {
        const bool one = changed.size() == 1;
        add_mend_slip(made, fmt::format("{} {} changed since {} mended; run haft mend",
                                        fmt::join(changed, ", "), one ? "has" : "have",
                                        one ? "it was" : "they were"));
    }
    // The others are still played, so that what they mend is not reported as well.
    return pairing.mended.empty() || !changed.empty() ? "" : std::move(stored.bytes);
} catch (const InputError& error) {
    // The name alone, since a report is the same from any folder.
    add_mend_slip(made, "its mended clips, " + entry.file + ": " + error.message());
    return "";
}

}  // namespace

std::string mend_file_name(const std::string& pairing) {
    return portable_stem(recorded_name(pairing), {}) + ".glb";
}

std::string shipped_mends_name(const std::string& pairing) {
    return portable_stem(recorded_name(pairing), {}) + ".mended.glb";
}

std::string hash_source_clip(const Model& body, int clip) {
    const auto coarse = [](double value) { return std::round(value * 1e6) + 0.0; };
    std::vector<std::string> channels;
    for (const Channel& channel : body.clips[clip].channels) {
        StreamHasher hash;
        hash.add(body.nodes[channel.node].name, channel.property, channel.morph_target,
                 channel.interpolation);
        for (const double time : channel.times) {
            hash.add(coarse(time));
        }
        for (const Vec4& value : channel.values) {
            hash.add(coarse(value.x), coarse(value.y), coarse(value.z), coarse(value.w));
        }
        channels.push_back(hash.hex());
    }
    std::ranges::sort(channels);
    StreamHasher hash;
    hash.add(channels);
    return hash.hex();
}

StoredMends read_stored_mends(const fs::path& folder, const PairingMends& entry,
                              const Model& body) {
    const fs::path path = folder / entry.file;
    if (std::error_code absent; !exists(path, absent)) {
        throw InputError({path.string()}, "the file is missing; restore it, or run haft mend");
    }
    std::string bytes = read_file(path);
    if (is_lfs_pointer(bytes)) {
        throw InputError({path.string()}, "it is a Git LFS pointer; run `git lfs pull`");
    }
    if (hash_bytes(bytes) != entry.hash) {
        throw InputError(
            {path.string()},
            "it is not the file that haft mend proved; restore it, or delete it and run haft mend");
    }
    formats::MendKeys keys = formats::read_mend_glb(bytes, path, body);
    return {std::move(bytes), std::move(keys)};
}

void play_mends(const Located<fs::path>& folder, Project& project, InputFiles& inputs) {
    const fs::path path = folder.value / kMendReportName;
    inputs.note(path);
    if (std::error_code absent; !exists(path, absent)) {
        throw InputError(folder.where,
                         "there is no " + path.string() + "; run haft mend, or take this key out");
    }
    MendReport report;
    try {
        report = formats::read_mend_report(path);
    } catch (const InputError& error) {
        throw InputError(error.where(), error.message() + "; or run haft mend to write it anew");
    }
    project.files.add({{path}});
    for (bake::AssembledPairing& made : project.pairings) {
        const int at = index_named(report, recorded_name(made.pairing.name));
        if (at == kNone || report[at].file.empty()) {
            continue;
        }
        const fs::path file = folder.value / report[at].file;
        inputs.note(file);
        std::error_code absent;
        (exists(file, absent) ? project.files.read : project.files.missed).push_back(file);
        if (std::string bytes = play_mends_of(report[at], folder.value, made); !bytes.empty()) {
            project.mend_files[shipped_mends_name(made.pairing.name)] = std::move(bytes);
        }
    }
}

}  // namespace haft::pipeline

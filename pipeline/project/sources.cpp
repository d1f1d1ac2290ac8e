#include "pipeline/project/sources.h"

#include "core/parallel.h"

namespace haft::pipeline {
namespace {

// Blames the recipe's line as well as the file, since the fix is often the path.
formats::ImportedModel read_named_model(const ModelSource& source, ImageUse images,
                                        const formats::Folders& allowed, InputFiles& inputs,
                                        const std::vector<std::string>& dressed_nodes = {}) {
    const bool optional = images == ImageUse::kColorsIfThere;
    try {
        return read_input_model(inputs, source.path.value,
                                {.metres_per_unit = source.metres_per_unit,
                                 .texture_colors = optional || images == ImageUse::kColors,
                                 .allowed_folders = allowed,
                                 .whole_materials = images == ImageUse::kMaterials,
                                 .dressed_nodes = dressed_nodes,
                                 .textures_optional = optional});
    } catch (const InputError& error) {
        const Where& inner = error.where();
        std::string location = inner.file.empty() ? source.path.value.string() : inner.file;
        location += inner.line > 0 ? ":" + std::to_string(inner.line) : "";
        location += inner.key.empty() ? "" : ": " + inner.key;
        throw InputError(source.path.where, location + ": " + error.message());
    }
}

std::vector<std::string> node_globs_of(const ModelSource& source) {
    std::vector<std::string> globs;
    globs.reserve(source.nodes.size());
    for (const Name& glob : source.nodes) {
        globs.push_back(glob.value);
    }
    return globs;
}

}  // namespace

formats::ImportedModel read_input_model(InputFiles& inputs, const std::filesystem::path& path,
                                        formats::ImportSettings settings) {
    inputs.note(path);
    settings.on_reference = [&inputs](const std::filesystem::path& file) { inputs.note(file); };
    formats::ImportedModel imported = formats::read_model(path, settings);
    inputs.note(imported.files);
    inputs.note(imported.missed);
    return imported;
}

ImageUse image_use(const Paint& paint) {
    if (paint.keep_materials) {
        return ImageUse::kMaterials;
    }
    if (paint.keep_source_colors) {
        return ImageUse::kColors;
    }
    return paint.rules.empty() ? ImageUse::kColorsIfThere : ImageUse::kUnread;
}

// One reading serves all the items of a pack, unless it fails: the fault may be in an image that
// none of them needs.
void Sources::read(Entry& entry) const {
    try {
        entry.imported = read_named_model(entry.source, entry.images, allowed_, inputs_);
    } catch (const InputError&) {
        if (entry.selections.empty()) {
            throw;
        }
        for (const auto& [globs, source] : entry.selections) {
            entry.apart[globs] = read_named_model(source, entry.images, allowed_, inputs_, globs);
        }
    }
}

void Sources::read() {
    for_each_index(entries_.size(), [&](std::size_t at) { read(entries_[at]); });
}

void Sources::request(const ModelSource& source, ImageUse images) {
    const Key key{source.path.value, source.metres_per_unit, images};
    if (index_.emplace(key, entries_.size()).second) {
        entries_.push_back({source, images});
    }
    if (images != ImageUse::kUnread) {
        entries_[index_.at(key)].selections.emplace(node_globs_of(source), source);
    }
}

const Model& Sources::model(const ModelSource& source, SourceNotes& notes, ImageUse images) const {
    const Key key{source.path.value, source.metres_per_unit, images};
    const Entry& entry = entries_[index_.at(key)];
    const formats::ImportedModel& imported =
        entry.apart.empty() ? entry.imported : entry.apart.at(node_globs_of(source));
    notes.warnings.insert(notes.warnings.end(), imported.warnings.begin(), imported.warnings.end());
    notes.files.add({imported.files, imported.missed});
    return imported.model;
}

}  // namespace haft::pipeline

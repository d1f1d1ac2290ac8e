#include "cli/driver/sources.h"

#include "cli/driver/parallel.h"

namespace haft {
namespace {

// Blames the recipe's line as well as the file, since the fix is often the path.
ImportedModel read_named_model(const ModelSource& source, ImageUse images, const Folders& allowed) {
    try {
        return read_model(source.path.value, {source.metres_per_unit, images == ImageUse::kColors,
                                              allowed, images == ImageUse::kMaterials});
    } catch (const InputError& error) {
        const Where& inner = error.where();
        std::string place = inner.file.empty() ? source.path.value.string() : inner.file;
        place += inner.line > 0 ? ":" + std::to_string(inner.line) : "";
        place += inner.key.empty() ? "" : ": " + inner.key;
        throw InputError(source.path.where, place + ": " + error.message());
    }
}

}  // namespace

ImageUse image_use(const Paint& paint) {
    if (paint.keep_materials) {
        return ImageUse::kMaterials;
    }
    return paint.keep_source_colors ? ImageUse::kColors : ImageUse::kUnread;
}

void Sources::read() {
    for_each_index(entries_.size(), [&](std::size_t at) {
        entries_[at].imported =
            read_named_model(entries_[at].source, entries_[at].images, allowed_);
    });
}

void Sources::request(const ModelSource& source, ImageUse images) {
    const Key key{source.path.value, source.metres_per_unit, images};
    if (index_.emplace(key, entries_.size()).second) {
        entries_.push_back({source, images});
    }
}

const Model& Sources::model(const ModelSource& source, SourceNotes& notes, ImageUse images) const {
    const Key key{source.path.value, source.metres_per_unit, images};
    const ImportedModel& imported = entries_[index_.at(key)].imported;
    notes.warnings.insert(notes.warnings.end(), imported.warnings.begin(), imported.warnings.end());
    notes.files.add({imported.files, imported.missed});
    return imported.model;
}

}  // namespace haft

#include "cli/driver/sources.h"

#include "cli/driver/parallel.h"

namespace haft {
namespace {

// Blames the recipe's line as well as the file, since the fix is often the path.
ImportedModel read_named_model(const ModelSource& source, bool texture_colors) {
    try {
        return read_model(source.path.value, {source.metres_per_unit, texture_colors});
    } catch (const InputError& error) {
        const Where& inner = error.where();
        std::string place = inner.file.empty() ? source.path.value.string() : inner.file;
        place += inner.line > 0 ? ":" + std::to_string(inner.line) : "";
        place += inner.key.empty() ? "" : ": " + inner.key;
        throw InputError(source.path.where, place + ": " + error.message());
    }
}

}  // namespace

Sources::Sources(const Recipe& recipe, const Scope& scope, Warnings& warnings) {
    for (const int index : scope.items) {
        const ItemRecipe& item = recipe.items[index];
        request(item.source, item.paint.keep_source_colors);
        for (const Addition& addition : item.additions) {
            if (addition.model) {
                request(*addition.model, item.paint.keep_source_colors);
            }
        }
    }
    for (const int index : scope.bodies) {
        request(recipe.bodies[index].source);
        for (const ModelSource& animation : recipe.bodies[index].animations) {
            request(animation);
        }
    }
    for_each_index(entries_.size(), [&](std::size_t at) {
        entries_[at].imported = read_named_model(entries_[at].source, entries_[at].texture_colors);
    });
    for (const Entry& entry : entries_) {
        const Warnings& own = entry.imported.warnings;
        warnings.insert(warnings.end(), own.begin(), own.end());
    }
}

void Sources::request(const ModelSource& source, bool texture_colors) {
    const Key key{source.path.value, source.metres_per_unit, texture_colors};
    if (index_.emplace(key, entries_.size()).second) {
        entries_.push_back({source, texture_colors});
    }
}

const Model& Sources::model(const ModelSource& source, bool texture_colors) const {
    const Key key{source.path.value, source.metres_per_unit, texture_colors};
    return entries_[index_.at(key)].imported.model;
}

std::vector<std::filesystem::path> Sources::files() const {
    std::vector<std::filesystem::path> paths;
    for (const Entry& entry : entries_) {
        paths.insert(paths.end(), entry.imported.files.begin(), entry.imported.files.end());
    }
    return paths;
}

}  // namespace haft

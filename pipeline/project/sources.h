#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "asset/recipe/item_recipe.h"
#include "formats/import/model_reader.h"
#include "formats/import/references.h"
#include "pipeline/cache/project_files.h"
#include "pipeline/context.h"

namespace haft::pipeline {

/// What reading some models turned up, besides the models.
struct SourceNotes {
    Warnings warnings;
    FileTrail files;
};

/// What a model's images are read for.
enum class ImageUse { kUnread, kColorsIfThere, kColors, kMaterials };

[[nodiscard]] ImageUse image_use(const Paint& paint);

/// formats::read_model, which also notes each file in `inputs`.
[[nodiscard]] formats::ImportedModel read_input_model(InputFiles& inputs,
                                                      const std::filesystem::path& path,
                                                      formats::ImportSettings settings);

/// The models that a run needs, each read once.
class Sources {
public:
    /// `allowed` is where the models may refer to, besides their own folders.
    Sources(formats::Folders allowed, InputFiles& inputs)
        : allowed_(std::move(allowed)), inputs_(inputs) {}

    [[nodiscard]] const formats::Folders& allowed_folders() const { return allowed_; }

    void request(const ModelSource& source, ImageUse images = ImageUse::kUnread);

    /// Reads all that were requested, in parallel.
    void read();

    /// A model that was requested and read. Adds its warnings and files to `notes`.
    [[nodiscard]] const Model& model(const ModelSource& source, SourceNotes& notes,
                                     ImageUse images = ImageUse::kUnread) const;

private:
    using Key = std::tuple<std::filesystem::path, std::optional<double>, ImageUse>;

    struct Entry {
        ModelSource source;
        ImageUse images = ImageUse::kUnread;
        formats::ImportedModel imported;
        /// The first request with each list of node globs. With `images` only.
        std::map<std::vector<std::string>, ModelSource> selections;
        /// In place of `imported` where that failed: each selection with only its own images.
        std::map<std::vector<std::string>, formats::ImportedModel> apart;
    };

    void read(Entry& entry) const;

    formats::Folders allowed_;
    InputFiles& inputs_;
    std::vector<Entry> entries_;  ///< In the order that the recipe first names them.
    std::map<Key, std::size_t> index_;
};

}  // namespace haft::pipeline

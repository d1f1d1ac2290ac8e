#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "formats/import/references.h"
#include "geometry/mesh/model.h"

namespace haft::formats {

struct ImportSettings {
    std::optional<double> metres_per_unit;  ///< Replaces the scale that the file declares.
    /// Decode base colour textures and multiply them into vertex colours.
    bool texture_colors = false;
    /// Where the model's references may lead, besides its own folder.
    std::vector<std::filesystem::path> allowed_folders;
    /// Read each material that is used whole, with its images, and warn of what it loses. With
    /// neither this nor `texture_colors`, no image is read.
    bool whole_materials = false;
    /// Globs. Where there are any, only these nodes and those below them have materials.
    std::vector<std::string> dressed_nodes;
    /// Hears of the files of a glTF even where reading then fails.
    ReferenceObserver on_reference;
    /// With `texture_colors`: pass over a texture that cannot be read.
    bool textures_optional = false;
};

struct ImportedModel {
    Model model;
    Warnings warnings;
    std::vector<std::filesystem::path> files;   ///< Every file read, the model's own first.
    std::vector<std::filesystem::path> missed;  ///< Looked for and not found.
};

/// Whether a file's extension is that of a format that `read_model` reads.
[[nodiscard]] bool names_a_model(const std::filesystem::path& path);

/// Reads a model of any format. Throws InputError, naming the file, on any fault.
[[nodiscard]] ImportedModel read_model(const std::filesystem::path& path,
                                       const ImportSettings& settings = {});

}  // namespace haft::formats

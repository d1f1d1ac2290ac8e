#pragma once

#include <filesystem>
#include <map>
#include <tuple>
#include <vector>

#include "cli/driver/scope.h"
#include "formats/model_reader.h"

namespace haft {

/// Every model that a scope needs, each read once, in parallel.
class Sources {
public:
    Sources(const Recipe& recipe, const Scope& scope, Warnings& warnings);

    [[nodiscard]] const Model& model(const ModelSource& source, bool texture_colors = false) const;

    /// Every file that was read.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

private:
    using Key = std::tuple<std::filesystem::path, std::optional<double>, bool>;

    struct Entry {
        ModelSource source;
        bool texture_colors = false;
        ImportedModel imported;
    };

    void request(const ModelSource& source, bool texture_colors = false);

    std::vector<Entry> entries_;  ///< In the order that the recipe first names them.
    std::map<Key, std::size_t> index_;
};

}  // namespace haft

#pragma once

#include "formats/model_reader.h"

namespace haft {

/// The default scene of the glTF or GLB in `bytes`, not yet settled. Throws ModelFault.
[[nodiscard]] ImportedModel read_gltf(std::string bytes, const std::filesystem::path& path,
                                      const ImportSettings& settings);

}  // namespace haft

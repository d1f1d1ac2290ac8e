#pragma once

#include <string>
#include <string_view>

#include "formats/model_reader.h"

namespace haft {

/// A model as it lies in memory, exactly and quickly. Only the same build can unpack it.
[[nodiscard]] std::string pack_model(const ImportedModel& imported);

/// Throws ModelFault where the bytes end too soon.
[[nodiscard]] ImportedModel unpack_model(std::string_view bytes);

}  // namespace haft

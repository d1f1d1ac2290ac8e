#pragma once

#include "formats/inspection.h"
#include "geometry/model.h"

namespace haft {

/// Measures a model at rest. Shells are found node by node, and listed longest first.
[[nodiscard]] Inspection inspect_model(const Model& model);

}  // namespace haft

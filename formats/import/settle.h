#pragma once

#include "formats/model_reader.h"

namespace haft {

/// Brings a freshly read model to what geometry/model.h promises: names, weights that sum to 1,
/// increasing key times and unit quaternions. Warns of repairs, and throws ModelFault where there
/// is none to make.
void settle(ImportedModel& imported);

/// Puts the whole model under a new first node.
void add_root(Model& model, Node root);

}  // namespace haft

#pragma once

#include <vector>

#include "validate/penetration/check_job.h"

namespace haft::validate {

/// The broad phase among a pairing's items: removes each job whose two items have bounding boxes
/// that never meet while it plays. It poses a clip once for all of them, where each job would pose
/// it again.
void remove_distant_items(std::vector<CheckJob>& jobs, const Surfaces& surfaces);

}  // namespace haft::validate

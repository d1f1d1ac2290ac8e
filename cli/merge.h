#pragma once

#include "cli/command.h"

namespace haft {

[[nodiscard]] Command merge_command();

}  // namespace haft

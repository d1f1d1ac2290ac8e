#pragma once

#include "cli/command.h"

namespace haft {

[[nodiscard]] Command simulate_command();

}  // namespace haft

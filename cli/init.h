#pragma once

#include "cli/command.h"

namespace haft {

[[nodiscard]] Command init_command();

}  // namespace haft

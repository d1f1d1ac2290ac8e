#pragma once

#include "cli/command.h"

namespace haft {

[[nodiscard]] Command status_command();

}  // namespace haft

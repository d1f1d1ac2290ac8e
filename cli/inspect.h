#pragma once

#include "cli/command.h"

namespace haft {

[[nodiscard]] Command inspect_command();

}  // namespace haft

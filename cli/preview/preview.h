#pragma once

#include "cli/command.h"

namespace haft {

[[nodiscard]] Command preview_command();

}  // namespace haft

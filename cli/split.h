#pragma once

#include "cli/command.h"

namespace haft {

[[nodiscard]] Command split_command();

}  // namespace haft

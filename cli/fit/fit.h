#pragma once

#include "cli/command.h"

namespace haft {

[[nodiscard]] Command fit_command();

}  // namespace haft

#include "cli/command.h"

namespace haft {

std::vector<Command> all_commands() {
    return {};
}

}  // namespace haft

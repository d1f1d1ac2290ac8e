#include "cli/command.h"
#include "cli/init.h"

namespace haft {

std::vector<Command> all_commands() {
    return {init_command()};
}

}  // namespace haft

#include "tests/cli/terminal_session.h"

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "tests/support/workspace.h"

namespace haft::test {

TerminalSession::TerminalSession(const std::vector<std::string>& arguments,
                                 const std::filesystem::path& folder,
                                 const std::vector<std::string>& settings) {
    std::vector<std::string> command{"env", "--unset=NO_COLOR", "TERM=xterm"};
    command.insert(command.end(), settings.begin(), settings.end());
    command.push_back(haft_binary().string());
    command.insert(command.end(), arguments.begin(), arguments.end());
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) {
        words.push_back(word.data());
    }
    words.push_back(nullptr);

    child_ = forkpty(&terminal_, nullptr, nullptr, nullptr);
    if (child_ < 0) {
        throw std::runtime_error("cannot open a pseudo-terminal");
    }
    if (child_ == 0) {
        // Tests that were started in the background would pass on an ignored SIGINT.
        std::signal(SIGINT, SIG_DFL);
        if (chdir(folder.c_str()) == 0) {
            execvp(words[0], words.data());
        }
        _exit(127);
    }
}

TerminalSession::~TerminalSession() {
    if (child_ > 0) {
        kill(child_, SIGKILL);
        waitpid(child_, nullptr, 0);
    }
    close(terminal_);
}

std::string TerminalSession::read_until(const std::string& text, int patience_ms) {
    std::string shown;
    pollfd waiting{terminal_, POLLIN, 0};
    char letter = 0;
    while (!shown.ends_with(text) && poll(&waiting, 1, patience_ms) > 0 &&
           read(terminal_, &letter, 1) == 1) {
        shown += letter;
    }
    return shown;
}

int TerminalSession::interrupt() {
    int status = 0;
    if (write(terminal_, "\x03", 1) != 1 || waitpid(child_, &status, 0) != child_) {
        return 0;
    }
    child_ = 0;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

}  // namespace haft::test

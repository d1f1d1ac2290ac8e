#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace haft::test {

/// The real binary, running on a pseudo-terminal as an artist's shell would run it.
class TerminalSession {
public:
    /// `settings` are environment variables, such as "NO_COLOR=1".
    TerminalSession(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
                    const std::vector<std::string>& settings = {});
    ~TerminalSession();
    TerminalSession(const TerminalSession&) = delete;
    TerminalSession& operator=(const TerminalSession&) = delete;

    /// What is shown from the last call to the next `text`; or to the end, or a silence this long.
    [[nodiscard]] std::string read_until(const std::string& text, int patience_ms = 60'000);
    [[nodiscard]] std::string read_all() { return read_until(std::string(1, '\0')); }

    /// Types Ctrl-C, and returns the signal that ended the program, or 0.
    [[nodiscard]] int interrupt();

private:
    int terminal_ = -1;
    pid_t child_ = 0;
};

}  // namespace haft::test

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace haft::test {

/// Runs a script of tests/support/ that drives Chromium, and reads what it prints into `seen`.
/// Where there is no browser it skips the test, and leaves `seen` null.
inline void run_in_chromium(const char* script, std::vector<std::string> arguments,
                            nlohmann::json& seen) {
    constexpr int kNoBrowser = 77;
    const std::filesystem::path tests = source_dir() / "tests";
    seen = nullptr;
    if (!exists(tests / "node_modules/playwright-core")) {
        GTEST_SKIP() << "run `scripts/setup node` to install playwright-core";
    }
    arguments.insert(arguments.begin(), {"node", (tests / "support" / script).string()});
    const Outcome outcome = run(arguments);
    if (outcome.exit_code == kNoBrowser) {
        GTEST_SKIP() << "run `scripts/setup node` to install Chromium, or set HAFT_CHROMIUM";
    }
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    seen = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(seen["errors"], nlohmann::json::array());
}

}  // namespace haft::test

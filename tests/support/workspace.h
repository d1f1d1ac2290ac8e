#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace haft::test {

/// A fresh folder that goes when the test ends.
class TempDir {
public:
    TempDir();
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
        return path_ / name;
    }

private:
    std::filesystem::path path_;
};

struct Outcome {
    int exit_code = 0;  ///< 128 plus the signal where one ended it.
    std::string out;
    std::string err;
};

/// Runs a program in `folder`, with no shell between.
[[nodiscard]] Outcome run(const std::vector<std::string>& command,
                          const std::filesystem::path& folder = ".");

/// Runs the real binary.
[[nodiscard]] Outcome run_haft(std::vector<std::string> arguments,
                               const std::filesystem::path& folder = ".");

[[nodiscard]] std::filesystem::path haft_binary();
[[nodiscard]] std::filesystem::path source_dir();

/// The folder that HAFT_TEST_DATA names, which holds data/, cases/ and reference/.
[[nodiscard]] std::optional<std::filesystem::path> test_data();

}  // namespace haft::test

#define SKIP_WITHOUT_TEST_DATA()                                           \
    if (!::haft::test::test_data()) {                                      \
        GTEST_SKIP() << "set HAFT_TEST_DATA to the folder of real models"; \
    }

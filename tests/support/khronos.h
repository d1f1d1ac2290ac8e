#pragma once

#include <filesystem>

#include <gtest/gtest.h>

namespace haft::test {

/// Whether Node and the Khronos glTF validator are installed.
[[nodiscard]] bool has_khronos_validator();

/// Fails with the Khronos validator's errors. Without the validator it marks the running test as
/// skipped and lets it go on, so that its other assertions can still fail it.
[[nodiscard]] testing::AssertionResult validate_glb(const std::filesystem::path& path);

}  // namespace haft::test

#define SKIP_WITHOUT_KHRONOS()                                                       \
    if (!::haft::test::has_khronos_validator()) {                                    \
        GTEST_SKIP() << "run `scripts/setup node` to install the Khronos validator"; \
    }

#include "tests/support/khronos.h"

#include "tests/support/workspace.h"

namespace haft::test {
namespace {

// GTEST_SKIP returns nothing, so it needs a function of its own.
void mark_skipped_without_khronos() {
    SKIP_WITHOUT_KHRONOS();
}

}  // namespace

bool has_khronos_validator() {
    static const bool found =
        std::filesystem::exists(source_dir() / "tests/node_modules/gltf-validator") &&
        run({"node", "--eval", "0"}).exit_code == 0;
    return found;
}

testing::AssertionResult validate_glb(const std::filesystem::path& path) {
    if (!has_khronos_validator()) {
        mark_skipped_without_khronos();
        return testing::AssertionSuccess();
    }
    const Outcome outcome =
        run({"node", (source_dir() / "tests/support/khronos.mjs").string(), path.string()});
    if (outcome.exit_code == 0) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the Khronos validator refuses " << path << ":\n"
                                       << outcome.out << outcome.err;
}

}  // namespace haft::test

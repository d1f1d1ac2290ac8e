#include <gmock/gmock.h>

#include <array>
#include <chrono>

#include "core/files.h"
#include "pipeline/cache/cache.h"
#include "pipeline/cache/entry.h"
#include "pipeline/cache/store.h"
#include "tests/support/workspace.h"

namespace haft::test {
namespace {

struct CachedSample {
    std::optional<std::string> text;
    std::array<Vec3, 2> corners{};
    std::vector<bool> flags;
    std::map<std::string, std::optional<double>> numbers;
    Warning warning;
};

pipeline::KeyWriter sample_key(pipeline::ProjectFiles& files, pipeline::SharedHashes& shared,
                               const CachedSample& sample) {
    pipeline::KeyWriter writer{files, shared};
    pack(writer, sample);
    return writer;
}

TEST(CachePacking, KeysSeeEveryMemberButNotLines) {
    pipeline::ProjectFiles files("");
    pipeline::SharedHashes shared;
    const auto key = [&](const CachedSample& sample) {
        return sample_key(files, shared, sample).bytes;
    };
    EXPECT_NE(key({}), key({.text = ""}));
    EXPECT_NE(key({}), key({.corners = {Vec3(0), Vec3(0, 0, 1)}}));
    EXPECT_NE(key({.flags = {true}}), key({.flags = {false}}));
    EXPECT_NE(key({.numbers = {{"a", 0}}}), key({.numbers = {{"a", std::nullopt}}}));
    EXPECT_NE(key({}), key({.warning = {{}, "warning"}}));
    EXPECT_EQ(key({}), key({.warning = {{"haft.json", 7}}}));
}

TEST(CachePacking, AValueComesBackWithItsPlaceBroughtUpToDate) {
    const pipeline::ProjectFiles files("");
    const std::vector<Where> then{{"a/haft.json", 3, "size"}};
    const std::vector<Where> now{{"b/haft.json", 9, "size"}};
    pipeline::EntryWriter writer{files, then};
    pack(writer,
         CachedSample{"x", {Vec3(1), Vec3(2)}, {false, true}, {{"a", 4}}, {then[0], "odd"}});
    pipeline::EntryReader reader{files, now, writer.bytes};
    const auto sample = unpacked<CachedSample>(reader);
    EXPECT_EQ(sample.text, "x");
    EXPECT_EQ(sample.corners[1].z, 2);
    EXPECT_THAT(sample.flags, testing::ElementsAre(false, true));
    EXPECT_EQ(sample.numbers.at("a"), 4);
    EXPECT_EQ(diagnostic(sample.warning.where, "warning", sample.warning.message),
              "b/haft.json:9: warning: size: odd");
}

TEST(CacheWithNoFolder, RunsACostlyStageOnceForEachInput) {
    pipeline::Context context;
    pipeline::Cache cache(context, "", "");
    int runs = 0;
    const auto doubled = [&](int input) {
        const auto make = [&] {
            ++runs;
            return 2 * input;
        };
        return cache.remember_always("the double", make, input);
    };
    EXPECT_EQ(doubled(3), 6);
    EXPECT_EQ(doubled(4), 8);
    EXPECT_EQ(doubled(3), 6);
    EXPECT_EQ(runs, 2);
}

TEST(CacheFiles, NoticesAFileSavedDuringTheRun) {
    const TempDir dir;
    pipeline::ProjectFiles files(dir.path());
    EXPECT_EQ(files.hash(dir / "late.bin"), "");
    EXPECT_FALSE(files.changed_during_run(dir / "late.bin"));
    write_file(dir / "late.bin", "bytes");
    EXPECT_TRUE(files.changed_during_run(dir / "late.bin"));
}

TEST(CacheStore, FindsNoEntryThatIsCutShortEvenWhereItHoldsASoundOne) {
    const TempDir dir;
    pipeline::CacheStore store(dir.path(), 1000);
    const std::filesystem::path file = dir / "a.haft-cache";
    ASSERT_TRUE(store.save("a", "inner"));
    const std::string outer = read_file(file) + "more";
    ASSERT_TRUE(store.save("a", outer));
    ASSERT_EQ(store.load("a"), outer);
    const std::string whole = read_file(file);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        write_file(file, whole.substr(0, size));
        EXPECT_FALSE(store.load("a")) << size;
    }
}

TEST(CacheStore, DropsWhatWasUsedLongestAgoAndOnlyItsOwnFiles) {
    const TempDir dir;
    const std::string bytes(100'000, 'x');
    write_file(dir / "notes.txt", bytes + bytes + bytes);
    pipeline::CacheStore store(dir.path(), 250'000);
    auto time = std::filesystem::file_time_type::clock::now() - std::chrono::hours(9);
    for (const std::string key : {"a", "b", "c"}) {
        ASSERT_TRUE(store.save(key, bytes));
        last_write_time(dir / (key + ".haft-cache"), time += std::chrono::hours(1));
    }
    EXPECT_TRUE(store.load("a"));
    store.trim();
    EXPECT_TRUE(store.load("a"));
    EXPECT_FALSE(store.load("b"));
    EXPECT_TRUE(store.load("c"));
    EXPECT_TRUE(exists(dir / "notes.txt"));
}

}  // namespace
}  // namespace haft::test

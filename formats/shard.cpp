#include "formats/shard.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <utility>

namespace haft {

std::string shard_digest(const std::string& text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

ShardedRun describe_run(std::vector<std::string> pairings, std::span<const PairingHashes> hashes,
                        std::string baseline) {
    std::string models;
    std::string setup;
    for (const PairingHashes& own : hashes) {
        models += own.body + own.items;
        setup += own.setup + own.fit + own.clips;
    }
    return {HAFT_VERSION, std::move(pairings), shard_digest(models), shard_digest(setup),
            std::move(baseline)};
}

}  // namespace haft

#pragma once

#include <any>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "asset/recipe/flight_recipe.h"
#include "asset/recipe/generate_recipe.h"
#include "core/hash.h"
#include "pipeline/cache/entry.h"
#include "pipeline/cache/store.h"
#include "pipeline/context.h"

namespace haft::pipeline {

struct CacheKey {
    std::string label;  ///< Such as "item sword", for --verbose.
    std::string hash;
    std::vector<Where> locations;
};

/// The folder that `chosen`, HAFT_CACHE_DIR, XDG_CACHE_HOME or HOME gives, or an empty path.
[[nodiscard]] std::filesystem::path cache_folder(const std::string& chosen);

/// Stages' results, kept between runs by the content of their inputs. Safe to share among threads.
/// Keys and results are plain structs, taken whole, so a new field needs no change here.
class Cache {
public:
    /// With an empty `folder` it finds and keeps nothing between runs.
    Cache(Context& context, const std::filesystem::path& folder,
          const std::filesystem::path& project_folder);
    ~Cache();
    Cache(const Cache&) = delete;
    Cache& operator=(const Cache&) = delete;

    [[nodiscard]] Context& context() const { return context_; }

    [[nodiscard]] bool is_on() const { return store_.has_value(); }

    /// `inputs` must be all that the stage is given. A label stands for one type of result.
    template <typename... Inputs>
    [[nodiscard]] CacheKey key(const std::string& label, const Inputs&... inputs) {
        return store_ ? hashed_key(label, inputs...) : CacheKey{label};
    }

    /// Absent unless each file of the trail that it was kept with is as it was then.
    template <typename Value>
    [[nodiscard]] std::optional<Value> find(const CacheKey& key) {
        const std::optional<std::string> bytes = store_ ? store_->load(key.hash) : std::nullopt;
        if (!bytes) {
            return std::nullopt;
        }
        EntryReader reader{files_, key.locations, *bytes};
        return accept(key, reader) ? std::optional(unpacked<Value>(reader)) : std::nullopt;
    }

    /// `trail` has the files that the stage opened, such as a model's buffers.
    template <typename Value>
    void keep(const CacheKey& key, const Value& value, const FileTrail& trail = {}) {
        if (store_) {
            EntryWriter writer = begin_entry(key, trail);
            pack(writer, value);
            save(key, std::move(writer));
        }
    }

    /// What `make()` returns, for a stage that opens no file.
    template <typename Make>
    [[nodiscard]] auto remember(const CacheKey& key, const Make& make) {
        auto value = find<decltype(make())>(key);
        if (!value) {
            value = make();
            keep(key, *value);
        }
        return std::move(*value);
    }

    /// The same, for a costly stage with a small result that one run asks for more than once.
    /// Where there is no folder, its result is held until the run ends.
    template <typename Make, typename... Inputs>
    [[nodiscard]] auto remember_always(const std::string& label, const Make& make,
                                       const Inputs&... inputs) {
        const CacheKey known = hashed_key(label, inputs...);
        if (store_) {
            return remember(known, make);
        }
        std::unique_lock lock(held_mutex_);
        if (!held_.contains(known.hash)) {
            lock.unlock();
            std::any value = make();
            lock.lock();
            held_.emplace(known.hash, std::move(value));
        }
        return std::any_cast<decltype(make())>(held_.at(known.hash));
    }

private:
    template <typename... Inputs>
    [[nodiscard]] CacheKey hashed_key(const std::string& label, const Inputs&... inputs) {
        KeyWriter writer{files_, shared_, identity_};
        pack(writer, label);
        (pack(writer, inputs), ...);
        return {label, hash_bytes(writer.bytes), std::move(writer.locations)};
    }

    [[nodiscard]] EntryWriter begin_entry(const CacheKey& key, const FileTrail& trail);
    [[nodiscard]] bool accept(const CacheKey& key, EntryReader& reader);
    void save(const CacheKey& key, EntryWriter writer);

    Context& context_;
    std::string identity_;
    ProjectFiles files_;
    SharedHashes shared_;
    std::optional<CacheStore> store_;
    std::mutex held_mutex_;
    std::map<std::string, std::any> held_;  // By hash.
};

}  // namespace haft::pipeline

#pragma once

#include <optional>
#include <string>

#include "pipeline/cache/cache.h"
#include "pipeline/project/dressing.h"
#include "pipeline/project/project.h"

namespace haft::pipeline {

/// A project that is baked only once something needs it, so that a run whose results are all in
/// the cache reads no model.
class LazyProject {
public:
    LazyProject(const Recipe& recipe, const Scope& scope, Cache& cache)
        : recipe_(recipe), scope_(scope), cache_(cache) {}

    [[nodiscard]] const Recipe& recipe() const { return recipe_; }

    [[nodiscard]] const Project& project() {
        if (!project_) {
            project_ = bake_project(recipe_, scope_, cache_);
        }
        return *project_;
    }

    /// What `make(project, inputs...)` returns, or `make(project, cache, inputs...)` for a stage
    /// that keeps finer results of its own. It must use nothing else, so it may capture nothing.
    template <typename Make, typename... Inputs>
    [[nodiscard]] auto derive(const std::string& label, Make make, const Inputs&... inputs) {
        return derive_from(&LazyProject::project, label, make, inputs...);
    }

    /// The same, of the project as `dressed` gives it.
    template <typename Make, typename... Inputs>
    [[nodiscard]] auto derive_dressed(const std::string& label, Make make,
                                      const Inputs&... inputs) {
        return derive_from(&LazyProject::dressed_project, label, make, inputs...);
    }

private:
    [[nodiscard]] const Project& dressed_project() {
        if (!dressed_) {
            dressed_ = dressed(project(), recipe_, cache_);
        }
        return *dressed_;
    }

    template <typename Make, typename... Inputs>
    [[nodiscard]] auto derive_from(const Project& (LazyProject::*source)(),
                                   const std::string& label, Make make, const Inputs&... inputs) {
        static_assert(std::is_empty_v<Make> || std::is_pointer_v<Make>);
        const CacheKey key = cache_.key(label, recipe_, scope_, inputs...);
        const auto run = [&] {
            if constexpr (std::is_invocable_v<Make, const Project&, const Inputs&...>) {
                return make((this->*source)(), inputs...);
            } else {
                return make((this->*source)(), cache_, inputs...);
            }
        };
        auto value = cache_.find<decltype(run())>(key);
        if (!value) {
            value = run();
            // A result that lists its inputs may have read more than the project did.
            if constexpr (requires { value->inputs.read; }) {
                cache_.keep(key, *value, value->inputs);
            } else {
                cache_.keep(key, *value, (this->*source)().files);
            }
        }
        return std::move(*value);
    }

    const Recipe& recipe_;
    const Scope& scope_;
    Cache& cache_;
    std::optional<Project> project_;
    std::optional<Project> dressed_;
};

}  // namespace haft::pipeline

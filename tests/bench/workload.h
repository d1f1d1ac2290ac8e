#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json.hpp>

#include "geometry/mesh/model.h"
#include "tests/bench/stopwatch.h"

namespace haft::bench {

/// One body holding one sword: the knight with HAFT_TEST_DATA, and otherwise the sample's orc.
struct Workload {
    std::string body;
    std::filesystem::path recipe;
    std::filesystem::path prop;     ///< A dense model to bake.
    std::filesystem::path scratch;  ///< Where variants and outputs go.
    int runs = 0;
    std::filesystem::path earlier_haft;  ///< Another build to compare with, or empty.
};

[[nodiscard]] Workload find_workload(const std::filesystem::path& scratch, int runs);

/// A cold, continuous check on every core. `flags` are added to its command.
[[nodiscard]] Job cold_check(const Workload& work, const std::filesystem::path& recipe,
                             const std::vector<std::string>& flags = {});

/// With its sources made absolute, so that it can be written anywhere.
[[nodiscard]] nlohmann::json portable_recipe(const std::filesystem::path& path);
std::filesystem::path save_recipe(const std::filesystem::path& path, const nlohmann::json& recipe);

// Each of these writes a recipe, with any model that it needs, and returns its path.

[[nodiscard]] std::filesystem::path write_with_body(const Workload& work, const std::string& name,
                                                    const std::function<Model(Model)>& change);
[[nodiscard]] std::filesystem::path write_tenfold_triangles(const Workload& work);
[[nodiscard]] std::filesystem::path write_tenfold_clips(const Workload& work);
/// The sword in ten sizes.
[[nodiscard]] std::filesystem::path write_tenfold_pairings(const Workload& work);
/// With any depth allowed in the forearm, so that the arm has limits of three kinds.
[[nodiscard]] std::filesystem::path write_with_touches(const Workload& work);
[[nodiscard]] std::filesystem::path write_prop_recipe(const Workload& work, int max_triangles);

}  // namespace haft::bench

#pragma once

#include "cli/command.h"

namespace haft::cli {

[[nodiscard]] Command init_command();
[[nodiscard]] Command inspect_command();
[[nodiscard]] Command import_command();
[[nodiscard]] Command frame_command();
[[nodiscard]] Command paint_command();
[[nodiscard]] Command simplify_command();
[[nodiscard]] Command bake_command();
[[nodiscard]] Command check_command();
[[nodiscard]] Command build_command();
[[nodiscard]] Command fit_command();
[[nodiscard]] Command mend_command();
[[nodiscard]] Command status_command();
[[nodiscard]] Command split_command();
[[nodiscard]] Command merge_command();
[[nodiscard]] Command preview_command();
[[nodiscard]] Command simulate_command();
[[nodiscard]] Command completion_command();

[[nodiscard]] Argument cache_dir_argument(std::string& cache_dir);

/// The cache's folder, which is empty under --no-cache.
[[nodiscard]] std::filesystem::path chosen_cache(const CommonOptions& options,
                                                 const std::string& cache_dir);

/// Replaces a recipe's text with what `edit` makes of it. Throws InputError where it is read-only.
void edit_recipe(const std::filesystem::path& path,
                 const std::function<std::string(const std::string&)>& edit);

}  // namespace haft::cli

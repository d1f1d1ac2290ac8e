#include "cli/commands/commands.h"

#include "cli/commands/watch.h"
#include "core/rewrite_file.h"
#include "pipeline/cache/cache.h"

namespace haft::cli {

std::vector<Command> all_commands() {
    return {init_command(),
            inspect_command(),
            import_command(),
            frame_command(),
            paint_command(),
            simplify_command(),
            watchable(bake_command()),
            watchable(check_command()),
            watchable(build_command()),
            fit_command(),
            mend_command(),
            status_command(),
            split_command(),
            merge_command(),
            preview_command(),
            simulate_command(),
            completion_command()};
}

Argument cache_dir_argument(std::string& cache_dir) {
    return {"--cache-dir", "DIR", "Where to keep the cache (default: ~/.cache/haft)", &cache_dir};
}

std::filesystem::path chosen_cache(const CommonOptions& options, const std::string& cache_dir) {
    return options.no_cache ? "" : pipeline::cache_folder(cache_dir);
}

void edit_recipe(const std::filesystem::path& path,
                 const std::function<std::string(const std::string&)>& edit) {
    const std::filesystem::perms permissions = std::filesystem::status(path).permissions();
    if ((permissions & std::filesystem::perms::owner_write) == std::filesystem::perms::none) {
        throw InputError({path.string()}, "it is read-only; make it writable, and run again");
    }
    rewrite_file(path, edit);
}

}  // namespace haft::cli

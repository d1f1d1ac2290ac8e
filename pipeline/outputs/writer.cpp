#include "pipeline/outputs/writer.h"

#include <algorithm>
#include <deque>
#include <set>

#include "core/atomic_file.h"
#include "formats/import/references.h"
#include "validate/pictures/preview.h"

namespace haft::pipeline {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAnotherFolder = "choose another folder with -o";

// Names are made safe where they are read. This is for one that some writer lets through.
void require_name_inside_folder(const std::string& name) {
    const fs::path path = name;
    if (path.has_root_path() || !path.has_filename() ||
        std::find(path.begin(), path.end(), "..") != path.end() ||
        name.find('\0') != std::string::npos) {
        throw InputError(Where{name},
                         "this output would lie outside the output folder; rename what it is "
                         "named after");
    }
}

// Where the bytes go: past every link, and past ".." after a folder that writing would make.
fs::path destination_of(const fs::path& path) {
    const fs::path real = formats::real_location(formats::real_location(path));
    return real.empty() ? path : real;
}

// The path as the user wrote it serves in messages, unless replacing it would undo a link.
fs::path file_to_replace(const fs::path& path) {
    std::error_code absent;
    return is_symlink(path, absent) ? destination_of(path) : path;
}

// By identity where they exist, which covers hard links and disks that ignore letter case.
bool is_same_file(const fs::path& one, const fs::path& other) {
    std::error_code absent;
    return equivalent(one, other, absent) ||
           (one.filename() == other.filename() && destination_of(one) == destination_of(other));
}

bool is_input(const Context& context, const fs::path& path) {
    return std::ranges::any_of(context.inputs.versions(),
                               [real = destination_of(path)](const auto& input) {
                                   return is_same_file(real, input.first);
                               });
}

// The rules for every name. Returns whether there is a file with something in it to lose.
bool require_no_input(const Context& context, const fs::path& path, const std::string& fix) {
    const Where where{path.string()};
    const fs::path real = destination_of(path);
    std::error_code absent;
    const fs::file_status status = fs::status(real, absent);
    if (is_directory(status)) {
        throw InputError(where, "a folder is in this output's place; move it away");
    }
    if (is_other(status)) {
        throw InputError(where, "this is a pipe or a device, and haft writes only files; " + fix);
    }
    if (is_input(context, path)) {
        throw InputError(where, "this output would replace an input; " + fix);
    }
    if (!exists(status) && is_symlink(real, absent)) {
        throw InputError(where, "this is a link that leads nowhere; remove it, or " + fix);
    }
    return exists(status) && file_size(real, absent) > 0;
}

[[noreturn]] void refuse_foreign_file(const fs::path& path, const std::string& fix) {
    throw InputError({path.string()},
                     "haft did not write this file, or it has been changed since, so haft will not "
                     "replace it; move it away, or " +
                         fix);
}

void require_own_output(const OutputFolder& earlier, const fs::path& folder,
                        const std::string& name, const std::string& split_manifest) {
    const bool is_split = !split_manifest.empty();
    if (is_split ? earlier.is_from_split(name, split_manifest) : earlier.is_from_build(name)) {
        return;
    }
    if (is_split ? earlier.is_from_build(name) : earlier.is_from_split(name, name)) {
        throw InputError({(folder / name).string()}, std::string("this is an output of haft ") +
                                                         (is_split ? "build" : "split") +
                                                         ", which would be lost; delete it, or " +
                                                         kAnotherFolder);
    }
    refuse_foreign_file(folder / name, kAnotherFolder);
}

void remove_unless_input(const Context& context, const fs::path& path,
                         const Context::Listener& tell) {
    if (is_input(context, path)) {
        return;
    }
    if (std::error_code error; fs::remove(path, error)) {
        tell("removed " + path.string() + ", which this recipe no longer makes");
    } else if (error) {
        throw InputError({path.string()}, "cannot remove this old output: " + error.message() +
                                              "; choose a folder with access");
    }
}

bool is_output_of_a_build(const fs::path& path) {
    const fs::path real = destination_of(path);
    const std::string name = real.filename().string();
    const fs::path folder = real.parent_path();
    return (is_output_name(name) && OutputFolder(folder).is_from_build(name)) ||
           (name.ends_with(".png") &&
            formats::is_marked_as_output(folder.parent_path(),
                                         (folder.filename() / name).string()));
}

}  // namespace

void write_outputs(Context& context, const fs::path& folder, std::span<const Output> outputs,
                   const WriteSettings& settings) {
    for (const Output& output : outputs) {
        require_name_inside_folder(output.name);
    }
    const FolderLock lock(folder.empty() ? "." : folder);
    const OutputFolder earlier(folder);
    std::vector<const Output*> changed;
    std::set<fs::path> folders;
    for (const Output& output : outputs) {
        const fs::path path = folder / output.name;
        const bool is_taken = require_no_input(context, path, kAnotherFolder);
        folders.insert(path.parent_path());
        if (file_holds(path, output.bytes)) {
            context.detail("kept " + path.string());
            continue;
        }
        if (is_taken) {
            require_own_output(earlier, folder, output.name, settings.split_manifest);
        }
        changed.push_back(&output);
    }
    std::vector<std::string> stale = settings.stale_pictures;
    if (settings.replaces_assets) {
        std::ranges::copy(earlier.unchanged_assets(), std::back_inserter(stale));
    }
    std::erase_if(stale, [&](const std::string& name) {
        return std::ranges::count(outputs, name, &Output::name) > 0 ||
               std::ranges::any_of(outputs, [&](const Output& output) {
                   return is_same_file(folder / name, folder / output.name);
               });
    });

    std::ranges::for_each(folders, remove_abandoned_files);
    std::deque<AtomicFile> files;
    for (const Output* output : changed) {
        files.emplace_back(file_to_replace(folder / output->name), output->bytes);
    }
    // First, since the new manifests will not list what a kill would leave of them.
    for (const std::string& name : stale) {
        const bool is_picture = std::ranges::count(settings.stale_pictures, name) > 0;
        remove_unless_input(context, folder / name, is_picture ? context.detail : context.info);
    }
    for (std::size_t at = 0; at < files.size(); ++at) {
        files[at].publish();
        context.detail("wrote " + (folder / changed[at]->name).string());
    }
}

void require_own_outputs(const Context& context, const fs::path& folder,
                         std::span<const std::string> names) {
    const OutputFolder earlier(folder);
    for (const std::string& name : names) {
        if (require_no_input(context, folder / name, kAnotherFolder)) {
            require_own_output(earlier, folder, name, "");
        }
    }
}

bool remove_output(Context& context, const fs::path& folder, const std::string& name) {
    const fs::path path = folder / name;
    if (!formats::is_marked_as_output(folder, name) || is_input(context, path)) {
        return false;
    }
    std::error_code error;
    if (is_symlink(path, error)) {
        write_file(path, "");  // The link stays, for the next one to go through.
    } else if (!fs::remove(path, error) && error) {
        throw InputError({path.string()}, "cannot write it: " + error.message() +
                                              "; choose a folder with room and access");
    }
    return true;
}

void require_replaceable(const Context& context, const fs::path& path, NamedFile kind,
                         const std::string& flag) {
    const std::string fix = "name another file with " + flag;
    if (!require_no_input(context, path, fix)) {
        return;
    }
    if (is_output_of_a_build(path)) {
        throw InputError({path.string()},
                         "this is an output of haft build, which would be lost; " + fix);
    }
    const fs::path real = destination_of(path);
    if ((kind == NamedFile::kPreviewName &&
         !formats::is_preview_png(real, validate::kPreviewBackdrop)) ||
        (kind == NamedFile::kJunit && !formats::may_be_junit(real)) ||
        (kind == NamedFile::kDepfile && !formats::may_be_depfile(real))) {
        refuse_foreign_file(path, fix);
    }
}

void write_named_file(const Context& context, const fs::path& path, std::string_view bytes,
                      NamedFile kind, const std::string& flag) {
    require_replaceable(context, path, kind, flag);
    write_file(path, bytes);
}

void require_side_files(const Context& context, const fs::path& folder,
                        std::span<const SideFile> files) {
    for (std::size_t at = 0; at < files.size(); ++at) {
        const auto& [path, kind, flag] = files[at];
        if (path.empty()) {
            continue;
        }
        require_replaceable(context, path, kind, flag);
        if (is_output_name(destination_of(path).lexically_relative(destination_of(folder)))) {
            throw InputError(
                {path.string()},
                "haft keeps this name for one of its outputs; name another file with " + flag);
        }
        for (const SideFile& earlier : files.first(at)) {
            if (!earlier.path.empty() && is_same_file(path, earlier.path)) {
                throw InputError({path.string()}, earlier.flag + " and " + flag +
                                                      " name the same file; give each its own");
            }
        }
    }
}

}  // namespace haft::pipeline

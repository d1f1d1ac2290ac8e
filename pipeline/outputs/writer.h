#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/context.h"
#include "pipeline/outputs/output_folder.h"

// The one place that decides what a run may replace or remove:
// - never one of the context's inputs, by any path, nor a folder or a device;
// - under a name that haft chose, only a file that haft wrote;
// - under a name that the user gave, no output of a build.
// A symbolic link is written through, and stays. A refusal throws InputError.

namespace haft::pipeline {

struct Output {
    std::string name;  ///< Inside the output folder.
    std::string bytes;
};

struct WriteSettings {
    /// Whether the outputs hold a whole set of assets, so that those of earlier builds can go.
    bool replaces_assets = false;
    std::vector<std::string> stale_pictures;
    std::string split_manifest;  ///< Its name, where the outputs are those of `split`.
};

/// Replaces each file that has changed, in order, while other runs wait. All are written before any
/// is replaced, so a refusal or a full disk changes nothing.
void write_outputs(Context& context, const std::filesystem::path& folder,
                   std::span<const Output> outputs, const WriteSettings& settings);

/// Refuses now what write_outputs would refuse under these names, before long work.
void require_own_outputs(const Context& context, const std::filesystem::path& folder,
                         std::span<const std::string> names);

/// Removes an output of a build, and returns false where there is none that may go.
bool remove_output(Context& context, const std::filesystem::path& folder, const std::string& name);

/// Why the user named a file, which decides what else it may replace.
enum class NamedFile {
    kResult,       ///< Any file, as with other tools.
    kPreviewName,  ///< haft chose the name after all: only a preview.
    kJunit,        ///< These two may be written before the recipe is known: only their own kind.
    kDepfile,
    kStamp,  ///< It is only touched.
};

/// `flag` is what named the file, for the message.
void require_replaceable(const Context& context, const std::filesystem::path& path, NamedFile kind,
                         const std::string& flag);

void write_named_file(const Context& context, const std::filesystem::path& path,
                      std::string_view bytes, NamedFile kind, const std::string& flag);

/// A file that is written beside the outputs of a build. One with no path was not asked for.
struct SideFile {
    std::filesystem::path path;
    NamedFile kind = NamedFile::kResult;
    std::string flag;
};

/// As require_replaceable, and also refuses two at one path, and a name that a build into `folder`
/// may need.
void require_side_files(const Context& context, const std::filesystem::path& folder,
                        std::span<const SideFile> files);

}  // namespace haft::pipeline

#pragma once

#include <filesystem>
#include <string>

#include "asset/report/mend_report.h"
#include "formats/gltf/mend_file.h"
#include "pipeline/context.h"
#include "pipeline/project/project.h"

namespace haft::pipeline {

/// The names of a pairing's mended clips: in the folder that a team commits, and in a build.
[[nodiscard]] std::string mend_file_name(const std::string& pairing);
[[nodiscard]] std::string shipped_mends_name(const std::string& pairing);

/// Of one of a body's own clips. It goes by the names of nodes and ignores rounding, so that it
/// survives another machine, and an export that changes only other things.
[[nodiscard]] std::string hash_source_clip(const Model& body, int clip);

struct StoredMends {
    std::string bytes;
    formats::MendKeys keys;
};

/// The file that a report lists for a pairing. Throws InputError where it is missing, is not the
/// one that was proved, or no longer fits the body.
[[nodiscard]] StoredMends read_stored_mends(const std::filesystem::path& folder,
                                            const PairingMends& entry, const Model& body);

/// Gives each pairing its mended clips, and a slip for those that it can no longer have.
void play_mends(const Located<std::filesystem::path>& folder, Project& project, InputFiles& inputs);

}  // namespace haft::pipeline

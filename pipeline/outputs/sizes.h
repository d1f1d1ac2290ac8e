#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/recipe/recipe.h"
#include "formats/report/problems.h"
#include "pipeline/outputs/writer.h"

namespace haft::pipeline {

/// A line for each file, with its size on disk and decoded, and one for all. Icons share a line.
[[nodiscard]] std::vector<std::string> size_summaries(std::span<const Output> files);

/// Where the files pass a limit, a failure that says what weighs most. Throws InputError where a
/// limit's glob matches no file.
[[nodiscard]] std::optional<formats::RunFailure> size_failure(std::span<const Output> files,
                                                              std::span<const ByteLimit> limits);

}  // namespace haft::pipeline

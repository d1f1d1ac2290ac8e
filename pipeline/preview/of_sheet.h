#pragma once

#include <optional>

#include "pipeline/context.h"
#include "pipeline/preview/result.h"

namespace haft::pipeline {

/// The numbered frames of a sheet, of an atlas, or of the recipe's sprite that the request names.
/// Nothing where the request is for something else.
[[nodiscard]] std::optional<Preview> preview_of_sheet(const PreviewRequest& request,
                                                      Context& context);

}  // namespace haft::pipeline

#pragma once

#include <string>
#include <vector>

#include "bake/workpiece.h"
#include "geometry/raster/image.h"

namespace haft {

struct ShellsPreview {
    Image image;
    std::vector<std::string> table;  ///< What paint rules can test, a shell a line, by rank.
};

[[nodiscard]] ShellsPreview preview_shells(const Workpiece& piece, const Where& where,
                                           bool in_item_frame, const std::string& name);

}  // namespace haft

#pragma once

#include <string>
#include <vector>

namespace haft::formats {

/// A share of a file: one mesh, or the images that a material is the first to use.
struct FileShare {
    std::string name;  ///< Such as `the maps of "shield"`.
    std::size_t bytes = 0;
};

struct FileWeight {
    /// With each image as four bytes a texel, and without mipmaps, which add a third.
    std::size_t decoded = 0;
    std::vector<FileShare> shares;  ///< Empty unless it is a GLB.
};

/// Of a file that haft has made.
[[nodiscard]] FileWeight weigh_file(const std::string& bytes);

}  // namespace haft::formats

#pragma once

#include <cstdint>
#include <vector>

#include "bake/mesh/work_mesh.h"

namespace haft::bake {

/// What a surface seems to be made of, by its material's name or else by its colour.
enum class SourceStuff { kHard, kSoft, kPaper };

/// One colour or material of a source. A palette's gradient, or a texture's grain, is one look.
struct SourceLook {
    Vec3 color{0};  ///< In sRGB.
    SourceStuff stuff = SourceStuff::kHard;
    std::string material;
};

/// How a source's author divided its surface. Each list but the first is by triangle.
struct SourceLooks {
    std::vector<SourceLook> looks;
    std::vector<std::uint32_t> look;
    /// The first triangle of its piece, which ends at another look or in a valley.
    std::vector<std::uint32_t> piece;
    std::vector<std::uint32_t> patch;  ///< The same, but running on across valleys.
};

[[nodiscard]] SourceLooks source_looks(const WorkMesh& source);

/// How far apart two sRGB colours are in hue and saturation, whatever their lightness.
[[nodiscard]] double hue_distance(const Vec3& first, const Vec3& second);

[[nodiscard]] inline double brightest_channel(const Vec3& color) {
    return glm::max(color.r, glm::max(color.g, color.b));
}

}  // namespace haft::bake

#include "validate/pictures/icon.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/image/texture.h"
#include "geometry/render/render.h"
#include "validate/pictures/scene_materials.h"

namespace haft::validate {
namespace {

constexpr double kIconMargin = 0.05;
constexpr double kIconExposure = 1.6;   // An inventory's cells are small, and mostly dark.
constexpr int kLeastIconDrawing = 512;  // A smaller icon is the mean of a larger picture.

// Its broadest side, with its length rising to the right.
IconFront diagonal_front(const Mesh& mesh) {
    const Vec3 sides = bounds(mesh.positions).size();
    std::array axes{Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)};
    // Where sides are alike, the item's own order of axes decides.
    const Vec3 favoured = sides * Vec3(1.25, 1.1, 1);
    std::ranges::stable_sort(axes, {}, [&](const Vec3& axis) { return -glm::dot(favoured, axis); });
    return {glm::cross(axes[0], axes[1]), glm::normalize(axes[0] + axes[1])};
}

}  // namespace

Texture draw_icon(const BakedItem& item, const std::optional<IconFront>& front, int size) {
    const auto [toward, up] = front ? *front : diagonal_front(item.mesh);
    const int samples = std::max(1, kLeastIconDrawing / size);
    // A little from the left and above, so that it has depth and catches the key light.
    const Camera camera = framing({.from = toward - 0.25 * glm::cross(up, toward) + 0.2 * up,
                                   .up = up,
                                   .width = size * samples,
                                   .height = size * samples},
                                  item.mesh.positions, kIconMargin);
    const Cutout drawn =
        render_cutout({.meshes = {SceneMaterials().item_mesh(item, Mat4(1))}}, camera);
    std::array<double, 256> lights{};
    for (std::size_t byte = 0; byte < lights.size(); ++byte) {
        lights[byte] = linear_from_srgb(static_cast<double>(byte) / 255);
    }
    const auto light = [&](const Rgb& color) {
        return Vec3(lights[color[0]], lights[color[1]], lights[color[2]]);
    };
    const auto byte = [](double fraction) {
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(fraction, 0.0, 1.0)));
    };
    Texture icon{size, size};
    for (int pixel = 0; pixel < size * size; ++pixel) {
        Vec4 sum(0);
        for (int sample = 0; sample < samples * samples; ++sample) {
            const int x = pixel % size * samples + sample % samples;
            const int y = pixel / size * samples + sample / samples;
            sum += Vec4(light(drawn.on_black.at(x, y)),
                        drawn.cover[static_cast<std::size_t>(y) * camera.width + x]);
        }
        const Vec3 color = sum.a > 0 ? Vec3(sum) / sum.a * kIconExposure : Vec3(0);
        icon.texels.push_back({byte(srgb_from_linear(color.r)), byte(srgb_from_linear(color.g)),
                               byte(srgb_from_linear(color.b)), byte(sum.a / (samples * samples))});
    }
    return icon;
}

}  // namespace haft::validate

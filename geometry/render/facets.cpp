#include "geometry/render/facets.h"

#include <cmath>

namespace haft {
namespace {

// The first four bits are for the sides of the picture that a vertex lies beyond.
constexpr int kNotFinite = 16;

}  // namespace

Facets::Facets(const RasterScene& scene, const Camera& camera)
    : scene_(scene), camera_(camera), view_(view_from_world(camera)) {
    const Vec3 scale = Vec3(1, -1, 1) * (camera.height / camera.span);
    const Vec3 middle(camera.width / 2.0, camera.height / 2.0, 0);
    const simd::Float4 sides{0, 0, static_cast<float>(camera.width),
                             static_cast<float>(camera.height)};
    std::vector<std::uint8_t> outcodes;
    for (std::uint32_t index = 0; index < scene.meshes.size(); ++index) {
        const Mesh& mesh = scene.meshes[index].mesh;
        const auto first = static_cast<std::uint32_t>(positions_.size());
        positions_.resize(first + mesh.positions.size());
        outcodes.resize(mesh.positions.size());
        for (std::size_t at = 0; at < mesh.positions.size(); ++at) {
            const Vec3f seen(middle + scale * (view_ * (mesh.positions[at] - camera.target)));
            positions_[first + at] = seen;
            outcodes[at] = std::isfinite(seen.x + seen.y + seen.z)
                               ? simd::bits(simd::Float4{-seen.x, -seen.y, seen.x, seen.y} >= sides)
                               : kNotFinite;
        }
        first_vertices_.push_back(first);
        first_faces_.push_back(count());
        for (const auto& [a, b, c] : mesh.triangles) {
            if ((outcodes[a] & outcodes[b] & outcodes[c]) == 0 &&
                (outcodes[a] | outcodes[b] | outcodes[c]) < kNotFinite) {
                facets_.push_back({{first + a, first + b, first + c}, index});
            }
        }
    }
}

}  // namespace haft

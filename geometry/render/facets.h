#pragma once

#include <vector>

#include "geometry/render/camera.h"
#include "geometry/render/samples.h"
#include "geometry/render/scene.h"

namespace haft {

/// The triangles of a scene that lie at least partly in one camera's picture.
class Facets {
public:
    Facets(const RasterScene& scene, const Camera& camera);

    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] const Mat3& view() const { return view_; }
    [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(facets_.size()); }
    [[nodiscard]] const SceneMesh& mesh(std::int32_t face) const {
        return scene_.meshes[facets_[face].mesh];
    }
    /// The lowest number of any face of this face's mesh.
    [[nodiscard]] std::int32_t first_of_mesh(std::int32_t face) const {
        return first_faces_[facets_[face].mesh];
    }
    /// Into its own mesh.
    [[nodiscard]] Triangle triangle(std::int32_t face) const {
        const auto& [a, b, c] = facets_[face].vertices;
        const std::uint32_t first = first_vertices_[facets_[face].mesh];
        return {a - first, b - first, c - first};
    }
    /// In pixels right, down and toward the eye.
    [[nodiscard]] std::array<Vec3f, 3> corners(std::int32_t face) const {
        const auto& [a, b, c] = facets_[face].vertices;
        return {positions_[a], positions_[b], positions_[c]};
    }

private:
    struct Facet {
        Triangle vertices;  // Into `positions_`.
        std::uint32_t mesh = 0;
    };

    const RasterScene& scene_;
    Camera camera_;
    Mat3 view_;
    std::vector<Vec3f> positions_;
    std::vector<Facet> facets_;
    std::vector<std::int32_t> first_faces_;
    std::vector<std::uint32_t> first_vertices_;
};

}  // namespace haft

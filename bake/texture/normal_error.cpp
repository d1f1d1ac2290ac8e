#include "bake/texture/normal_error.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "bake/texture/detail.h"
#include "geometry/math/direction.h"

namespace haft::bake {
namespace {

constexpr std::size_t kErrorSamples = 40000;
constexpr int kSlantedSightLines = 6;
constexpr double kSightLineSlant = radians(50);

// At equal steps of area. Within a triangle they follow the R2 sequence, which covers it evenly.
std::vector<MeshPoint> samples_by_area(const Mesh& mesh) {
    const std::vector<double> areas = running_areas(mesh);
    const double whole = areas.empty() ? 0 : areas.back();
    std::vector<MeshPoint> samples;
    for (std::size_t at = 0; at < kErrorSamples && whole > 0; ++at) {
        const double step = static_cast<double>(at) + 0.5;
        const auto triangle =
            std::ranges::upper_bound(areas, whole * step / kErrorSamples) - areas.begin();
        Vec2 weights = glm::fract(Vec2(0.7548776662466927, 0.5698402909980532) * step);
        weights = weights.x + weights.y > 1 ? 1.0 - weights : weights;
        samples.push_back({static_cast<std::uint32_t>(triangle),
                           {1 - weights.x - weights.y, weights.x, weights.y}});
    }
    return samples;
}

// Pairs points along lines of sight, unlike the bake, so that the bake's mistakes show.
class NormalComparer {
public:
    NormalComparer(const BakedItem& item, const Mesh& unwrapped, const Texture& normal_map)
        : original_(shaded_original(item)),
          original_tree_(original_.positions, original_.triangles),
          simple_(unwrapped),
          simple_tree_(unwrapped.positions, unwrapped.triangles),
          normal_map_(normal_map),
          reach_(detail_reach(item)),
          size_(glm::length(bounds(original_.positions).size())) {}

    [[nodiscard]] const Mesh& original() const { return original_; }

    // Nothing for a point that is hidden.
    [[nodiscard]] std::optional<NormalError> error_at(const MeshPoint& sample) const {
        const Triangle& face = original_.triangles[sample.triangle];
        const Vec3 position = blended_at(original_.positions, face, sample.weights);
        const std::optional<Vec3> to_eye = sight_line(position, face);
        if (!to_eye) {
            return std::nullopt;
        }
        const Vec3 wanted = blended_at(original_.normals, face, sample.weights);
        const MeshPoint seen = seen_on_original(position, *to_eye);
        const Triangle& triangle = simple_.triangles[seen.triangle];
        return NormalError{
            degrees_between(wanted, blended_at(simple_.normals, triangle, seen.weights)),
            degrees_between(wanted, mapped_normal(simple_, triangle, seen.weights, normal_map_))};
    }

private:
    // Straight out from the face, or else the first slanted line that nothing blocks.
    [[nodiscard]] std::optional<Vec3> sight_line(const Vec3& position, const Triangle& face) const {
        const Vec3 out = glm::normalize(area_normal(original_.positions, face));
        const Vec3 along =
            glm::normalize(original_.positions[face[1]] - original_.positions[face[0]]);
        for (int line = 0; line <= kSlantedSightLines; ++line) {
            const double slant = line == 0 ? 0 : kSightLineSlant;
            const double azimuth = 2 * kPi * line / kSlantedSightLines;
            const Vec3 aside =
                along * std::cos(azimuth) + glm::cross(out, along) * std::sin(azimuth);
            const Vec3 direction = out * std::cos(slant) + aside * std::sin(slant);
            if (original_tree_.line_hits(position, direction, 1e-6 * size_, size_).empty()) {
                return direction;
            }
        }
        return std::nullopt;
    }

    // The foremost face on the line, or the nearest point where the outline has shrunk from it.
    [[nodiscard]] MeshPoint seen_on_original(const Vec3& position, const Vec3& to_eye) const {
        std::optional<LineHit> foremost;
        for (const LineHit& hit : simple_tree_.line_hits(position, to_eye, -reach_, reach_)) {
            const Vec3 normal =
                area_normal(simple_.positions, simple_.triangles[hit.point.triangle]);
            if (glm::dot(normal, to_eye) > 0 && (!foremost || hit.along > foremost->along)) {
                foremost = hit;
            }
        }
        return foremost ? foremost->point : nearest_mesh_point(simple_tree_, position);
    }

    Mesh original_;
    TriangleTree original_tree_;
    const Mesh& simple_;
    TriangleTree simple_tree_;
    const Texture& normal_map_;
    double reach_;
    double size_;
};

}  // namespace

Vec3 mapped_normal(const Mesh& mesh, const Triangle& triangle, const Vec3& weights,
                   const Texture& normal_map) {
    const Vec3 stored = sample_texture(normal_map, {}, blended_at(mesh.uvs, triangle, weights));
    return glm::normalize(tangent_frame(mesh, triangle, weights) * (stored * 2.0 - 1.0));
}

NormalError measure_normal_error(const BakedItem& item, const Mesh& unwrapped,
                                 const Texture& normal_map) {
    const NormalComparer comparer(item, unwrapped, normal_map);
    const std::vector<MeshPoint> samples = samples_by_area(comparer.original());
    std::vector<std::optional<NormalError>> errors(samples.size());
    tbb::parallel_for(std::size_t{0}, samples.size(),
                      [&](std::size_t at) { errors[at] = comparer.error_at(samples[at]); });
    NormalError sum;
    double visible = 0;
    for (const std::optional<NormalError>& error : errors) {
        if (error) {
            sum = {sum.without_map + error->without_map, sum.with_map + error->with_map};
            ++visible;
        }
    }
    return visible > 0 ? NormalError{sum.without_map / visible, sum.with_map / visible} : sum;
}

}  // namespace haft::bake

#include "geometry/render/render.h"

#include <algorithm>
#include <cmath>

#include "geometry/image/text.h"
#include "geometry/render/painter.h"
#include "geometry/render/visibility.h"

namespace haft {
namespace {

constexpr Rgb kMarkEdge{20, 22, 28};

// Hidden stretches are drawn thin.
void draw_scene_line(Image& image, const SceneLine& line, const Camera& camera,
                     std::span<const float> depths) {
    const Vec3 from = project(camera, line.from);
    const Vec3 to = project(camera, line.to);
    const double length = glm::length(Vec2(to - from));
    if (!std::isfinite(length)) {
        return;
    }
    const int steps = static_cast<int>(std::min(length / 3, 2000.0)) + 1;
    const auto point_at = [&](double step) { return glm::mix(from, to, step / steps); };
    const auto is_hidden = [&](int step) {
        const Vec3 at = point_at(step + 0.5);
        return at.x >= 0 && at.y >= 0 && at.x < image.width && at.y < image.height &&
               depths[static_cast<std::size_t>(at.y) * image.width + static_cast<int>(at.x)] >
                   at.z * camera.height / camera.span + 2;
    };
    for (int first = 0, end = 1; first < steps; ++end) {
        if (end == steps || is_hidden(end) != is_hidden(first)) {
            draw_stroke(image, {Vec2(point_at(first)), Vec2(point_at(end))},
                        line.width * (is_hidden(first) ? 0.3 : 1), line.color);
            first = end;
        }
    }
}

void draw_scene_mark(Image& image, const SceneMark& mark, const Camera& camera) {
    const Vec2 centre(project(camera, mark.point));
    const TextStyle style{.color = mark.color, .halo = true};
    const double width = text_width(mark.label, style.size);
    double left = centre.x - width / 2;
    if (mark.radius > 0) {
        draw_ring(image, centre, mark.radius, 4, kMarkEdge);
        draw_ring(image, centre, mark.radius, 2, mark.color);
        const double gap = mark.radius + 5;
        left = centre.x + gap + width < image.width ? centre.x + gap : centre.x - gap - width;
    }
    draw_text(image, mark.label, {left, centre.y + style.size / 2}, style);
}

}  // namespace

Image render(const RasterScene& scene, const Camera& camera) {
    const Facets facets(scene, camera);
    const Visibility seen = visible_faces(facets);
    Image image = painted_faces(facets, seen, scene.backdrop_top, scene.backdrop_bottom);
    for (const SceneLine& line : scene.lines) {
        draw_scene_line(image, line, camera, seen.depths);
    }
    for (const SceneMark& mark : scene.marks) {
        draw_scene_mark(image, mark, camera);
    }
    return image;
}

Cutout render_cutout(const RasterScene& scene, const Camera& camera) {
    const Facets facets(scene, camera);
    const Visibility seen = visible_faces(facets);
    Cutout cutout{painted_faces(facets, seen, {}, {})};
    cutout.cover.resize(cutout.on_black.pixels.size());
    for (const VisibleBand& band : seen.bands) {
        for (const PixelRun& run : band.runs) {
            float* cover = &cutout.cover[static_cast<std::size_t>(run.y) * camera.width + run.x];
            std::fill_n(cover, run.length, *cover + run.share);
        }
    }
    return cutout;
}

}  // namespace haft

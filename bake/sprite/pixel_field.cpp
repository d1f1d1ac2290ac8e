#include "bake/sprite/pixel_field.h"

#include <cmath>
#include <limits>

namespace haft::bake {
namespace {

// Replaces each line[p] by the least of line[q] + (p - q)^2, in linear time: Felzenszwalb and
// Huttenlocher, "Distance Transforms of Sampled Functions" (2012).
void line_envelope(std::vector<double>& line) {
    struct Parabola {
        double at;
        double height;
        double lowest_from;
    };
    std::vector<Parabola> hull;
    hull.reserve(line.size());
    for (std::size_t index = 0; index < line.size(); ++index) {
        Parabola next{static_cast<double>(index), line[index],
                      -std::numeric_limits<double>::infinity()};
        for (; !hull.empty(); hull.pop_back()) {
            const Parabola& last = hull.back();
            next.lowest_from =
                ((next.height - last.height) / (next.at - last.at) + next.at + last.at) / 2;
            if (next.lowest_from > last.lowest_from) {
                break;
            }
        }
        hull.push_back(next);
    }
    std::size_t lowest = 0;
    for (std::size_t index = 0; index < line.size(); ++index) {
        const auto at = static_cast<double>(index);
        while (lowest + 1 < hull.size() && hull[lowest + 1].lowest_from < at) {
            ++lowest;
        }
        line[index] = hull[lowest].height + (at - hull[lowest].at) * (at - hull[lowest].at);
    }
}

}  // namespace

void lower_envelope(PixelField& field) {
    for (const bool rows : {true, false}) {
        const int length = rows ? field.width : field.height;
        std::vector<double> line(length);
        for (int across = 0; across < (rows ? field.height : field.width); ++across) {
            const auto value = [&](int along) -> double& {
                return rows ? field.at(along, across) : field.at(across, along);
            };
            for (int along = 0; along < length; ++along) {
                line[along] = value(along);
            }
            line_envelope(line);
            for (int along = 0; along < length; ++along) {
                value(along) = line[along];
            }
        }
    }
}

PixelField depth_field(const std::vector<Vec2>& pixels) {
    if (pixels.empty()) {
        return {};
    }
    Vec2 least = pixels.front();
    Vec2 most = least;
    for (const Vec2& pixel : pixels) {
        least = glm::min(least, pixel);
        most = glm::max(most, pixel);
    }
    const Vec2 size = glm::round(most - least) + 3.0;
    PixelField field{least - 1.0, static_cast<int>(size.x), static_cast<int>(size.y), {}};
    field.values.resize(static_cast<std::size_t>(field.width) * field.height);
    for (const Vec2& pixel : pixels) {
        const glm::ivec2 at(glm::round(pixel - field.first));
        field.at(at.x, at.y) = glm::dot(size, size);
    }
    lower_envelope(field);
    for (double& value : field.values) {
        value = std::sqrt(value);
    }
    return field;
}

}  // namespace haft::bake

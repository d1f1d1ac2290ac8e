#include "bake/sprite/patch.h"

#include <algorithm>

#include "asset/sprite/figure.h"
#include "bake/sprite/pixel_field.h"

namespace haft::bake {
namespace {

/// Sides first, then corners.
constexpr std::array<std::array<int, 2>, 8> kPixelNeighbours{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

/// A set of the pixels of a tile and of a margin of one pixel around it.
class PixelSet {
public:
    PixelSet(const Tile& tile, const PixelPatch& patch)
        : width_(tile.width + 2),
          height_(tile.height + 2),
          members_(static_cast<std::size_t>(width_) * height_) {
        for (const Vec2& pixel : patch) {
            members_[index(pixel)] = true;
        }
    }

    [[nodiscard]] bool covers(const Vec2& pixel) const {
        return pixel.x >= -1 && pixel.y >= -1 && pixel.x < width_ - 1 && pixel.y < height_ - 1;
    }
    [[nodiscard]] bool has(const Vec2& pixel) const {
        return covers(pixel) && members_[index(pixel)];
    }
    /// Whether it was new, and in range.
    bool insert(const Vec2& pixel) {
        if (!covers(pixel) || has(pixel)) {
            return false;
        }
        members_[index(pixel)] = true;
        return true;
    }

private:
    [[nodiscard]] std::size_t index(const Vec2& pixel) const {
        return static_cast<std::size_t>((pixel.y + 1) * width_ + pixel.x + 1);
    }

    int width_;
    int height_;
    std::vector<bool> members_;
};

template <typename MayStep>
PixelPatch flood_pixels(PixelPatch patch, PixelSet& seen, std::size_t neighbours,
                        MayStep may_step) {
    for (std::size_t next = 0; next < patch.size(); ++next) {
        const Vec2 from = patch[next];
        for (std::size_t side = 0; side < neighbours; ++side) {
            const Vec2 to = from + Vec2(kPixelNeighbours[side][0], kPixelNeighbours[side][1]);
            if (may_step(from, to) && seen.insert(to)) {
                patch.push_back(to);
            }
        }
    }
    return patch;
}

}  // namespace

PixelPatch pixels_where(const Tile& tile, const PixelTest& test) {
    PixelPatch patch;
    for (int y = 0; y < tile.height; ++y) {
        for (int x = 0; x < tile.width; ++x) {
            if (test(tile.at(x, y))) {
                patch.emplace_back(x, y);
            }
        }
    }
    return patch;
}

PixelPatch pixels_near(const Tile& tile, const Vec2& centre, double radius, const PixelTest& test) {
    const glm::ivec2 least = glm::max(glm::ivec2(glm::ceil(centre - radius)), 0);
    const glm::ivec2 most =
        glm::min(glm::ivec2(glm::floor(centre + radius)), {tile.width - 1, tile.height - 1});
    PixelPatch patch;
    for (int y = least.y; y <= most.y; ++y) {
        for (int x = least.x; x <= most.x; ++x) {
            if (glm::distance(Vec2(x, y), centre) <= radius && test(tile.at(x, y))) {
                patch.emplace_back(x, y);
            }
        }
    }
    return patch;
}

std::vector<PixelPatch> connected_patches(const Tile& tile, const PixelTest& test) {
    const PixelPatch all = pixels_where(tile, test);
    const PixelSet passing(tile, all);
    PixelSet seen(tile, {});
    std::vector<PixelPatch> patches;
    for (const Vec2& pixel : all) {
        if (seen.insert(pixel)) {
            patches.push_back(flood_pixels(
                {pixel}, seen, 8, [&](const Vec2&, const Vec2& to) { return passing.has(to); }));
        }
    }
    std::stable_sort(patches.begin(), patches.end(),
                     [](const PixelPatch& a, const PixelPatch& b) { return a.size() > b.size(); });
    return patches;
}

PixelPatch spread_outward(const Tile& tile, const PixelTest& test, const PixelPatch& start,
                          const Vec2& centre) {
    PixelSet seen(tile, start);
    return flood_pixels(start, seen, 8, [&](const Vec2& from, const Vec2& to) {
        return test(pixel_or_clear(tile, glm::ivec2(to))) &&
               glm::distance(to, centre) > glm::distance(from, centre) + 0.3;
    });
}

PixelPatch with_holes_filled(const Tile& tile, const PixelPatch& patch) {
    PixelSet seen(tile, patch);
    flood_pixels({Vec2(-1)}, seen, 4, [](const Vec2&, const Vec2&) { return true; });
    PixelPatch filled = patch;
    for (int y = 0; y < tile.height; ++y) {
        for (int x = 0; x < tile.width; ++x) {
            if (!seen.has(Vec2(x, y))) {
                filled.emplace_back(x, y);
            }
        }
    }
    return filled;
}

std::vector<double> patch_depths(const PixelPatch& patch) {
    const PixelField field = depth_field(patch);
    std::vector<double> depths;
    depths.reserve(patch.size());
    for (const Vec2& pixel : patch) {
        const glm::ivec2 at(pixel - field.first);
        depths.push_back(field.at(at.x, at.y));
    }
    return depths;
}

Vec2 patch_centre(const PixelPatch& patch) {
    Vec2 sum(0);
    for (const Vec2& pixel : patch) {
        sum += pixel;
    }
    return sum / static_cast<double>(patch.size());
}

Vec2 nearest_in_patch(const PixelPatch& patch, const Vec2& point) {
    return *std::min_element(patch.begin(), patch.end(), [&](const Vec2& a, const Vec2& b) {
        return glm::dot(a - point, a - point) < glm::dot(b - point, b - point);
    });
}

}  // namespace haft::bake

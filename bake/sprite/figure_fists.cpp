#include "bake/sprite/figure_fists.h"

#include <algorithm>
#include <cmath>
#include <queue>

#include "asset/sprite/figure.h"
#include "bake/sprite/pixel_field.h"

namespace haft::bake {
namespace {

constexpr int kFistRays = 24;
constexpr std::size_t kMostFistCandidates = 10;
// As fractions of the figure's size.
constexpr double kUsualFistRadius = 0.07;
constexpr double kUsualArmLength = 0.24;

Vec2 fist_ray(int ray) {
    const double angle = 2 * kPi * ray / kFistRays;
    return {std::cos(angle), std::sin(angle)};
}

double unit_ramp(double value, double zero, double one) {
    return std::clamp((value - zero) / (one - zero), 0.0, 1.0);
}

/// How far a ray gets from `from` through pixels that pass, up to `most`.
double free_run(const Tile& tile, const Vec2& from, const Vec2& ray, double most,
                const PixelTest& test) {
    double run = 0;
    while (run < most && test(pixel_or_clear(tile, nearest_tile_pixel(from + ray * (run + 0.7))))) {
        run += 0.7;
    }
    return run;
}

/// The fraction of the way round a disc at which its colours go on: 0 for a fist in a sleeve,
/// a fifth at the end of a bare arm, and twice that along it.
double openness(const Tile& tile, const FistCandidate& fist, const PixelTest& test) {
    const double far = 1.5 * fist.radius + 1.5;
    int open = 0;
    for (int ray = 0; ray < kFistRays; ++ray) {
        open += free_run(tile, fist.pixel, fist_ray(ray), far, test) >= far ? 1 : 0;
    }
    return static_cast<double>(open) / kFistRays;
}

/// The shortest ways from the head of a figure to each of its pixels. Crossing an outline is
/// dear, and artists leave a gap in it at the wrist and the shoulder, so the way to a fist runs
/// down its arm.
class WaysFromHead {
public:
    WaysFromHead(const Tile& tile, const Figure& figure, const FigureStyle& style)
        : middle_(figure.centre),
          size_(style.size),
          width_(tile.width),
          lengths_(tile.pixels.size(), kInfinity),
          previous_(tile.pixels.size(), kNone) {
        using Entry = std::pair<double, int>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
        const int start = index(
            {middle_.x, style.upright ? std::lerp(figure.least.y, middle_.y, 0.5) : middle_.y});
        open.emplace(lengths_[start] = 0, start);
        while (!open.empty()) {
            const auto [length, at] = open.top();
            open.pop();
            for (int side = 0; side < 9 && length == lengths_[at]; ++side) {
                const int x = at % width_ + side % 3 - 1;
                const int y = at / width_ + side / 3 - 1;
                if (x < figure.least.x || y < figure.least.y || x > figure.most.x ||
                    y > figure.most.y) {
                    continue;
                }
                // A diagonal step may not slip between two pixels of an outline.
                const bool blocked = is_ink(tile.at(x, y)) || (is_ink(tile.at(x, at / width_)) &&
                                                               is_ink(tile.at(at % width_, y)));
                const double further = length + (side % 2 == 0 ? std::numbers::sqrt2 : 1) *
                                                    (blocked ? 1 + std::min(size_, 64.0) / 2 : 1);
                if (const int next = y * width_ + x; further < lengths_[next]) {
                    previous_[next] = at;
                    open.emplace(lengths_[next] = further, next);
                }
            }
        }
    }

    [[nodiscard]] double length_to(const Vec2& pixel) const { return lengths_[index(pixel)]; }

    /// An arm's length back on the way to a hand, from the figure's middle.
    [[nodiscard]] Vec2 shoulder_of(const Vec2& pixel) const {
        const double steps =
            std::max(kUsualArmLength * size_, 1.05 * std::abs(pixel.x - middle_.x));
        int at = index(pixel);
        for (int step = 0; step < steps && previous_[at] != kNone; ++step) {
            at = previous_[at];
        }
        // The way to a hand that touches the face runs through it, but no shoulder is that high.
        return glm::max(Vec2(at % width_, at / width_) - middle_, Vec2(-kInfinity, -0.1 * size_));
    }

private:
    static bool is_ink(const Rgba8& pixel) {
        return !is_opaque(pixel) || pixel[0] + pixel[1] + pixel[2] < 130;
    }

    [[nodiscard]] int index(const Vec2& pixel) const {
        const int height = static_cast<int>(lengths_.size()) / width_;
        const glm::ivec2 at =
            glm::clamp(nearest_tile_pixel(pixel), {0, 0}, {width_ - 1, height - 1});
        return at.y * width_ + at.x;
    }

    Vec2 middle_;
    double size_;
    int width_;
    std::vector<double> lengths_;
    std::vector<int> previous_;
};

/// How far the skin goes on past a disc, away from the body: 0 at a fist, and more at an elbow.
double limb_beyond(const Tile& tile, const FistCandidate& disc, const WaysFromHead& ways,
                   const PixelTest& is_skin) {
    double furthest = 0;
    for (int ray = 0; ray < kFistRays; ++ray) {
        const double run = free_run(tile, disc.pixel, fist_ray(ray), 3 * disc.radius + 3, is_skin);
        furthest =
            std::max(furthest, std::min(run, ways.length_to(disc.pixel + fist_ray(ray) * run) -
                                                 ways.length_to(disc.pixel)));
    }
    return std::max(0.0, furthest - disc.radius - 1);
}

/// The largest disc in the largest patch of skin, with its eyes filled in, where that lies as a
/// face does. Otherwise its radius is 0.
FistCandidate face_of(const Tile& tile, const Figure& figure, const PixelTest& is_skin,
                      const FigureStyle& style) {
    const PixelPatch skin = connected_patches(tile, is_skin).front();
    const PixelPatch filled = with_holes_filled(tile, skin);
    const std::vector<double> depths = patch_depths(filled);
    const auto deepest = std::max_element(depths.begin(), depths.end());
    const Vec2 core = filled[deepest - depths.begin()];
    const Vec2 from_middle = (core - figure.centre) / style.size;
    const bool placed = style.upright ? from_middle.y < -0.05 && std::abs(from_middle.x) < 0.2
                                      : glm::length(from_middle) < 0.2;
    const bool looks_it =
        filled.size() > skin.size() || *deepest > 1.2 * kUsualFistRadius * style.size;
    return {core, placed && looks_it ? *deepest : 0};
}

// The weights here and in figure_fists() were set by trial, on real and drawn sheets.
double cost_of_place(const FistCandidate& fist, const Figure& figure, const FistCandidate& face,
                     const FigureStyle& style) {
    const Vec2 out = (fist.pixel - figure.centre) / style.size;
    const double bulk = std::log(fist.radius / (kUsualFistRadius * style.size));
    double cost = std::max(-0.7 * bulk, bulk - 0.35) + 0.4 -
                  1.1 * (style.upright ? std::abs(out.x) : glm::length(out)) -
                  0.05 * glm::dot(out, style.forward);
    if (face.radius > 0) {
        // An ear or a nose is beside the face and small. A fist may be just under the chin.
        const Vec2 from_face = (fist.pixel - face.pixel) / face.radius;
        const double clear = 1.7 - 0.35 * unit_ramp(fist.radius / face.radius, 0.18, 0.28);
        cost += 2 * unit_ramp(glm::length(from_face), clear, 1.15) *
                (style.upright ? unit_ramp(from_face.y, 0.8, 0.5) : 1);
    }
    if (!style.upright) {
        cost -= 0.8 * glm::dot(out, Vec2(-style.forward.y, style.forward.x));  // The right hand.
    }
    if (style.upright) {
        const double clearance = (figure.most.y - fist.pixel.y - fist.radius) / style.size;
        const double from_top = (fist.pixel.y - figure.least.y) / style.size;
        // A figure that crouches may have a hand on the ground.
        const double standing = 0.4 + 0.6 * unit_ramp(figure.extent().y / style.size, 0.85, 0.95);
        cost += 0.3 * unit_ramp(from_top, 0.68, 0.78);
        cost += 2 * standing * unit_ramp(clearance, 0.1, 0.03);
        cost += unit_ramp(from_top, 0.4, 0.25) * unit_ramp(std::abs(out.x), 0.25, 0.15);
    }
    return cost;
}

/// Discs along the mask's ridges, without specks or near twins.
std::vector<FistCandidate> ridge_discs(const PixelPatch& mask, double size) {
    std::vector<FistCandidate> discs;
    const PixelField depths = depth_field(mask);
    for (const Vec2& pixel : mask) {
        const glm::ivec2 at(pixel - depths.first);
        double around = 0;
        for (int neighbour = 0; neighbour < 9; ++neighbour) {
            around =
                std::max(around, depths.at(at.x + neighbour % 3 - 1, at.y + neighbour / 3 - 1));
        }
        if (const double depth = depths.at(at.x, at.y);
            depth >= around - 0.3 && depth >= size / 64) {
            discs.push_back({pixel, depth});
        }
    }
    std::ranges::stable_sort(discs, std::greater(), &FistCandidate::radius);
    std::vector<FistCandidate> kept;
    for (const FistCandidate& disc : discs) {
        if (std::ranges::none_of(kept, [&](const FistCandidate& deeper) {
                return glm::distance(deeper.pixel, disc.pixel) < 0.45 * deeper.radius;
            })) {
            kept.push_back(disc);
        }
    }
    return kept;
}

Vec2 middle_of_fist(const Tile& tile, const FistCandidate& fist, const PixelTest& is_skin) {
    const PixelPatch disc = pixels_near(tile, fist.pixel, fist.radius + 0.5, is_skin);
    return nearest_in_patch(disc, patch_centre(disc));
}

}  // namespace

FigureStyle figure_style(const SpriteRecipe& recipe, double figure_size) {
    FigureStyle style{recipe.hand_colors, figure_size,
                      recipe.view.facing * Vec2(recipe.faces_right ? -1 : 1, 1),
                      recipe.view.kind != ViewKind::kTop};
    if (recipe.marker_color) {
        style.skin.push_back(*recipe.marker_color);
    }
    return style;
}

std::vector<FistCandidate> figure_fists(const Tile& tile, const FigureStyle& style) {
    const PixelTest is_skin = [&](const Rgba8& pixel) { return is_one_of(pixel, style.skin); };
    if (std::ranges::none_of(tile.pixels, is_skin)) {
        return {};
    }
    const Figure figure = figure_of(tile);
    const FistCandidate face = face_of(tile, figure, is_skin, style);
    const WaysFromHead ways(tile, figure, style);
    const std::vector<Rgb8> lit{std::ranges::max(
        style.skin, {}, [](const Rgb8& colour) { return colour[0] + colour[1] + colour[2]; })};
    const PixelTest is_lit = [&](const Rgba8& pixel) { return is_one_of(pixel, lit); };
    // A lit fist on a shaded arm shows only in its own colour.
    std::vector<std::vector<Rgb8>> palettes{style.skin};
    for (std::size_t at = 0; style.skin.size() > 1 && at < style.skin.size(); ++at) {
        palettes.push_back({style.skin[at]});
    }
    std::vector<FistCandidate> discs;
    for (const std::vector<Rgb8>& palette : palettes) {
        const PixelTest in_palette = [&](const Rgba8& pixel) { return is_one_of(pixel, palette); };
        for (FistCandidate& disc : ridge_discs(pixels_where(tile, in_palette), style.size)) {
            if (glm::distance(disc.pixel, face.pixel) < 1.1 * face.radius) {
                continue;
            }
            const double open =
                glm::mix(openness(tile, disc, in_palette), openness(tile, disc, is_skin), 0.5);
            disc.cost = 3 * std::max(0.0, open - 0.1) + cost_of_place(disc, figure, face, style);
            // Artists light a fist, and shade the arm beside it and the far hand.
            const bool shaded = !is_lit(pixel_or_clear(tile, disc.pixel));
            disc.cost += 6 * limb_beyond(tile, disc, ways, shaded ? is_skin : is_lit) / style.size;
            if (shaded) {
                const double around = 2 * disc.radius;
                disc.cost += 0.1 + 2.5 *
                                       static_cast<double>(
                                           pixels_near(tile, disc.pixel, around, is_lit).size()) /
                                       (kPi * around * around);
            }
            discs.push_back(disc);
        }
    }
    std::ranges::stable_sort(discs, {}, &FistCandidate::cost);
    std::vector<FistCandidate> fists;
    for (FistCandidate& disc : discs) {
        if (fists.size() < kMostFistCandidates &&
            std::ranges::none_of(fists, [&](const FistCandidate& better) {
                return glm::distance(better.pixel, disc.pixel) <=
                       std::max(better.radius, disc.radius) + 0.5;
            })) {
            disc.pixel = middle_of_fist(tile, disc, is_skin);
            disc.shoulder = ways.shoulder_of(disc.pixel);
            fists.push_back(disc);
        }
    }
    return fists;
}

double fist_radius(const Tile& tile, const Vec2& pixel, const FigureStyle& style) {
    const PixelTest is_skin = [&](const Rgba8& one) { return is_one_of(one, style.skin); };
    const double usual = std::max(1.0, kUsualFistRadius * style.size);
    std::vector<double> runs(kFistRays);
    for (int ray = 0; ray < kFistRays; ++ray) {
        runs[ray] = free_run(tile, pixel, fist_ray(ray), 2 * usual, is_skin);
    }
    // Most rays end at the fist's edge, and the rest go up the arm.
    std::sort(runs.begin(), runs.end());
    const double edge = runs[kFistRays / 3];
    return edge > 0 ? std::max(1.0, edge) : usual;
}

FistCandidate known_fist(const Tile& tile, const Vec2& pixel, const FigureStyle& style) {
    const Figure figure = figure_of(tile);
    return {pixel, fist_radius(tile, pixel, style),
            WaysFromHead(tile, figure, style).shoulder_of(pixel)};
}

}  // namespace haft::bake

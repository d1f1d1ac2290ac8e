#include "bake/guess/sheet/looks.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "asset/sprite/figure.h"
#include "asset/sprite/projection.h"
#include "bake/sprite/figure_fists.h"
#include "core/parallel.h"

namespace haft::bake {
namespace {

constexpr std::size_t kFramesLookedAt = 16;
constexpr std::size_t kColoursTried = 24;

/// Frames from all through the sheet, each cropped to its figure.
std::vector<Tile> sampled_figures(const Sprite& sprite, double size) {
    std::vector<int> drawn;
    for (int frame = 0; frame < std::ssize(sprite.frames); ++frame) {
        if (const Box box = frame_bounds(sprite, frame);
            !box.empty() && box.longest_side() > 0.75 * size) {
            drawn.push_back(frame);
        }
    }
    std::vector<Tile> figures(std::min(drawn.size(), kFramesLookedAt));
    for (std::size_t at = 0; at < figures.size(); ++at) {
        figures[at] = flat_frame(sprite, drawn[at * drawn.size() / figures.size()]).picture;
    }
    return figures;
}

/// The fraction of a figure that is like its mirror image: left for right on axis 0.
double mirror_likeness(const Tile& figure, int axis) {
    int alike = 0;
    const PixelPatch pixels = pixels_where(figure, is_opaque);
    for (const Vec2& pixel : pixels) {
        glm::ivec2 other(pixel);
        other[axis] = (axis == 0 ? figure.width : figure.height) - 1 - other[axis];
        alike += look_alike(pixel_or_clear(figure, pixel), pixel_or_clear(figure, other)) ? 1 : 0;
    }
    return alike / static_cast<double>(pixels.size());
}

/// Seen from above, a figure is widest across its shoulders, and the same on both sides. This is
/// the axis of those shoulders, or kNone.
int axis_of_shoulders(const std::vector<Tile>& figures) {
    std::array<std::size_t, 2> votes{};
    for (const Tile& figure : figures) {
        const double across = mirror_likeness(figure, 0);
        const double down = mirror_likeness(figure, 1);
        if (down > 0.62 && down > across) {
            ++votes[1];
        } else if (across > 0.62 && figure.width > 1.1 * figure.height) {
            ++votes[0];
        }
    }
    const int axis = votes[1] > votes[0] ? 1 : 0;
    return 5 * votes[axis] >= 2 * figures.size() ? axis : kNone;
}

struct ColourTone {
    double hue = 0;  ///< Degrees.
    double saturation = 0;
    double value = 0;
};

ColourTone tone_of(const Rgb8& colour) {
    const Vec3 rgb = Vec3(colour[0], colour[1], colour[2]) / 255.0;
    const double most = std::max({rgb.x, rgb.y, rgb.z});
    const double least = std::min({rgb.x, rgb.y, rgb.z});
    return {degrees(std::atan2(std::sqrt(3.0) * (rgb.y - rgb.z), 2 * rgb.x - rgb.y - rgb.z)),
            most > 0 ? 1 - least / most : 0, most};
}

/// Commonest first, without the dark ones of outlines.
std::vector<Rgb8> common_colours(const std::vector<Tile>& figures) {
    std::map<Rgb8, int> counts;
    int all = 0;
    for (const Tile& figure : figures) {
        for (const Rgba8& pixel : figure.pixels) {
            if (is_opaque(pixel) && std::max({pixel[0], pixel[1], pixel[2]}) > 64) {
                ++counts[{pixel[0], pixel[1], pixel[2]}];
                ++all;
            }
        }
    }
    std::vector<Rgb8> colours;
    for (const auto& [colour, count] : counts) {
        if (300 * count >= all) {
            colours.push_back(colour);
        }
    }
    std::ranges::stable_sort(colours, {}, [&](const Rgb8& colour) { return -counts.at(colour); });
    colours.resize(std::min(colours.size(), kColoursTried));
    return colours;
}

/// In the upper part of an upright figure.
bool is_in_head(const Tile& figure, const Vec2& pixel) {
    return pixel.y < 0.42 * figure.height;
}

/// How well a colour alone gives fists. It counts for more if it could be skin, or is on the face,
/// and for less if it is on the chest.
double hand_colour_score(const std::vector<Tile>& figures, const FigureStyle& style) {
    double fists = 0;
    double faces = 0;
    double chests = 0;
    for (const Tile& figure : figures) {
        const std::vector<FistCandidate> found = figure_fists(figure, style);
        fists += found.empty() ? 0 : std::exp(-std::max(found[0].cost, 0.0));
        const PixelPatch pixels =
            pixels_where(figure, [&](const Rgba8& pixel) { return is_one_of(pixel, style.skin); });
        chests += is_one_of(figure.at(static_cast<int>(figure_of(figure).centre.x),
                                      figure.height * 11 / 20),
                            style.skin)
                      ? 1
                      : 0;
        const auto in_head = std::ranges::count_if(
            pixels, [&](const Vec2& pixel) { return is_in_head(figure, pixel); });
        faces +=
            style.upright && static_cast<double>(in_head) > 0.012 * style.size * style.size ? 1 : 0;
    }
    const ColourTone tone = tone_of(style.skin[0]);
    const bool fleshy =
        tone.hue > 5 && tone.hue < 45 && tone.saturation > 0.12 && tone.saturation < 0.85;
    const auto count = static_cast<double>(figures.size());
    return fists / count * (fleshy ? 1 + tone.value : 1) * (1 + 1.5 * faces / count) *
           (1 - 0.6 * chests / count);
}

/// A lighter or darker tone of the skin, which mostly lies beside it.
bool shades_skin(const std::vector<Tile>& figures, const Rgb8& skin, const Rgb8& other) {
    const ColourTone a = tone_of(skin);
    const ColourTone b = tone_of(other);
    if (std::abs(std::remainder(a.hue - b.hue, 360)) > 20 ||
        std::abs(a.saturation - b.saturation) > 0.25 ||
        std::min(a.value, b.value) < 0.7 * std::max(a.value, b.value)) {
        return false;
    }
    const std::vector<Rgb8> skins{skin};
    const std::vector<Rgb8> others{other};
    int beside_skin = 0;
    int edge = 0;
    for (const Tile& figure : figures) {
        for (const Vec2& pixel :
             pixels_where(figure, [&](const Rgba8& one) { return is_one_of(one, others); })) {
            for (const glm::ivec2 side : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
                const Rgba8 next = pixel_or_clear(figure, glm::ivec2(pixel) + side);
                edge += is_opaque(next) && !is_one_of(next, others) ? 1 : 0;
                beside_skin += is_one_of(next, skins) ? 1 : 0;
            }
        }
    }
    return 4 * beside_skin > edge;
}

std::vector<Rgb8> guess_hand_colours(const std::vector<Tile>& figures, double size, bool upright) {
    const std::vector<Rgb8> colours = common_colours(figures);
    std::vector<double> scores(colours.size());
    for_each_index(colours.size(), [&](std::size_t at) {
        scores[at] = hand_colour_score(figures, {{colours[at]}, size, Vec2(0), upright});
    });
    const auto best = std::max_element(scores.begin(), scores.end());
    if (best == scores.end() || *best < 0.25) {
        return {};
    }
    const Rgb8 likeliest = colours[best - scores.begin()];
    std::vector<Rgb8> skin = colours;
    std::erase_if(skin, [&](const Rgb8& other) {
        return other != likeliest && !shades_skin(figures, likeliest, other);
    });
    return skin;
}

/// The way that the skin lies from the middle of what is around it: the face in an upright head,
/// or the hands of a figure seen from above. Eyes, the dark marks within skin, count for more.
Vec2 lean_of_skin(const std::vector<Tile>& figures, std::vector<Rgb8> skin, bool upright) {
    skin.resize(std::min<std::size_t>(skin.size(), 1));  // Shadows lie at the back of a head.
    Vec2 lean(0);
    for (const Tile& figure : figures) {
        const auto in_head = [&](PixelPatch pixels) {
            std::erase_if(pixels,
                          [&](const Vec2& pixel) { return upright && !is_in_head(figure, pixel); });
            return pixels;
        };
        const PixelPatch head = in_head(pixels_where(figure, is_opaque));
        const PixelPatch bare =
            pixels_where(figure, [&](const Rgba8& pixel) { return is_one_of(pixel, skin); });
        PixelPatch eyes = with_holes_filled(figure, bare);
        eyes.erase(eyes.begin(), eyes.begin() + std::ssize(bare));
        for (const PixelPatch& part : {in_head(bare), in_head(eyes), in_head(eyes)}) {
            lean += part.empty() ? Vec2(0) : patch_centre(part) - patch_centre(head);
        }
    }
    return lean;
}

}  // namespace

void guess_looks(FirstSprite& first, const Sprite& sprite) {
    SpriteRecipe& recipe = first.recipe;
    const double size = usual_figure_size(sprite);
    const std::vector<Tile> figures = sampled_figures(sprite, size);
    if (figures.empty()) {
        return;
    }
    const bool has_backs = std::ranges::any_of(
        sprite.animations, [](const SpriteAnimation& one) { return one.front != one.back; });
    const int shoulders = has_backs ? kNone : axis_of_shoulders(figures);
    const bool upright = shoulders == kNone;
    const auto is_marked = [](const Tile& tile) { return tile.marked_hand.has_value(); };
    if (std::ranges::any_of(sprite.tiles, is_marked)) {
        first.colors_guess = "the slice called \"hand\" marks the hand";
    } else {
        recipe.hand_colors = guess_hand_colours(figures, size, upright);
        first.colors_guess =
            recipe.hand_colors.empty()
                ? "no colour looks like a hand's; list them here"
                : "these colours make round ends of limbs, away from the face and feet";
    }
    if (has_backs) {
        first.view_guess = "its animations have a front and a back";
        return;
    }
    if (recipe.hand_colors.empty() && std::ranges::none_of(sprite.tiles, is_marked)) {
        recipe.view = flat_view(ViewKind::kSide);
        recipe.faces_right = true;
        first.view_guess = first.faces_guess = "no figure can be made out, and most sheets are so";
        return;
    }
    recipe.view = flat_view(upright ? ViewKind::kSide : ViewKind::kTop);
    first.view_guess =
        upright
            ? R"(the figure stands upright; the others are "top" and "isometric")"
            : R"(the figure is a head between two shoulders; the others are "side" and "isometric")";
    const Vec2 lean = lean_of_skin(figures, recipe.hand_colors, upright);
    if (shoulders == 0) {
        recipe.view.facing = {0, lean.y > 0 ? 1 : -1};
    } else {
        recipe.faces_right = lean.x >= 0;
    }
    first.faces_guess = lean == Vec2(0) ? "nothing shows which way, and most sheets face this way"
                        : upright       ? "its face is on that side of its head"
                                        : "its hands are on that side";
}

}  // namespace haft::bake

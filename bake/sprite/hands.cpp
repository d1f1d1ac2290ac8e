#include "bake/sprite/hands.h"

#include <algorithm>
#include <cmath>

#include "asset/sprite/figure.h"
#include "asset/sprite/projection.h"
#include "bake/sprite/fist.h"
#include "bake/sprite/follow.h"
#include "core/names.h"

namespace haft::bake {
namespace {

std::string pixel_text(const Vec2& pixel) {
    return std::to_string(std::lround(pixel.x)) + ", " + std::to_string(std::lround(pixel.y));
}

int named_tile(const Sprite& sprite, const std::string& id, const Where& where,
               const Vec2& pixel = Vec2(0)) {
    std::vector<std::string> ids;
    ids.reserve(sprite.tiles.size());
    for (const Tile& tile : sprite.tiles) {
        ids.push_back(tile.id);
    }
    const auto index = std::find(ids.begin(), ids.end(), id) - ids.begin();
    if (index == std::ssize(ids)) {
        throw InputError(where, "the sprite has no tile \"" + id + "\"" + suggest(id, ids));
    }
    const Tile& tile = sprite.tiles[index];
    const Vec2 last(tile.width - 1, tile.height - 1);
    if (glm::clamp(pixel, Vec2(-0.5), last + 0.5) != pixel) {
        throw InputError(where, "(" + pixel_text(pixel) + ") is outside tile \"" + id +
                                    "\", whose pixels run from (0, 0) at its top left to (" +
                                    pixel_text(last) + ")");
    }
    return static_cast<int>(index);
}

/// By tile, from the first frame that draws it.
std::map<int, FistSearch> plan_fist_searches(const Sprite& sprite, const PixelTest& is_skin) {
    std::map<int, FistSearch> searches;
    for (const SpriteFrame& frame : sprite.frames) {
        PixelPatch figure;
        for (const PlacedTile& placed : frame) {
            for (const Vec2& pixel : pixels_where(sprite.tiles[placed.tile], is_opaque)) {
                figure.push_back(position_in_frame(sprite.tiles[placed.tile], placed, pixel));
            }
        }
        if (figure.empty()) {
            continue;
        }
        for (const PlacedTile& placed : frame) {
            Vec2 body = patch_centre(figure) -
                        position_in_frame(sprite.tiles[placed.tile], placed, Vec2(0));
            body.x *= placed.mirrored ? -1 : 1;
            searches.try_emplace(placed.tile, FistSearch{is_skin, body, frame.size() == 1});
        }
        searches.at(frame.front().tile).outermost = true;
        searches.at(frame.back().tile).outermost = true;
    }
    return searches;
}

/// The pixels around a mark: a slice's box, or a small disc.
PixelPatch fist_around_mark(const Tile& tile, const Vec2& mark, const PixelTest& is_skin) {
    for (const PixelPatch& patch : connected_patches(tile, is_skin)) {
        constexpr std::size_t kLargestMarkedFist = 30;
        if (patch.size() <= kLargestMarkedFist && glm::distance(patch_centre(patch), mark) < 1.5) {
            return patch;
        }
    }
    PixelPatch fist = pixels_where(tile, is_opaque);
    if (fist.empty()) {
        return fist;
    }
    const auto at = std::find(fist.begin(), fist.end(), nearest_in_patch(fist, mark));
    const double radius = tile.marked_box && std::min(tile.marked_box->z, tile.marked_box->w) > 2
                              ? std::min(tile.marked_box->z, tile.marked_box->w) / 2.0
                              : patch_depths(fist)[at - fist.begin()];
    std::erase_if(fist, [&](const Vec2& pixel) { return glm::distance(pixel, mark) > radius; });
    return fist;
}

struct FoundHand {
    Vec2 pixel{0};
    PixelPatch fist;
    std::optional<Vec2> rival;  ///< Another patch that could be the hand.
    bool marked = false;
    bool doubtful = false;
    int like = kNone;  ///< The tile whose angle it takes.
};

Vec2 middle_pixel(const PixelPatch& patch) {
    return nearest_in_patch(patch, patch_centre(patch));
}

std::optional<FoundHand> find_hand(const Tile& tile, const SpriteRecipe& recipe,
                                   const FistSearch& search) {
    if (tile.marked_hand) {
        return FoundHand{*tile.marked_hand,
                         fist_around_mark(tile, *tile.marked_hand, search.is_skin), std::nullopt,
                         true};
    }
    std::vector<PixelPatch> patches = connected_patches(tile, [&](const Rgba8& pixel) {
        return is_opaque(pixel) && recipe.marker_color == Rgb8{pixel[0], pixel[1], pixel[2]};
    });
    const bool marked = !patches.empty();
    if (!marked && !search.whole_figure) {
        patches = find_fists(tile, search);
    }
    if (patches.empty()) {
        return std::nullopt;
    }
    return FoundHand{
        middle_pixel(patches[0]),
        marked ? fist_around_mark(tile, patch_centre(patches[0]), search.is_skin) : patches[0],
        patches.size() > 1 ? std::optional(middle_pixel(patches[1])) : std::nullopt, marked};
}

/// Adds the hands of the tiles that are frames by themselves, and have none written or marked.
void follow_whole_figures(std::map<int, FoundHand>& found, const BakedSprite& baked,
                          const std::map<int, FistSearch>& searches, const FigureStyle& style) {
    std::vector<int> tiles;
    std::map<int, Vec2> known;
    for (const auto& [tile, search] : searches) {
        if (search.whole_figure) {
            tiles.push_back(tile);
        }
        if (const auto hand = found.find(tile); hand != found.end()) {
            known[tile] = hand->second.pixel;
        }
    }
    for (const auto& [tile, hand] : follow_hand(baked.sprite, tiles, known, style)) {
        const PixelPatch fist = pixels_near(baked.sprite.tiles[tile], hand.fist.pixel,
                                            hand.fist.radius + 0.5, searches.at(tile).is_skin);
        found.insert({tile, {hand.fist.pixel, fist, hand.rival, false, hand.doubtful, hand.like}});
    }
}

FoundHand written_hand(const Tile& tile, const Vec2& pixel, const FistSearch& search,
                       const FigureStyle& style) {
    const PixelPatch skin =
        pixels_near(tile, pixel, fist_radius(tile, pixel, style) + 0.5, search.is_skin);
    return {pixel, skin.empty() ? fist_around_mark(tile, pixel, search.is_skin) : skin,
            std::nullopt, true};
}

/// In whole degrees. Absent where no forearm leads from the hand.
std::optional<double> traced_angle(const Tile& tile, const FoundHand& hand,
                                   const FistSearch& search, const SpriteRecipe& recipe) {
    std::optional<Vec2> line =
        hand.fist.empty() ? std::nullopt : forearm_direction(tile, hand.fist, search.is_skin);
    if (!line) {
        return std::nullopt;
    }
    // With its fist hidden, an arm has two ends alike. The hand's points away from the body.
    *line *= hand.doubtful && !hand.rival && glm::dot(*line, hand.pixel - search.body) < 0 ? -1 : 1;
    line->x *= recipe.faces_right ? -1 : 1;
    const Vec2 drawn = along_facing(*line, recipe.view);
    return std::round(degrees(std::atan2(drawn.y, drawn.x))) + 0.0;
}

std::string doubt_about(const FoundHand& hand, bool has_forearm) {
    if (hand.doubtful && !hand.rival) {
        return "took (" + pixel_text(hand.pixel) +
               ") for the hand, though it hardly looks like one";
    }
    if (hand.rival) {
        return "the hand is ambiguous: took (" + pixel_text(hand.pixel) + "), but (" +
               pixel_text(*hand.rival) + ") could be it too";
    }
    return has_forearm ? "" : "no forearm leads from the hand, so its angle is taken as 0";
}

/// Among tiles that make up figures, skin far larger than the usual fist is a face or a chest.
void drop_oversized_fists(std::map<int, FoundHand>& found,
                          const std::map<int, FistSearch>& searches) {
    const auto is_part = [&](const auto& entry) {
        return !entry.second.marked && !searches.at(entry.first).whole_figure;
    };
    std::vector<std::size_t> sizes;
    for (const auto& entry : found) {
        if (is_part(entry)) {
            sizes.push_back(entry.second.fist.size());
        }
    }
    if (sizes.empty()) {
        return;
    }
    std::sort(sizes.begin(), sizes.end());
    const std::size_t limit = std::max<std::size_t>(12, sizes[(sizes.size() - 1) / 2] * 5 / 2);
    std::erase_if(found, [&](const auto& entry) {
        return is_part(entry) && entry.second.fist.size() > limit;
    });
}

}  // namespace

HandWarnings find_hands(BakedSprite& baked) {
    const Sprite& sprite = baked.sprite;
    for (const Name& sleeve : baked.recipe.sleeves) {
        named_tile(sprite, sleeve.value, sleeve.where);
    }
    for (const auto& [id, grip] : baked.recipe.grips) {
        baked.hands[named_tile(sprite, id, grip.where, grip.value.pixel)] = grip.value;
    }
    for (const auto& [id, rest] : baked.recipe.rests) {
        baked.rests[named_tile(sprite, id, rest.where, rest.value)] = rest.value;
    }
    baked.figure_size = usual_figure_size(sprite);
    const FigureStyle style = figure_style(baked.recipe, baked.figure_size);
    const PixelTest is_skin = [&](const Rgba8& pixel) { return is_one_of(pixel, style.skin); };
    const std::map<int, FistSearch> searches = plan_fist_searches(sprite, is_skin);
    std::map<int, FoundHand> found;
    for (const auto& [tile, search] : searches) {
        if (const auto written = baked.hands.find(tile); written != baked.hands.end()) {
            found[tile] = written_hand(sprite.tiles[tile], written->second.pixel, search, style);
        } else if (auto hand = find_hand(sprite.tiles[tile], baked.recipe, search)) {
            found[tile] = std::move(*hand);
        }
    }
    drop_oversized_fists(found, searches);
    follow_whole_figures(found, baked, searches, style);
    std::map<int, std::optional<double>> angles;
    for (const auto& [tile, hand] : found) {
        angles[tile] = traced_angle(sprite.tiles[tile], hand, searches.at(tile), baked.recipe);
        const auto written = baked.hands.find(tile);
        if (written == baked.hands.end() || written->second.traced) {
            baked.hands[tile] = {hand.pixel, angles[tile].value_or(0), true};
        }
    }
    HandWarnings hand_warnings;
    for (const auto& [tile, hand] : found) {
        TileGrip& grip = baked.hands.at(tile);
        // A round fist looks the same on an arm that has turned, which keeps its own angle.
        const bool follows =
            hand.like != kNone && !hand.doubtful &&
            std::abs(
                std::remainder(angles[tile].value_or(0) - angles[hand.like].value_or(0), 360)) < 20;
        const std::string doubt = doubt_about(hand, angles[tile].has_value());
        if (follows) {
            grip = baked.hands.at(hand.like);
            grip.pixel = hand.pixel;
        } else if (grip.traced && !doubt.empty()) {
            hand_warnings[tile] = {doubt + "; to settle it, write \"" + sprite.tiles[tile].id +
                                       "\": [" + pixel_text(hand.pixel) + ", " +
                                       std::to_string(std::lround(grip.forearm_degrees)) +
                                       "], or the right figures, under \"grips\"",
                                   hand.doubtful, hand.rival};
        }
    }
    return hand_warnings;
}

}  // namespace haft::bake

#include "validate/sprite/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "asset/sprite/item_scale.h"
#include "validate/sprite/hand_pixels.h"
#include "validate/sprite/shown_frames.h"

namespace haft::validate {
namespace {

// A step of exactly the limit passes, though it went through radians.
constexpr double kTiltRoundingDegrees = 1e-6;

std::string what_lies_under_grip(const Tile& tile, const glm::ivec2& pixel) {
    if (!tile_has_pixel(tile, pixel)) {
        return fmt::format("outside the {} by {} tile", tile.width, tile.height);
    }
    const Rgba8& color = tile.at(pixel.x, pixel.y);
    return is_opaque(color) ? "on " + pixel_hex(color) : "on an empty pixel";
}

const char* where_grip_belongs(HandSign sign) {
    switch (sign) {
        case HandSign::kHandColor:
            return "on a hand colour";
        case HandSign::kMarkerColor:
            return "on the marker colour";
        case HandSign::kSlice:
            return "in the hand's slice";
        case HandSign::kOpaque:
            break;
    }
    return "on the sprite";
}

std::optional<glm::ivec2> nearest_hand_pixel(const SpriteRecipe& recipe, const Tile& tile,
                                             HandSign sign, const Vec2& grip) {
    std::optional<glm::ivec2> nearest;
    double least = kInfinity;
    for (int y = 0; y < tile.height; ++y) {
        for (int x = 0; x < tile.width; ++x) {
            const double distance = glm::distance(Vec2(x, y), grip);
            if (distance < least && shows_hand(recipe, tile, sign, {x, y})) {
                least = distance;
                nearest = glm::ivec2(x, y);
            }
        }
    }
    return nearest;
}

class HoldChecker {
public:
    HoldChecker(const BakedSprite& baked, const BakedHold& hold) : baked_(baked), hold_(hold) {}

    std::vector<SpriteFinding> checker() && {
        for (const ShownFrame& shown : shown_frames(baked_, hold_)) {
            check_grip(shown);
            if (!holds_marble(hold_)) {
                check_hand_over_item(shown);
                check_end_on(shown);
            }
        }
        check_tilt_steps();
        check_hand_jumps(false);
        check_hand_jumps(true);
        check_item_size();
        return std::move(findings_);
    }

private:
    void check_grip(const ShownFrame& shown) {
        if (shown.arm == kNone) {
            return;
        }
        const SpriteRecipe& recipe = baked_.recipe;
        const int index = baked_.sprite.frames[shown.frame][shown.arm].tile;
        const Tile& tile = baked_.sprite.tiles[index];
        const auto grip = baked_.hands.find(index);
        if (grip == baked_.hands.end() ||
            std::ranges::any_of(recipe.sleeves,
                                [&](const Name& sleeve) { return sleeve.value == tile.id; })) {
            return;
        }
        const Vec2 point = grip->second.pixel;
        const HandSign sign = hand_sign(recipe, tile);
        if (shows_hand(recipe, tile, sign, nearest_tile_pixel(point))) {
            return;
        }
        std::string fix = R"(add the hand's colour to "hand_colors")";
        if (const auto nearest = nearest_hand_pixel(recipe, tile, sign, point)) {
            fix = fmt::format(R"(write "{}": [{}, {}, {:.0f}] in "grips")", tile.id, nearest->x,
                              nearest->y, grip->second.forearm_degrees);
        }
        add(SpriteRule::kGripOffHand, shown.frame, shown.arm,
            fmt::format(R"(the grip at ({:g}, {:g}) is {}, not {}; {}, or list the tile in )"
                        R"("sleeves" if the hand is covered)",
                        point.x, point.y, what_lies_under_grip(tile, nearest_tile_pixel(point)),
                        where_grip_belongs(sign), fix));
    }

    void check_hand_over_item(const ShownFrame& shown) {
        if (hold_.recipe.hand_hidden || !shown.gripped || shown.arm_layer >= shown.under) {
            return;
        }
        const std::string fix = shown.arm_layer == kNone
                                    ? R"(give one of the frame's tiles a grip in "grips")"
                                    : fmt::format(R"(set "over" to {} or more for {})",
                                                  shown.layers - shown.arm_layer, over_key(shown));
        add(SpriteRule::kHandUnderItem, shown.frame, shown.arm,
            fmt::format(R"(the gripping hand is not drawn over the {}{}; {}, or set "hand_hidden" )"
                        "if the item should cover it",
                        hold_.recipe.item.value, shown.water ? " in water" : "", fix));
    }

    void check_end_on(const ShownFrame& shown) {
        const ItemOrientation orientation = shown_orientation(hold_, shown);
        for (const bool mirrored : {false, true}) {
            const int view = camera_step(shown.back, mirrored);
            const int end = end_on(orientation, view, baked_.recipe.view);
            if (end == 0 || shown.under == 0) {
                continue;
            }
            add(SpriteRule::kEndOn, shown.frame, shown.arm,
                fmt::format(
                    R"(at a tilt of {:.0f} degrees the {} is end-on, pointing {} the camera )"
                    R"(on step {}, with {} under it{}; change "tilt", set "over" to "all" )"
                    R"(for {}, or lower "elevation" to 31 degrees or less)",
                    degrees(orientation.tilt), hold_.recipe.item.value,
                    end > 0 ? "at" : "away from", view,
                    shown.under == 1 ? "a tile" : fmt::format("{} tiles", shown.under),
                    shown.water ? " in water" : "", over_key(shown)));
        }
    }

    void check_tilt_steps() {
        const std::size_t count = hold_.steps.size();
        if (!hold_.recipe.max_tilt_step || count < 2) {
            return;
        }
        const double limit = *hold_.recipe.max_tilt_step;
        const Sprite& sprite = baked_.sprite;
        const bool loops = sprite.sequences[sprite.animations[hold_.animation].front].loop;
        for (std::size_t from = 0; from < (loops ? count : count - 1); ++from) {
            const std::size_t to = (from + 1) % count;
            const double before = degrees(hold_.steps[from].tilt);
            const double after = degrees(hold_.steps[to].tilt);
            const double jump = std::abs(std::remainder(after - before, 360));
            if (jump > limit + kTiltRoundingDegrees) {
                add(SpriteRule::kTiltJump, hold_.front[to].frame, hold_.front[to].arm,
                    fmt::format(R"(the tilt jumps by {:.1f} degrees{}, from {:.1f} on frame {} to )"
                                R"({:.1f}, and the limit is {:g}; give either frame a nearer )"
                                R"("tilt", or raise "max_tilt_step")",
                                jump, to == 0 ? " as the sequence loops" : "", before,
                                hold_.front[from].frame, after, limit));
            }
        }
    }

    [[nodiscard]] Vec2 gripping_hand(const HeldFrame& held) const {
        const PlacedTile& arm = baked_.sprite.frames[held.frame][held.arm];
        return position_in_frame(baked_.sprite.tiles[arm.tile], arm,
                                 baked_.hands.at(arm.tile).pixel);
    }

    /// Whether the grip moves though the art does not change at either place: so it changed hands.
    [[nodiscard]] bool changes_hands(const HeldFrame& from, const HeldFrame& to) const {
        const double size = baked_.figure_size;
        if (from.arm == kNone || to.arm == kNone ||
            glm::distance(gripping_hand(from), gripping_hand(to)) < least_hand_jump(size)) {
            return false;
        }
        const FlatFrame before = flat_frame(baked_.sprite, from.frame);
        const FlatFrame after = flat_frame(baked_.sprite, to.frame);
        const auto stays = [&](const Vec2& point) {
            return hand_stays({before.picture, nearest_tile_pixel(point - before.first)},
                              {after.picture, nearest_tile_pixel(point - after.first)}, size);
        };
        return stays(gripping_hand(from)) && stays(gripping_hand(to));
    }

    void check_hand_jumps(bool back) {
        const Sprite& sprite = baked_.sprite;
        const SpriteAnimation& animation = sprite.animations[hold_.animation];
        const bool loops = sprite.sequences[back ? animation.back : animation.front].loop;
        const std::vector<HeldFrame>& frames = back ? hold_.back : hold_.front;
        for (std::size_t step = loops ? 0 : 1; step < frames.size() && !hold_.recipe.steady;
             ++step) {
            const HeldFrame& from = frames[(step + frames.size() - 1) % frames.size()];
            const HeldFrame& to = frames[step];
            if (!changes_hands(from, to)) {
                continue;
            }
            const PlacedTile& arm = sprite.frames[to.frame][to.arm];
            const Tile& tile = sprite.tiles[arm.tile];
            const Vec2 pixel = (gripping_hand(from) - position_in_frame(tile, arm, Vec2(0))) *
                               Vec2(arm.mirrored ? -1 : 1, 1);
            add(SpriteRule::kHandJump, to.frame, to.arm,
                fmt::format(
                    "the grip jumps {:.0f} pixels from where frame {} has it, though neither hand "
                    "moves; {}",
                    glm::distance(gripping_hand(from), gripping_hand(to)), from.frame,
                    sprite.frames[to.frame].size() == 1
                        ? fmt::format(
                              R"(write "{}": [{:g}, {:g}] in "grips", or correct frame {}'s)",
                              tile.id, pixel.x, pixel.y, from.frame)
                        : "draw the arms in the same order in both frames"));
        }
    }

    void check_item_size() {
        if (holds_marble(hold_) || hold_.shape.bounds.empty()) {
            return;
        }
        const SpriteRecipe& recipe = baked_.recipe;
        const double length = std::max(hold_.shape.bounds.longest_side(), 1e-9);
        const double pixels = length * recipe.item_scale / recipe.view.pixel_up;
        const double least = std::max(2.0, baked_.figure_size / 12);
        if (pixels < least) {
            add(SpriteRule::kItemTooSmall, hold_.front[0].frame, hold_.front[0].arm,
                fmt::format(
                    R"(the {} is {:.2g} pixels long on a figure of {:.0f}, too small to see; )"
                    R"(write "item_scale": {:g}, or raise the item's "size")",
                    hold_.recipe.item.value, pixels, baked_.figure_size,
                    suitable_item_scale(std::max(baked_.figure_size, 6.0) * recipe.view.pixel_up,
                                        {length})));
        }
    }

    /// The key of "over" that governs a frame.
    [[nodiscard]] std::string over_key(const ShownFrame& shown) const {
        if (hold_.recipe.over.frames.contains(shown.dry_frame)) {
            return fmt::format(R"("{}")", shown.dry_frame);
        }
        return shown.back ? R"("back")" : R"("front")";
    }

    /// A frame that a sequence repeats, or that both facings share, breaks a rule once.
    void add(SpriteRule rule, int frame, int arm, std::string message) {
        const Sprite& sprite = baked_.sprite;
        const SpriteFrame& tiles = sprite.frames[frame];
        const std::string tile =
            tiles.empty() ? "" : sprite.tiles[(arm == kNone ? tiles.back() : tiles[arm]).tile].id;
        if (std::ranges::none_of(findings_, [&](const SpriteFinding& finding) {
                return finding.rule == rule && finding.frame == frame && finding.tile == tile;
            })) {
            findings_.push_back({rule, frame, tile, std::move(message)});
        }
    }

    const BakedSprite& baked_;
    const BakedHold& hold_;
    std::vector<SpriteFinding> findings_;
};

}  // namespace

std::vector<HoldResult> check_holds(const BakedSprite& baked) {
    std::vector<HoldResult> results;
    results.reserve(baked.holds.size());
    for (const BakedHold& hold : baked.holds) {
        results.push_back({baked.recipe.name, baked.sprite.animations[hold.animation].name,
                           hold.recipe.item.value, HoldChecker(baked, hold).checker()});
    }
    return results;
}

}  // namespace haft::validate

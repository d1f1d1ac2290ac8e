#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/image/text.h"
#include "validate/pictures/sheet.h"
#include "validate/sprite/held_frame_view.h"
#include "validate/sprite/sheets.h"

namespace haft::validate {
namespace {

// Light, since steel, marbles and the outlines of sprites all sink into a dark ground.
constexpr Rgb kHoldBackdrop{228, 223, 210};
constexpr Rgb kHoldWaterBackdrop{190, 222, 232};
constexpr Rgb kHoldGroundColor{176, 178, 176};
constexpr Rgb kHoldTextColor{44, 50, 62};
constexpr Rgb kHoldFailColor{208, 32, 28};
constexpr int kHoldLabelHeight = 30;
constexpr int kHoldFooterHeight = 24;
constexpr int kHoldCellMargin = 8;
constexpr int kHoldCellMinWidth = 168;
constexpr double kHoldCellSide = 280;
constexpr double kHoldSheetPixels = 1.6e6;

/// What all the pictures of a sheet share, so that the stance point stays still.
struct HoldCellLayout {
    Box box;  ///< Unmirrored, in the sprite's pixels.
    double zoom = 1;
    int width = 0;
    int height = 0;
};

HoldCellLayout lay_out_hold_cells(const std::vector<HeldFrameView>& views) {
    HoldCellLayout layout;
    for (const HeldFrameView& view : views) {
        const Box box = held_frame_bounds(view);
        const Vec3 flip(view.mirrored ? -1 : 1, 1, 0);
        layout.box.add(box.min * flip);
        layout.box.add(box.max * flip);
    }
    const Vec2 size(layout.box.size());
    const double side = std::clamp(std::sqrt(kHoldSheetPixels / static_cast<double>(views.size())),
                                   kHoldCellSide / 2, kHoldCellSide);
    // A whole zoom keeps pixels square and crisp. Only what is far too large is shrunk.
    const double fit = side / std::sqrt(size.x * size.y);
    const double most = 1.5 * kHoldCellSide / std::max(size.x, size.y);
    layout.zoom = most < 1 ? most : std::clamp(std::floor(std::min(fit + 0.5, most)), 1.0, 8.0);
    const glm::ivec2 drawn(glm::ceil(size * layout.zoom));
    layout.width = std::max(kHoldCellMinWidth, drawn.x + 2 * kHoldCellMargin);
    layout.height = drawn.y + kHoldLabelHeight + kHoldFooterHeight;
    return layout;
}

const char* broken_rule_label(SpriteRule rule) {
    switch (rule) {
        case SpriteRule::kGripOffHand:
            return "grip off hand";
        case SpriteRule::kHandUnderItem:
            return "hand under item";
        case SpriteRule::kTiltJump:
            return "tilt jump";
        case SpriteRule::kHandJump:
            return "hand jump";
        case SpriteRule::kItemTooSmall:
            return "too small";
        case SpriteRule::kEndOn:
            break;
    }
    return "end-on";
}

void write_hold_footer(Image& image, const HeldFrameView& view, const HoldResult& result) {
    std::string text;
    for (const SpriteFinding& finding : result.findings) {
        if (finding.frame == view.shown.frame) {
            text += fmt::format("{}{}", text.empty() ? "" : ", ", broken_rule_label(finding.rule));
        }
    }
    TextStyle style{.size = 9, .color = kHoldTextColor};
    if (!text.empty()) {
        style = {.size = 10, .color = kHoldFailColor};
        const Vec2 end(image.width - 1, image.height - 1);
        draw_stroke(image, {{1, 1}, {end.x, 1}, end, {1, end.y}, {1, 1}}, 3, kHoldFailColor);
    } else if (!holds_marble(view.hold)) {
        text = fmt::format(
            "tilt {}, over {}", std::lround(degrees(hold_step_of(view.hold, view.shown).tilt)),
            view.shown.under == 0 ? "all" : std::to_string(view.shown.layers - view.shown.under));
        if (const double draw = hold_step_of(view.hold, view.shown).draw; draw > 0) {
            text += fmt::format(", draw {:.2g}", draw);
        }
        if (view.hold.stage && std::cmp_equal(view.hold.stage->step, view.shown.step)) {
            text = text.substr(0, text.find(',')) + ", strikes";
        }
    }
    draw_text(image, fitted_text(text, style.size, image.width - 20), Vec2(12, image.height - 8),
              style);
}

SheetTile draw_hold_cell(const HeldFrameView& view, const HoldCellLayout& layout,
                         const HoldResult& result) {
    const ShownFrame& shown = view.shown;
    Image image =
        blank_image(layout.width, layout.height, shown.water ? kHoldWaterBackdrop : kHoldBackdrop);
    const double middle = layout.box.centre().x * (view.mirrored ? -1 : 1);
    const Vec2 stance = glm::round(Vec2(layout.width / 2.0 - middle * layout.zoom,
                                        kHoldLabelHeight - layout.box.min.y * layout.zoom));
    if (stance.y <= layout.height - kHoldFooterHeight + 1) {
        draw_stroke(image, {{0, stance.y + 0.5}, {layout.width, stance.y + 0.5}}, 1,
                    kHoldGroundColor);
    }
    draw_held_frame(image, view, stance, layout.zoom);
    write_hold_footer(image, view, result);
    draw_text(image,
              is_flat(view.baked.recipe.view)
                  ? fmt::format("frame {}{}", shown.frame, shown.back ? " back" : "")
                  : fmt::format("{} {}{}", shown.frame, shown.back ? "back" : "front",
                                view.mirrored ? " mirrored" : ""),
              {12, 20}, {.size = 11, .color = kHoldTextColor});
    return {std::move(image), ""};
}

/// A step that looks just like an earlier one adds nothing to a sheet.
bool repeats_earlier_view(const BakedHold& hold, const ShownFrame& shown, const ShownFrame& other) {
    if (shown.frame != other.frame || shown.back != other.back || shown.hand != other.hand) {
        return false;
    }
    if (holds_marble(hold)) {
        return true;
    }
    const HoldStep& one = hold_step_of(hold, shown);
    const HoldStep& two = hold_step_of(hold, other);
    return one.tilt == two.tilt && one.slide == two.slide && one.offset == two.offset &&
           one.draw == two.draw;
}

/// Step by step, each as front, back, and both mirrored, and then the same in water.
std::vector<HeldFrameView> hold_sheet_views(const BakedSprite& baked, const BakedHold& hold,
                                            const Mesh* item, std::span<const BowAtDraw> bows) {
    // In a flat view a mirror image shows nothing new, and nor does a back that is the front.
    const bool flat = is_flat(baked.recipe.view);
    const SpriteAnimation& animation = baked.sprite.animations[hold.animation];
    const bool has_back = !flat || animation.back != animation.front;
    const std::vector<ShownFrame> frames = shown_frames(baked, hold);
    std::vector<HeldFrameView> views;
    for (std::size_t step = 0; step < std::max(hold.front.size(), hold.back.size()); ++step) {
        const bool repeats = std::ranges::all_of(frames, [&](const ShownFrame& shown) {
            return shown.step != step || std::ranges::any_of(frames, [&](const ShownFrame& other) {
                       return other.step < step && repeats_earlier_view(hold, shown, other);
                   });
        });
        for (int group = 0; group < 4 && !repeats; ++group) {
            for (const ShownFrame& shown : frames) {
                const bool mirrored = group % 2 == 1;
                if (shown.step != step || shown.water != (group >= 2) ||
                    (shown.back && !has_back) || (flat && mirrored != baked.recipe.faces_right)) {
                    continue;
                }
                views.push_back({baked, hold, item, shown, mirrored});
                if (!bows.empty()) {
                    const BowAtDraw& drawn = bows[std::min(step, bows.size() - 1)];
                    views.back().item = &drawn.bow;
                    views.back().arrow = drawn.arrow.triangles.empty() ? nullptr : &drawn.arrow;
                }
            }
        }
    }
    return views;
}

}  // namespace

Image draw_contact_sheet(const BakedSprite& baked, const BakedHold& hold, const Mesh* item,
                         const HoldResult& result, std::span<const BowAtDraw> bows) {
    const std::vector<HeldFrameView> views = hold_sheet_views(baked, hold, item, bows);
    std::vector<SheetTile> cells;
    if (views.empty()) {
        cells.push_back({blank_image(400, 40, kHoldTextColor), "Its frames draw nothing"});
    } else {
        const HoldCellLayout layout = lay_out_hold_cells(views);
        cells.reserve(views.size());
        for (const HeldFrameView& view : views) {
            cells.push_back(draw_hold_cell(view, layout, result));
        }
    }
    const bool water =
        std::ranges::any_of(views, [](const HeldFrameView& view) { return view.shown.water; });
    const std::size_t columns = water || cells.size() > 16 ? 8 : 4;
    return contact_sheet(
        cells, std::min(columns, cells.size()),
        fmt::format("{} / {} / {}: {}", result.sprite, result.animation, result.item,
                    result.passed() ? "passes" : "fails on the frames edged in red"),
        fmt::format("The green dot is the grip. The item_scale is {:g}.{}", baked.recipe.item_scale,
                    water ? " Water frames are on blue." : ""));
}

}  // namespace haft::validate

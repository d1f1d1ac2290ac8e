#include "formats/tables/holds_json.h"

#include <algorithm>

#include "asset/recipe/first_sprite.h"
#include "asset/sprite/projection.h"

namespace haft::formats::json_output {
namespace {

constexpr int kPixelDigits = 3;

template <typename Element, typename Convert>
Json hold_list_json(const std::vector<Element>& elements, Convert convert) {
    Json list = Json::array();
    for (const Element& element : elements) {
        list.push_back(Json(convert(element)));
    }
    return list;
}

template <typename Convert>
Json facings_json(const BakedHold& hold, Convert convert) {
    return {{"front", hold_list_json(hold.front, convert)},
            {"back", hold_list_json(hold.back, convert)}};
}

Json sprite_point_json(const Vec2& point) {
    return Json::array({rounded(point.x, kPixelDigits), rounded(point.y, kPixelDigits)});
}

void add_hold_steps(const BakedHold& hold, Json& entry) {
    const auto each = [&](auto convert) { return hold_list_json(hold.steps, convert); };
    entry["tilt"] = each([](const HoldStep& step) { return rounded(step.tilt, kLengthDigits); });
    entry["slide"] = each([](const HoldStep& step) { return rounded(step.slide, kLengthDigits); });
    entry["offset"] = each([](const HoldStep& step) { return vector_json(step.offset); });
    if (hold.recipe.aims) {
        entry["aims"] = each([](const HoldStep& step) { return step.aimed; });
    }
    if (hold.shape.bow ||
        std::ranges::any_of(hold.steps, [](const HoldStep& step) { return step.draw > 0; })) {
        entry["draw"] = each([](const HoldStep& step) { return rounded(step.draw, kPixelDigits); });
        entry["arrow"] = facings_json(hold, [](const HeldFrame& held) { return held.arrow_over; });
    }
    entry["endOn"] = each([](const HoldStep& step) { return step.end_on; });
}

Json sprite_hold_json(const BakedHold& hold, const Sequence& front) {
    const SpriteHoldRecipe& recipe = hold.recipe;
    Json entry{{"item", recipe.item.value},
               {"front", recipe.front == Arm::kFirst ? "first" : "last"},
               {"back", recipe.back == Arm::kFirst ? "first" : "last"}};
    if (hold.steps.empty()) {
        entry["radius"] = rounded(recipe.radius.value_or(0), kLengthDigits);
    } else {
        add_hold_steps(hold, entry);
    }
    entry["frames"] = facings_json(hold, [](const HeldFrame& held) { return held.frame; });
    entry["ticks"] =
        hold_list_json(front.steps, [](const SequenceStep& step) { return step.ticks; });
    entry["hands"] =
        facings_json(hold, [](const HeldFrame& held) { return sprite_point_json(held.hand); });
    entry["fist"] = facings_json(hold, [](const HeldFrame& held) { return held.fist; });
    entry["over"] = facings_json(hold, [](const HeldFrame& held) { return held.over; });
    if (hold.shape.along_y) {
        entry["alongY"] = true;
    }
    if (recipe.across) {
        entry["across"] = true;
    }
    if (recipe.roll) {
        entry["roll"] = rounded(radians(*recipe.roll), kLengthDigits);
    }
    if (recipe.steady) {
        entry["steady"] = recipe.steady->value;
    }
    if (hold.thrown) {
        entry["thrown"] = {{"middle", rounded(hold.thrown->middle, kLengthDigits)},
                           {"length", rounded(hold.thrown->length, kLengthDigits)},
                           {"turns", rounded(hold.thrown->turns, kLengthDigits)}};
    }
    if (hold.stage) {
        entry["stage"] = {{"tick", hold.stage->tick},
                          {"step", hold.stage->step},
                          {"tip", vector_json(hold.stage->tip)},
                          {"target", vector_json(hold.stage->target)}};
    }
    entry["reach"] = {{"min", vector_json(hold.reach.min)}, {"max", vector_json(hold.reach.max)}};
    return entry;
}

Json pixels_from_world_json(const SpriteView& view, bool back) {
    Json columns = Json::array();
    for (int axis = 0; axis < 3; ++axis) {
        columns.push_back(vector_json(on_screen(Mat3(1)[axis], camera_step(back, false), view)));
    }
    return columns;
}

}  // namespace

Json sprite_holds_json(const BakedSprite& baked) {
    Json hands = Json::object();
    for (const auto& [tile, grip] : baked.hands) {
        Json hand = sprite_point_json(grip.pixel);
        hand.push_back(rounded(grip.forearm_degrees, kPixelDigits));
        hands[baked.sprite.tiles[tile].id] = std::move(hand);
    }
    Json rests = Json::object();
    for (const auto& [tile, rest] : baked.rests) {
        rests[baked.sprite.tiles[tile].id] = sprite_point_json(rest);
    }
    Json holds = Json::object();
    for (const BakedHold& hold : baked.holds) {
        holds[hold.recipe.animation.value] = sprite_hold_json(
            hold, baked.sprite.sequences[baked.sprite.animations[hold.animation].front]);
    }
    const SpriteView& view = baked.recipe.view;
    return {{"heldItemScale", baked.recipe.item_scale},
            {"view", view_word(view)},
            {"mirrored", baked.recipe.faces_right},
            {"toPixels",
             {{"front", pixels_from_world_json(view, false)},
              {"back", pixels_from_world_json(view, true)}}},
            {"hands", std::move(hands)},
            {"rests", std::move(rests)},
            {"holds", std::move(holds)}};
}

}  // namespace haft::formats::json_output

#include <gmock/gmock.h>

#include "formats/recipe/reader.h"
#include "tests/support/schema.h"

namespace haft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string recipe_with_sprite(const std::string& keys) {
    return R"({"items": {"spear": {"source": "a.obj"}}, "sprites": {"unit": {)" + keys + "}}}";
}

std::string sprite_keys_fault(const std::string& keys) {
    try {
        (void)formats::parse_recipe(recipe_with_sprite(keys), "haft.json");
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

std::string sprite_hold_fault(const std::string& keys) {
    return sprite_keys_fault(R"("data": "u.json", "holds": {"Poke": {)" + keys + "}}");
}

TEST(SpriteRecipe, ReadsASpriteAndFitsTheSchema) {
    const std::string text = recipe_with_sprite(R"(
        "sheet": "u.png", "grid": [8, 12], "stance": [4, 11], "faces": "right", "elevation": 45,
        "hand_colors": "#f5adde", "grips": {"17": [3, 4, 20]}, "rests": {"9": [5, 1]},
        "sleeves": [17], "rise": {"Kneel": 4}, "item_scale": 4.5,
        "platforms": {"x": 1, "halfX": 2, "half_z": 3, "top": 4},
        "animations": {"Poke": {"frames": {"from": 3, "to": 1}, "ticks": 2}, "Idle": [0]},
        "holds": {
          "Poke": {"item": "spear", "back": "last", "tilt": {"all": 5, "103": 72},
                   "offset": [1, 2, 3], "over": {"front": 1, "back": "all", "129": -3},
                   "thrown": true},
          "Idle": "spear",
          "Toss": {"item": "marble", "radius": 2, "both_hands": [90]}})");
    EXPECT_EQ(test::schema_faults("recipe", text), "");
    const SpriteRecipe sprite = formats::parse_recipe(text, "art/haft.json").sprites.at(0);
    EXPECT_EQ(sprite.sheet.value().value, "art/u.png");
    EXPECT_EQ(sprite.grid.value().value.cell_height, 12);
    EXPECT_TRUE(sprite.faces_right);
    EXPECT_DOUBLE_EQ(sprite.view.elevation, std::atan(1.0));
    EXPECT_THAT(sprite.hand_colors, ElementsAre(Rgb8{0xf5, 0xad, 0xde}));
    EXPECT_EQ(sprite.grips.at("17").value.forearm_degrees, 20);
    EXPECT_EQ(sprite.sleeves.at(0).value, "17");
    EXPECT_EQ(sprite.platforms.at(0).half_z, 3);
    const auto number = testing::VariantWith<int>;
    EXPECT_THAT(sprite.animations.at(0).frames, ElementsAre(number(3), number(2), number(1)));
    const SpriteHoldRecipe& poke = sprite.holds.at(0);
    EXPECT_EQ(poke.back, Arm::kLast);
    EXPECT_EQ(poke.tilt.at(103), 72);
    EXPECT_EQ(poke.tilt.at(104), 5);
    EXPECT_EQ(poke.offset.at(0), Vec3(1, 2, 3));
    EXPECT_EQ(poke.over_back, kEveryTileOver);
    EXPECT_EQ(poke.over.frames.at(129).value, -3);
    EXPECT_TRUE(poke.thrown.has_value());
    EXPECT_EQ(sprite.holds.at(1).item.value, "spear");
    EXPECT_EQ(sprite.holds.at(2).both_hands.at(0).value, 90);
}

TEST(SpriteRecipe, NeedsNoItemsOrBodies) {
    EXPECT_EQ(
        formats::parse_recipe(R"({"sprites": {"a": {"data": "a.json"}}})", "f").sprites.size(), 1);
}

TEST(SpriteRecipe, SaysWhatToChange) {
    EXPECT_THAT(sprite_hold_fault(R"("item": "speer")"), HasSubstr(R"(did you mean "spear")"));
    EXPECT_THAT(sprite_hold_fault(R"("item": "spear", "draw": {"3": 2})"),
                HasSubstr("Poke.draw.3: must be from 0"));
    EXPECT_THAT(sprite_keys_fault(R"("data": "a", "faces": "up")"),
                HasSubstr(R"(add "view": "top")"));
    EXPECT_THAT(sprite_keys_fault(R"("data": "a", "view": "side", "elevation": 5)"),
                HasSubstr("only an isometric"));
    EXPECT_THAT(sprite_hold_fault(R"("item": "spear", "radius": 1)"), HasSubstr("marble"));
    EXPECT_THAT(sprite_hold_fault(R"("item": "spear", "over": 1.5)"), HasSubstr("whole number"));
    EXPECT_THAT(sprite_keys_fault(R"("sheet": "a.png")"), HasSubstr(R"("grid")"));
    EXPECT_THAT(sprite_keys_fault(R"("sheet": "a.png", "grid": [0, 8])"), HasSubstr("from 1 to"));
    EXPECT_THAT(sprite_keys_fault(
                    R"("data": "a", "animations": {"a": {"frames": [1, 2, 3], "ticks": [1, 2]}})"),
                HasSubstr("each of 3 frames"));
}

}  // namespace
}  // namespace haft

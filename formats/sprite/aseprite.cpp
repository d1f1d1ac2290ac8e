#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "asset/recipe/recipe.h"
#include "core/names.h"
#include "formats/sprite/json_values.h"
#include "formats/sprite/layouts.h"

namespace haft::formats::sprite_json {
namespace {

constexpr int kMostTagRepeats = 65535;  // What Aseprite's own files can hold.

/// None for a tag that an export by tags left out.
std::vector<int> tagged_frames(const JsonValue& tag, const AtlasOrigin& origin,
                               Warnings& warnings) {
    const std::vector<int>& numbers = origin.numbers;
    const std::string& name = required_member(tag, "name").text;
    const JsonValue& last = required_member(tag, "to");
    const int from = read_frame_number(required_member(tag, "from"));
    const int to = read_whole(last, from - 1, kLastFrameNumber);
    if (to < from) {
        warnings.push_back(
            {tag.where, fmt::format("tag \"{}\" ends at frame {}, before it starts, and is left "
                                    "out; it is empty, so delete it or export empty frames too",
                                    name, to)});
        return {};
    }
    if (!origin.is_by_tags && (numbers.empty() || numbers.back() == std::ssize(numbers) - 1)) {
        require_index(to, numbers.size(), "frame", last.where);
    }
    // Tags may overlap, and then each has its own copies of the frames.
    const bool has_own = origin.is_by_tags && std::ranges::count(origin.tags, name) > 0;
    std::map<int, int> by_number;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        if (has_own ? origin.tags[at] == name : numbers[at] >= from && numbers[at] <= to) {
            by_number.emplace(numbers[at], static_cast<int>(at));
        }
    }
    std::vector<int> frames;
    frames.reserve(by_number.size());
    for (const auto& [number, frame] : by_number) {
        frames.push_back(frame);
    }
    if (std::ssize(frames) != to - from + 1) {
        if (origin.is_by_tags && !has_own) {
            return {};
        }
        warnings.push_back(
            {tag.where,
             fmt::format(
                 "only {} of frames {} to {} of tag \"{}\" were exported; export every frame",
                 frames.size(), from, to, name)});
    }
    return frames;
}

/// 0 where the tag loops. Aseprite writes the number as a string.
int tag_repeats(const JsonValue& tag) {
    const JsonValue* repeat = optional_member(tag, "repeat");
    if (repeat == nullptr || !repeat->is(JsonValue::Type::kString)) {
        return repeat == nullptr ? 0 : read_whole(*repeat, 0, kMostTagRepeats);
    }
    std::uint16_t count = 0;
    const char* const end = repeat->text.data() + repeat->text.size();
    if (const auto [last, error] = std::from_chars(repeat->text.data(), end, count);
        error != std::errc() || last != end) {
        repeat->fail_expecting(fmt::format("a whole number from 0 to {}", kMostTagRepeats));
    }
    return count;
}

/// Each repeat of a ping-pong is one pass, out or back, and a pass does not show its first frame
/// again. One that loops goes out and back, and leaves its last frame to the next round.
std::vector<int> played_frames(std::vector<int> frames, const JsonValue& tag, int repeats) {
    const JsonValue* direction = optional_member(tag, "direction");
    const std::string name = direction == nullptr ? "forward" : direction->as_string();
    if (direction != nullptr && name != "forward" && name != "reverse" && name != "pingpong" &&
        name != "pingpong_reverse") {
        direction->fail_expecting(R"("forward", "reverse", "pingpong" or "pingpong_reverse")");
    }
    if (std::ssize(frames) * repeats > kLastFrameNumber) {
        tag.fail(fmt::format("this tag plays over {} frames; lower its repeat, or let it loop",
                             kLastFrameNumber));
    }
    if (name.ends_with("reverse")) {
        std::ranges::reverse(frames);
    }
    const bool bounces = name.starts_with("pingpong") && frames.size() > 1;
    std::vector<int> played = frames;
    for (int pass = 1; pass < (bounces && repeats == 0 ? 2 : repeats); ++pass) {
        if (bounces) {
            std::ranges::reverse(frames);
        }
        played.insert(played.end(), frames.begin() + (bounces ? 1 : 0), frames.end());
    }
    if (bounces && repeats == 0) {
        played.pop_back();
    }
    return played;
}

/// The slice that the recipe names, or else one called "hand" where the sprite needs hands.
const JsonValue* find_hand_slice(std::span<const JsonValue> slices, const AtlasOrigin& origin,
                                 const SpriteRecipe& recipe) {
    std::vector<std::string> names;
    std::vector<const JsonValue*> found;
    for (const JsonValue& slice : slices) {
        const std::string& name = names.emplace_back(required_member(slice, "name").as_string());
        if (recipe.hand_slice ? name == recipe.hand_slice->value
                              : glob_matches("[Hh][Aa][Nn][Dd]", name)) {
            found.push_back(&slice);
        }
    }
    if (found.empty() && recipe.hand_slice) {
        const Name& wanted = *recipe.hand_slice;
        throw InputError(wanted.where,
                         fmt::format("there is no slice \"{}\"{}", wanted.value,
                                     names.empty() ? "; export with Slices ticked, or --list-slices"
                                                   : suggest(wanted.value, names)));
    }
    if (found.size() > 1 || (!found.empty() && origin.many_files)) {
        if (!recipe.hand_slice && recipe.holds.empty()) {
            return nullptr;
        }
        found.back()->fail(
            fmt::format("slice \"{}\" is ambiguous: {}, and nothing says which frames it belongs "
                        "to; export each file to a sheet of its own, with one slice of this name",
                        required_member(*found.back(), "name").text,
                        found.size() > 1 ? "several have this name"
                                         : "the sheet is packed from several files"));
    }
    return found.empty() ? nullptr : found.front();
}

/// Bounds are on the untrimmed canvas, and a pivot counts from their corner.
void mark_hand(const JsonValue& key, Tile& tile) {
    const JsonValue& bounds = required_member(key, "bounds");
    const auto side = [&](const char* name, int least) {
        return read_whole(required_member(bounds, name), least, kLongestTileSide);
    };
    const glm::ivec4 box{side("x", -kLongestTileSide), side("y", -kLongestTileSide), side("w", 0),
                         side("h", 0)};
    if (box.z == 0 || box.w == 0) {
        return;  // Aseprite's way to hide a slice from this frame on.
    }
    Vec2 within = Vec2(box.z - 1, box.w - 1) / 2.0;
    if (const JsonValue* pivot = optional_member(key, "pivot")) {
        within = {read_pixels(required_member(*pivot, "x")),
                  read_pixels(required_member(*pivot, "y"))};
    }
    tile.marked_hand = Vec2(box.x, box.y) + within;
    const glm::ivec2 size(tile.width, tile.height);
    const glm::ivec2 low = glm::clamp(glm::ivec2(box.x, box.y), glm::ivec2(0), size);
    const glm::ivec2 high = glm::clamp(glm::ivec2(box.x + box.z, box.y + box.w), low, size);
    tile.marked_box = glm::ivec4(low, high - low);
}

bool is_marked_outside(const Tile& tile) {
    const Vec2 hand = tile.marked_hand.value_or(Vec2(0));
    return hand.x < 0 || hand.y < 0 || hand.x >= tile.width || hand.y >= tile.height;
}

}  // namespace

void read_tags(const JsonValue& meta, const AtlasOrigin& origin, TimedSprite& timed,
               Warnings& warnings) {
    const std::span<const JsonValue> tags = optional_list(meta, "frameTags");
    if (origin.many_files && !origin.is_by_tags && !tags.empty()) {
        warnings.push_back({tags.front().where,
                            "the sheet is packed from several files, and its tags may count frames "
                            "from the start of their own; export each file to a sheet of its own"});
    }
    for (const JsonValue& tag : tags) {
        const int repeats = tag_repeats(tag);
        AnimationRecipe animation{.name = required_member(tag, "name").as_name(),
                                  .loop = repeats == 0};
        const std::vector<int> played =
            played_frames(tagged_frames(tag, origin, warnings), tag, repeats);
        animation.frames.assign(played.begin(), played.end());
        if (index_named(timed.sprite.animations, animation.name.value) != kNone) {
            warnings.push_back(
                {tag.where,
                 fmt::format("two tags are called \"{}\", and only the first is read; rename one",
                             animation.name.value)});
        } else if (!animation.frames.empty()) {
            add_animation(animation, timed);
        }
    }
}

void mark_hands(std::span<const JsonValue> slices, const AtlasOrigin& origin,
                const SpriteRecipe& recipe, std::vector<Tile>& tiles, Warnings& warnings) {
    const JsonValue* slice = find_hand_slice(slices, origin, recipe);
    if (slice == nullptr) {
        return;
    }
    const std::string& name = required_member(*slice, "name").text;
    std::map<int, const JsonValue*> keys;
    for (const JsonValue& key : optional_list(*slice, "keys")) {
        const int frame = read_frame_number(required_member(key, "frame"));
        keys[frame] = &key;
        if (!origin.is_by_tags && !std::ranges::binary_search(origin.numbers, frame)) {
            warnings.push_back(
                {key.where,
                 fmt::format("slice \"{}\" has a key for frame {}, which was not exported, so its "
                             "other keys may be on the wrong frames; export every frame",
                             name, frame)});
        }
    }
    for (std::size_t at = 0; at < tiles.size(); ++at) {
        // A key lasts until the next one.
        if (const auto next = keys.upper_bound(origin.numbers[at]); next != keys.begin()) {
            mark_hand(*std::prev(next)->second, tiles[at]);
        }
    }
    if (const auto outside = std::ranges::find_if(tiles, is_marked_outside);
        outside != tiles.end()) {
        warnings.push_back(
            {slice->where,
             fmt::format(
                 R"(slice "{}" puts the hand outside frame "{}"; a pivot counts from the slice's own corner)",
                 name, outside->id)});
    }
}

}  // namespace haft::formats::sprite_json

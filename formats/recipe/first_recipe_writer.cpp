#include "formats/recipe/first_recipe_writer.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "asset/pairing/fit.h"
#include "formats/recipe/first_sprite_writer.h"

namespace haft::formats {
namespace {

using RecipeLines = std::vector<std::string>;

constexpr const char* kFirstRecipeHead =
    R"(// Written by haft init --from. Each comment that starts with "guess" marks a value to look over:
// haft check --pictures draws every grip. Lengths are metres, and paths start from this folder.
{
  "version": 1,
  // haft check needs no licence. For bake and build, fill this in, here or on each item:
  // "license": { "spdx": "CC-BY-4.0", "author": "who made it", "source": "where it is from" },

  // An item's frame has the hand at its origin, +x along the item and +y toward the knuckles.
  // Only what lies in its grip may be inside the hand.
)";

std::string recipe_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// To a hundredth of a millimetre, and with values near 0 written as 0.
std::string recipe_number(double value) {
    return fmt::format("{}", std::abs(value) < 5e-5 ? 0.0 : std::round(value * 1e5) / 1e5);
}

std::string recipe_point(const Vec3& point) {
    return fmt::format("[{}, {}, {}]", recipe_number(point.x), recipe_number(point.y),
                       recipe_number(point.z));
}

std::string recipe_axis(const Vec3& axis) {
    for (int at = 0; at < 3; ++at) {
        if (std::abs(axis[at]) > 1 - 1e-10) {
            return fmt::format("\"{}{}\"", axis[at] > 0 ? '+' : '-', "xyz"[at]);
        }
    }
    return recipe_point(axis);
}

std::string recipe_frame(const Frame& frame) {
    return fmt::format(R"("frame": {{ "x": {}, "y": {}, "origin": {} }})", recipe_axis(frame.x),
                       recipe_axis(frame.y), recipe_point(frame.origin));
}

std::string recipe_strings(RecipeLines names) {
    std::ranges::transform(names, names.begin(), recipe_string);
    return fmt::format("[{}]", fmt::join(names, ", "));
}

std::string with_guess(const std::string& guess, const std::string& entry) {
    return guess.empty() ? entry : "// guess: " + guess + "\n" + entry;
}

std::string indented_entries(const RecipeLines& entries) {
    std::string text = "  ";
    for (const char letter : fmt::format("{}", fmt::join(entries, ",\n"))) {
        text += letter;
        text += letter == '\n' ? "  " : "";
    }
    return text;
}

std::string recipe_block(const std::string& key, const RecipeLines& entries,
                         const std::string& brackets = "{}") {
    const std::string inside = entries.empty() ? "" : "\n" + indented_entries(entries) + "\n";
    return recipe_string(key) + ": " + brackets[0] + inside + brackets[1];
}

/// Trailing commas are allowed, so taking the slashes away leaves a valid recipe.
std::string offered_entries(const std::string& heading, const RecipeLines& entries) {
    std::string text = "// " + heading;
    for (const std::string& entry : entries) {
        text += "\n// " + entry + ",";
    }
    return text;
}

std::string cylinder_text(const Cylinder& cylinder) {
    return fmt::format(R"("from": {}, "to": {}, "radius": {})", recipe_point(cylinder.from),
                       recipe_point(cylinder.to), recipe_number(cylinder.radius));
}

std::string first_grip_text(const FirstItem& item) {
    if (!item.grip) {
        return R"("grip": [])";
    }
    const std::string own = "{ " + cylinder_text(*item.grip) + " }";
    if (!item.second_grip) {
        return with_guess(item.grip_guess, "\"grip\": " + own);
    }
    const FirstSecondGrip& second = *item.second_grip;
    return recipe_block(
        "grip",
        {with_guess(item.grip_guess, own),
         with_guess(
             "these clips keep the other hand on it",
             fmt::format("{{ {}, \"hand\": {},\n  \"clips\": {} }}", cylinder_text(second.cylinder),
                         recipe_string(second.hand), recipe_strings(second.clips)))},
        "[]");
}

std::string first_part_text(const FirstPart& part) {
    RecipeLines ends;
    for (const auto& [key, value] : {std::pair("min", part.min), {"max", part.max}}) {
        if (std::isfinite(value)) {
            ends.push_back(fmt::format("\"{}\": {}", key, recipe_number(value)));
        }
    }
    return recipe_string(part.name) + ": " +
           (ends.empty()
                ? "{}"
                : fmt::format(R"({{ "{}": {{ {} }} }})", "xyz"[part.axis], fmt::join(ends, ", ")));
}

std::string first_item_text(const FirstItem& item, bool mythril) {
    RecipeLines entries{"\"source\": " + recipe_string(item.source)};
    if (item.unit) {
        entries.push_back(fmt::format("\"unit\": {:.6g}", *item.unit));
    }
    if (item.node.empty()) {
        entries.push_back(with_guess(item.frame_guess, recipe_frame(item.frame)));
    } else {
        entries.push_back("\"node\": " + recipe_string(item.node));
        entries.push_back("// Where it hangs in its file.\n" + recipe_frame(item.frame));
    }
    if (item.worn_on.empty()) {
        entries.push_back(first_grip_text(item));
    }
    if (item.muzzle) {
        entries.push_back(
            fmt::format(R"("points": {{ "muzzle": {} }})", recipe_point(*item.muzzle)));
    }
    if (item.size != 1) {
        entries.push_back(with_guess(item.size_guess, fmt::format("\"size\": {:.4g}", item.size)));
    }
    if (item.make_room) {
        entries.push_back(with_guess("its hilt is too short for the fist", R"("make_room": true)"));
    }
    if (!item.parts.empty()) {
        RecipeLines parts(item.parts.size());
        std::ranges::transform(item.parts, parts.begin(), first_part_text);
        entries.push_back(recipe_block("parts", parts));
    }
    if (item.source_colors && !mythril) {
        entries.emplace_back(R"("paint": "source")");
    } else if (!mythril) {
        entries.front().insert(0,
                               "// A texture could not be read. Once it can, \"paint\": \"source\" "
                               "keeps its colours.\n");
    }
    return item.worn_on.empty()
               ? recipe_block(item.name, entries)
               : recipe_block(item.name,
                              {recipe_block("pieces", {recipe_block(item.worn_on, entries)})});
}

std::string first_outfit_text(const FirstOutfit& outfit, bool mythril) {
    RecipeLines pieces;
    for (const FirstItem& piece : outfit.pieces) {
        pieces.push_back(fmt::format(
            R"({}: {{ "source": {}{} }})", recipe_string(piece.name), recipe_string(piece.source),
            piece.source_colors && !mythril ? R"(, "paint": "source")" : ""));
    }
    return recipe_block(outfit.name,
                        {R"("skinned": true)",
                         with_guess("reshaped for each body; remove this if they were made for it",
                                    R"("refit": true)"),
                         fmt::format("// For each piece. None is simplified until this is lower.\n"
                                     R"("max_triangles": {})",
                                     outfit.most_triangles),
                         with_guess("these are worn together", recipe_block("pieces", pieces))});
}

std::string first_socket_text(const FirstSocket& socket) {
    const RecipeLines entries{
        with_guess(socket.bone_guess, "\"bone\": " + recipe_string(socket.bone)),
        socket.hand.empty() ? "\"mount\": true" : "\"hand\": " + recipe_string(socket.hand),
        with_guess(socket.frame_guess, recipe_frame(socket.frame))};
    return socket.offered
               ? fmt::format("{}: {{ {} }}", recipe_string(socket.name), fmt::join(entries, ", "))
               : recipe_block(socket.name, entries);
}

std::string first_body_text(const FirstBody& body) {
    RecipeLines entries{"\"source\": " + recipe_string(body.source)};
    if (body.unit) {
        entries.push_back(with_guess(body.unit_guess, fmt::format("\"unit\": {:.6g}", *body.unit)));
    }
    if (!body.animations.empty()) {
        entries.push_back(with_guess("these files have clips for the same bones",
                                     "\"animations\": " + recipe_strings(body.animations)));
    }
    if (!body.hats.empty()) {
        RecipeLines ignored = body.props;
        ignored.insert(ignored.end(), body.hats.begin(), body.hats.end());
        entries.push_back(with_guess("to wear a helmet, it takes off " + recipe_strings(body.hats),
                                     "\"ignore\": " + recipe_strings(ignored)));
    } else if (!body.props.empty()) {
        entries.push_back(with_guess("these are props, not body; each is an item above",
                                     "\"ignore\": " + recipe_strings(body.props)));
    }
    RecipeLines sockets;
    RecipeLines offered;
    for (const FirstSocket& socket : body.sockets) {
        (socket.offered ? offered : sockets).push_back(first_socket_text(socket));
    }
    if (!offered.empty()) {
        sockets.push_back(offered_entries("Places to carry things, ready to use:", offered));
    }
    entries.push_back(recipe_block("sockets", sockets));
    if (const auto& limits = body.limits) {
        entries.push_back(fmt::format(
            "// How far an item may be out of the fist, off the body, and under the ground.\n"
            R"("check": {{ "slack_mm": {}, "gap_mm": {}{} }})",
            limits->slack_mm, limits->gap_mm,
            limits->ground_mm > 0 ? fmt::format(R"(, "ground_mm": {})", limits->ground_mm) : ""));
    }
    return recipe_block(body.name, entries);
}

/// Empty where the item suits the body as it is.
std::string first_fit_text(const FirstPairing& pairing) {
    RecipeLines values;
    if (pairing.multiplier != 1) {
        values.push_back(
            fmt::format(R"("multiplier": {:.{}g})", pairing.multiplier, pairing.worn ? 4 : 3));
    }
    if (!pairing.worn &&
        (pairing.multiplier < Fit{}.smallest || pairing.multiplier > Fit{}.largest)) {
        values.push_back(fmt::format(R"("{}": {:.3g})",
                                     pairing.multiplier < 1 ? "smallest" : "largest",
                                     pairing.multiplier));
    }
    if (pairing.turn != Vec3(0)) {
        values.push_back("\"turn\": " + recipe_point(pairing.turn));
    }
    if (pairing.nudge != Vec3(0)) {
        values.push_back("\"nudge\": " + recipe_point(pairing.nudge));
    }
    return values.empty() ? "" : fmt::format("{{ {} }}", fmt::join(values, ", "));
}

std::string first_used_text(const FirstPairing& pairing) {
    std::string text = "\"body\": " + recipe_string(pairing.body);
    text += pairing.worn ? ", \"wear\": " + recipe_string(pairing.item)
                         : fmt::format(R"(, "hold": {{ {}: {} }})", recipe_string(pairing.socket),
                                       recipe_string(pairing.item));
    if (pairing.offered) {
        text += fmt::format(
            R"(, "name": {})",
            recipe_string(fmt::format("{}/{}@{}", pairing.body, pairing.item, pairing.socket)));
        if (const std::string fit = first_fit_text(pairing); !fit.empty()) {
            text += ", \"fit\": " + fit;
        }
    }
    RecipeLines touches;
    for (const std::string& bone : pairing.touched_bones) {
        touches.push_back(fmt::format(R"({{ "bone": {}, "max_mm": {} }})", recipe_string(bone),
                                      pairing.touch_mm));
    }
    if (!touches.empty()) {
        text +=
            fmt::format(",\n  // guess: {}\n  \"touches\": [{}]",
                        pairing.worn ? "it has no hollow, so the head is inside it"
                                     : "a thumb that hangs from the forearm closes on the grip too",
                        fmt::join(touches, ", "));
    }
    return "{ " + text + " }";
}

std::string first_sprite_text(const FirstSprite& sprite) {
    RecipeLines entries;
    for (const FirstSpriteKey& key : first_sprite_keys(sprite)) {
        entries.push_back(with_guess(key.guess, key.text));
    }
    return recipe_block(sprite.recipe.name, entries);
}

}  // namespace

std::string first_recipe_text(const FirstRecipe& recipe) {
    RecipeLines items;
    RecipeLines gear;
    for (const FirstItem& item : recipe.items) {
        (item.worn_on.empty() ? items : gear).push_back(first_item_text(item, recipe.mythril));
    }
    if (!recipe.outfit.pieces.empty()) {
        gear.push_back(first_outfit_text(recipe.outfit, recipe.mythril));
    }
    RecipeLines bodies(recipe.bodies.size());
    std::ranges::transform(recipe.bodies, bodies.begin(), first_body_text);
    RecipeLines fits;
    RecipeLines used;
    RecipeLines offered;
    for (const FirstPairing& pairing : recipe.pairings) {
        (pairing.offered ? offered : used).push_back(first_used_text(pairing));
        if (const std::string fit = first_fit_text(pairing); !fit.empty() && !pairing.offered) {
            const std::string key =
                pairing.body + "/" + pairing.item + (pairing.worn ? "/" + pairing.socket : "");
            fits.push_back(with_guess(pairing.fit_guess, recipe_string(key) + ": " + fit));
        }
    }
    if (!offered.empty()) {
        used.push_back(offered_entries("The same, carried. Each needs its socket above:", offered));
    }
    RecipeLines sections{recipe_block("items", items)};
    if (!gear.empty()) {
        sections.push_back(recipe_block("gear", gear));
    }
    if (recipe.mythril) {
        sections.insert(sections.begin(),
                        "// An item with no \"paint\" is mythril. This gives each its veins, and a "
                        "shield or a book its faces.\n"
                        R"("defaults": { "finish": { "veins": true, "faces": true } })");
    }
    const std::size_t without_bodies = sections.size();
    sections.push_back(recipe_block("bodies", bodies));
    if (!fits.empty()) {
        sections.push_back(recipe_block("fits", {recipe_block("pairings", fits)}));
    }
    sections.push_back(
        "// Each is checked in every clip. To leave out those that it is never held in, add\n"
        "// \"skip\": [\"Death*\"], or name the others in \"clips\".\n" +
        recipe_block("used", used, "[]"));
    if (!recipe.sprites.empty()) {
        RecipeLines sprites(recipe.sprites.size());
        std::ranges::transform(recipe.sprites, sprites.begin(), first_sprite_text);
        sections.resize(recipe.bodies.empty() ? without_bodies : sections.size());
        sections.push_back(recipe_block("sprites", sprites));
    }
    if (!recipe.allowed_folders.empty()) {
        sections.push_back("\"allow_folders\": " + recipe_strings(recipe.allowed_folders));
    }
    return kFirstRecipeHead + indented_entries(sections) + "\n}\n";
}

}  // namespace haft::formats

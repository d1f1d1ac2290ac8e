#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "asset/recipe/generate_recipe.h"
#include "core/names.h"
#include "formats/recipe/sections.h"

namespace haft::formats::recipe_json {
namespace {

template <typename Entry>
const Entry& entry_named(const std::vector<Entry>& entries, const Name& name,
                         const std::string& lack) {
    const int index = index_named(entries, name.value);
    if (index == kNone) {
        throw InputError(name.where, fmt::format("{} \"{}\"{}", lack, name.value,
                                                 suggest(name.value, names_in(entries))));
    }
    return entries[index];
}

const BodyRecipe& require_body(const Recipe& recipe, const Name& name) {
    return entry_named(recipe.bodies, name, "there is no body");
}

void require_item(const Recipe& recipe, const Name& name) {
    if (index_named(recipe.items, name.value) == kNone &&
        index_named(recipe.gear, name.value) != kNone) {
        throw InputError(
            name.where,
            "\"" + name.value + R"(" is a set of gear, which is worn; put it under "wear")");
    }
    entry_named(recipe.items, name, "there is no item");
    if (is_piece_of_gear(recipe, name.value)) {
        throw InputError(
            name.where,
            "\"" + name.value + R"(" is a piece of gear, which is worn; put its set under "wear")");
    }
}

void require_socket(const BodyRecipe& body, const Name& name) {
    entry_named(body.sockets, name, body.name + " has no socket");
}

void require_pairing_key(const Recipe& recipe, const Name& key) {
    const std::string& text = key.value;
    const auto slashes = std::ranges::count(text, '/');
    if (slashes != 1 && slashes != 2) {
        throw InputError(
            key.where,
            R"(write this key as "body/item" or "body/socket/item", or for gear as "body/set/socket")");
    }
    const std::size_t first = text.find('/');
    const std::size_t last = text.rfind('/');
    const BodyRecipe& body = require_body(recipe, {text.substr(0, first), key.where});
    if (const std::string rest = text.substr(first + 1);
        index_named(recipe.gear, rest) != kNone && index_named(recipe.items, rest) == kNone) {
        throw InputError(
            key.where,
            fmt::format(R"({} is a set of gear, and each piece has its own fit; write "{}/{}")",
                        rest, text, recipe.gear[index_named(recipe.gear, rest)].pieces[0].name));
    }
    if (slashes == 2) {
        require_socket(body, {text.substr(first + 1, last - first - 1), key.where});
    }
    require_item(recipe, {text.substr(last + 1), key.where});
}

// "SET/SOCKET", where a key of fits.pairings is a piece's. One that also reads as
// "body/socket/item" is a held item's.
std::optional<Name> piece_in_key(const Recipe& recipe, const Name& key) {
    const std::string& text = key.value;
    if (std::ranges::count(text, '/') != 2) {
        return std::nullopt;
    }
    const std::size_t first = text.find('/');
    const std::size_t last = text.rfind('/');
    const BodyRecipe& body = require_body(recipe, {text.substr(0, first), key.where});
    const std::string middle = text.substr(first + 1, last - first - 1);
    if (index_named(recipe.gear, middle) == kNone ||
        (index_named(body.sockets, middle) != kNone &&
         index_named(recipe.items, text.substr(last + 1)) != kNone)) {
        return std::nullopt;
    }
    return Name{text.substr(first + 1), key.where};
}

FitOrigin read_fit_origin(const JsonValue& value) {
    const JsonFields fields(value, {"multiplier", "nudge", "turn"});
    FitOrigin origin;
    fields.read("multiplier", origin.multiplier, &JsonValue::as_positive);
    fields.read("nudge", origin.nudge, &JsonValue::as_vec3);
    fields.read("turn", origin.turn, &JsonValue::as_vec3);
    return origin;
}

FitOverrides read_fit(const JsonValue& value) {
    const JsonFields fields(value, {"multiplier", "smallest", "largest", "nudge", "turn",
                                    "max_shift", "max_turn", "max_resize", "was"});
    FitOverrides fit{.where = value.where};
    fields.read("multiplier", fit.multiplier, &JsonValue::as_positive);
    fields.read("smallest", fit.smallest, &JsonValue::as_positive);
    fields.read("largest", fit.largest, &JsonValue::as_positive);
    fields.read("nudge", fit.nudge, &JsonValue::as_vec3);
    fields.read("turn", fit.turn, &JsonValue::as_vec3);
    fields.read("max_shift", fit.max_shift, &JsonValue::as_not_negative);
    fields.read("max_turn", fit.max_turn, &JsonValue::as_not_negative);
    fields.read("max_resize", fit.max_resize, &JsonValue::as_not_negative);
    fields.read("was", fit.was, read_fit_origin);
    return fit;
}

FitOverrides read_piece_fit(const JsonValue& value, const Recipe& recipe, const Name& piece) {
    if (entry_named(recipe.items, piece, "there is no piece of gear").skinned) {
        value.fail(
            piece.value +
            R"( is skinned, so it has no fit; remove this, since "refit": true is what reshapes it)");
    }
    const JsonFields fields(value, {"multiplier", "nudge", "turn", "was", "keep"});
    JsonValue placing = value;
    std::erase_if(placing.children, [](const JsonValue& member) { return member.key == "keep"; });
    FitOverrides fit = read_fit(placing);
    fields.read("keep", fit.keep, &JsonValue::as_bool);
    return fit;
}

std::vector<std::string> items_held(const UsedRecipe& used) {
    std::vector<std::string> items;
    for (const auto& [socket, choices] : used.hold) {
        std::ranges::transform(choices, std::back_inserter(items), &Name::value);
    }
    return items;
}

// "socket", "socket/item" and "body/socket/item", for each item that the entry can have there.
std::vector<std::string> own_fit_choices(const UsedRecipe& used) {
    std::vector<std::string> keys;
    const auto add = [&](const std::string& socket, const std::string& item) {
        keys.push_back(socket);
        keys.push_back(fmt::format("{}/{}", socket, item));
        for (const Name& body : used.bodies) {
            keys.push_back(fmt::format("{}/{}/{}", body.value, socket, item));
        }
    };
    for (const auto& [socket, choices] : used.hold) {
        for (const Name& item : choices) {
            add(socket, item.value);
            for (const MoveRecipe& move : used.moves) {
                add(move.from.value, item.value);
                add(move.to.value, item.value);
            }
        }
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    return keys;
}

// A fit for all that the entry holds. An object within it is one for less.
void read_own_fits(const JsonValue& value, UsedRecipe& used) {
    if (used.hold.empty()) {
        value.fail(
            R"(this entry holds nothing; a piece of gear has its fit under fits.pairings, as "body/set/socket")");
    }
    const std::vector<std::string> choices = own_fit_choices(used);
    const auto is_nested = [](const JsonValue& member) {
        return member.is(JsonValue::Type::kObject) && member.key != "was";
    };
    for (const JsonValue& member : value.as_members()) {
        if (is_nested(member)) {
            if (std::ranges::count(choices, member.key) == 0) {
                member.fail(fmt::format(R"(this entry holds nothing on "{}"{})", member.key,
                                        suggest(member.key, choices)));
            }
            used.fits[member.key] = read_fit(member);
        }
    }
    JsonValue own = value;
    std::erase_if(own.children, is_nested);
    if (!own.children.empty() || used.fits.empty()) {
        used.fits[""] = read_fit(own);
    }
}

Located<double> read_clip_time(const JsonValue& value) {
    return {value.as_number(), value.where};
}

void read_used_clips(const JsonValue& value, UsedRecipe& used) {
    used.clips = Located<Globs>{{}, value.where};
    for (const JsonValue& entry : value.as_one_or_more()) {
        ClipRange& range = used.ranges.emplace_back();
        if (!entry.is(JsonValue::Type::kObject)) {
            used.clips->value.push_back(entry.as_name());
            continue;
        }
        const JsonFields fields(entry, {"name", "from", "to"});
        used.clips->value.push_back(fields.required("name").as_name());
        fields.read("from", range.from, read_clip_time);
        fields.read("to", range.to, read_clip_time);
        if (range.from && range.to && range.to->value <= range.from->value) {
            throw InputError(
                range.to->where,
                fmt::format(R"(the range is empty; make "to" later than "from", {:g} s)",
                            range.from->value));
        }
    }
}

MoveRecipe read_move(const JsonValue& value, const UsedRecipe& used, const Recipe& recipe) {
    const JsonFields fields(value, {"clip", "from", "to", "time", "item"});
    MoveRecipe move{value.where, fields.required("clip").as_name(),
                    fields.required("from").as_name(), fields.required("to").as_name()};
    for (const Name& body : used.bodies) {
        require_socket(require_body(recipe, body), move.from);
        require_socket(require_body(recipe, body), move.to);
    }
    if (move.from.value == move.to.value) {
        throw InputError(move.to.where, R"(this is the same as "from"; name another socket)");
    }
    fields.read("time", move.time, read_clip_time);
    fields.read("item", move.item, &JsonValue::as_name);
    if (const auto held = items_held(used);
        move.item && std::ranges::count(held, move.item->value) == 0) {
        throw InputError(move.item->where,
                         fmt::format(R"(this entry holds no "{}"{})", move.item->value,
                                     suggest(move.item->value, held)));
    }
    return move;
}

}  // namespace

std::vector<Name> read_choices(const JsonValue& value) {
    std::vector<Name> names = read_names(value);
    if (names.empty()) {
        value.fail("an empty list makes no pairing; name at least one");
    }
    for (auto name = names.begin(); name != names.end(); ++name) {
        if (std::ranges::find(names.begin(), name, name->value, &Name::value) != name) {
            throw InputError(name->where, "\"" + name->value + "\" is listed twice; keep one");
        }
    }
    return names;
}

FitLevels read_fits(const JsonValue& value, const Recipe& recipe) {
    const JsonFields fields(value, {"defaults", "bodies", "items", "pairings"});
    const auto read_level = [&](const char* level, auto require, auto piece_in) {
        std::map<std::string, FitOverrides> fits;
        if (const JsonValue* entries = fields.find(level)) {
            for (const JsonValue& entry : entries->as_members()) {
                const Name key{entry.key, entry.where};
                if (const std::optional<Name> piece = piece_in(key)) {
                    fits[entry.key] = read_piece_fit(entry, recipe, *piece);
                } else {
                    require(recipe, key);
                    fits[entry.key] = read_fit(entry);
                }
            }
        }
        return fits;
    };
    FitLevels levels;
    fields.read("defaults", levels.defaults, read_fit);
    levels.bodies =
        read_level("bodies", require_body, [](const Name&) { return std::optional<Name>(); });
    levels.items = read_level("items", require_item, [](const Name& key) {
        return key.value.find('/') != std::string::npos ? std::optional(key) : std::nullopt;
    });
    levels.pairings = read_level("pairings", require_pairing_key,
                                 [&](const Name& key) { return piece_in_key(recipe, key); });
    return levels;
}

UsedRecipe read_used(const JsonValue& value, const Recipe& recipe) {
    const JsonFields fields(value, {"body", "hold", "wear", "states", "name", "clips", "skip",
                                    "moves", "fit", "touches", "check"});
    UsedRecipe used{.where = value.where, .bodies = read_choices(fields.required("body"))};
    for (const Name& body : used.bodies) {
        require_body(recipe, body);
    }
    used.wear = read_wear(fields, used.bodies, recipe);
    const JsonValue* hold = used.wear.empty() ? &fields.required("hold") : fields.find("hold");
    const auto held = hold != nullptr ? hold->as_members() : std::span<const JsonValue>();
    if (hold != nullptr && held.empty() && used.wear.empty()) {
        hold->fail(R"(nothing is held; name a socket and an item, like {"hand_r": "sword"})");
    }
    for (const JsonValue& socket : held) {
        for (const Name& body : used.bodies) {
            require_socket(require_body(recipe, body), {socket.key, socket.where});
        }
        used.hold[socket.key] = read_choices(socket);
        for (const Name& item : used.hold[socket.key]) {
            require_item(recipe, item);
        }
    }
    fields.read("name", used.name, &JsonValue::as_name);
    if (const JsonValue* clips = fields.find("clips")) {
        read_used_clips(*clips, used);
    }
    if (const JsonValue* moves = fields.find("moves")) {
        used.moves =
            read_each(*moves, [&](const JsonValue& one) { return read_move(one, used, recipe); });
    }
    if (const JsonValue* fit = fields.find("fit")) {
        read_own_fits(*fit, used);
    }
    fields.read("skip", used.skip, read_names);
    fields.read("touches", used.touches, read_touches);
    fields.read("check", used.check, read_check);
    return used;
}

void add_entries_for_swings(Recipe& recipe) {
    for (const ItemRecipe& item : recipe.items) {
        if (!item.generate || !item.generate->bag) {
            continue;
        }
        for (const SwingRecipe& swing : item.generate->bag->swings) {
            if (!swing.body) {
                continue;
            }
            const Name& body = swing.body->body;
            const Name& socket = swing.body->socket;
            require_socket(require_body(recipe, body), socket);
            const auto holds_it = [&](const UsedRecipe& entry) {
                const auto held = entry.hold.find(socket.value);
                return held != entry.hold.end() &&
                       std::ranges::count(held->second, item.name, &Name::value) > 0 &&
                       std::ranges::count(entry.bodies, body.value, &Name::value) > 0;
            };
            if (std::ranges::none_of(recipe.used, holds_it)) {
                recipe.used.push_back(
                    {.where = swing.where,
                     .name = Name{body.value + "/" + item.name + "@" + socket.value, swing.where},
                     .bodies = {body},
                     .hold = {{socket.value, {Name{item.name, swing.where}}}},
                     .swings_only = true});
            }
        }
    }
}

}  // namespace haft::formats::recipe_json

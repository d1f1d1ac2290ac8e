#include <algorithm>

#include "core/names.h"
#include "formats/recipe/sections.h"

namespace haft::formats::recipe_json {
namespace {

// A key that is inherited from the set keeps its own line number, for errors.
JsonValue piece_with_defaults(const JsonValue& piece, const JsonValue& set) {
    JsonValue whole = piece;
    for (const JsonValue& member : set.as_members()) {
        if (member.key != "pieces" && member.key != "states" && member.key != "dressed" &&
            piece.find(member.key) == nullptr) {
            whole.children.push_back(member);
        }
    }
    std::erase_if(whole.children, [](const JsonValue& member) {
        return member.key == "skinned" || member.key == "refit" || member.key == "covers";
    });
    return whole;
}

// A piece's own value, or else its set's.
bool piece_flag(const JsonValue& piece, const JsonValue& set, const char* key, bool otherwise) {
    for (const JsonValue* level : {&piece, &set}) {
        if (const JsonValue* value = level->find(key);
            value != nullptr && !value->is(JsonValue::Type::kNull)) {
            return value->as_bool();
        }
    }
    return otherwise;
}

// A set's "refit" is for those of its pieces that are skinned, so there must be one.
void require_skinned_for_refit(const JsonValue& level, bool skinned) {
    if (!skinned && piece_flag(level, level, "refit", false)) {
        level.find("refit")->fail(
            R"(only a garment can be refitted; add "skinned": true, or seat a rigid piece with haft fit)");
    }
}

ItemRecipe read_gear_piece(const JsonValue& piece, const JsonValue& set,
                           const ItemContext& context) {
    for (const JsonValue& member : piece.as_members()) {
        if (member.key == "from" || member.key == "grip" || member.key == "fist" ||
            member.key == "bore" || member.key == "make_room" || member.key == "generate" ||
            member.key == "lods" || member.key == "collider" || member.key == "icon") {
            member.fail(member.key == "from"
                            ? R"(a piece inherits from its set; write shared keys beside "pieces")"
                            : "gear is worn, not held; remove this key");
        }
        if (member.key == "dressed") {
            member.fail(R"(a body is dressed in a whole set; write this key beside "pieces")");
        }
    }
    ItemContext worn = context;
    worn.game = {};
    worn.finish.finds_faces = false;  // A flat piece of armour is no shield.
    ItemRecipe item = read_item(piece_with_defaults(piece, set), worn);
    item.name = set.key + "/" + item.name;
    item.grips.emplace();
    item.skinned = piece_flag(piece, set, "skinned", false);
    require_skinned_for_refit(piece, item.skinned);
    return item;
}

PieceState& piece_state_named(GearState& state, const GearRecipe& set, const Name& socket) {
    const int piece = index_named(set.pieces, socket.value);
    if (piece == kNone) {
        throw InputError(socket.where, set.name + " has no piece on \"" + socket.value + "\"" +
                                           suggest(socket.value, names_in(set.pieces)));
    }
    return state.pieces[piece];
}

GearState read_gear_state(const JsonValue& value, const GearRecipe& set) {
    const JsonFields fields(value, {"missing", "loose"});
    GearState state{read_entry_name(value), std::vector<PieceState>(set.pieces.size())};
    if (const JsonValue* missing = fields.find("missing")) {
        for (const Name& socket : read_names(*missing)) {
            piece_state_named(state, set, socket).missing = true;
        }
    }
    if (const JsonValue* loose = fields.find("loose")) {
        for (const JsonValue& entry : loose->as_members()) {
            PieceState& piece_state = piece_state_named(state, set, {entry.key, entry.where});
            if (piece_state.missing) {
                entry.fail(R"(this piece is both "missing" and "loose"; take it out of one)");
            }
            const JsonFields move(entry, {"translation", "rotation"});
            move.read("translation", piece_state.translation, &JsonValue::as_vec3);
            move.read("rotation", piece_state.rotation, &JsonValue::as_vec3);
        }
    }
    return state;
}

GearRecipe read_gear_set(const JsonValue& value, const ItemContext& context,
                         std::vector<ItemRecipe>& items) {
    const JsonFields fields(value,
                            {"pieces",  "states",  "source", "node",          "unit",      "frame",
                             "add",     "size",    "paint",  "max_triangles", "max_error", "points",
                             "license", "solid",   "sheet",  "touches",       "check",     "finish",
                             "parts",   "skinned", "refit",  "covers",        "dressed"});
    GearRecipe set{read_entry_name(value)};
    const JsonValue& pieces = fields.required("pieces");
    if (pieces.as_members().empty()) {
        pieces.fail(
            R"(a set needs a piece; add one by its socket, like {"head": {"node": "helm"}})");
    }
    for (const JsonValue& piece : pieces.as_members()) {
        const bool skinned = items.emplace_back(read_gear_piece(piece, value, context)).skinned;
        set.pieces.push_back({.name = piece.key,
                              .item = static_cast<int>(items.size()) - 1,
                              .refit = skinned && piece_flag(piece, value, "refit", false),
                              .covers = piece_flag(piece, value, "covers", skinned)});
    }
    require_skinned_for_refit(value, std::ranges::any_of(set.pieces, [&](const GearPiece& piece) {
                                  return items[piece.item].skinned;
                              }));
    fields.read("dressed", set.dressed, &JsonValue::as_bool);
    if (set.dressed && std::ranges::none_of(set.pieces, &GearPiece::covers)) {
        fields.required("dressed").fail(
            R"(no piece covers skin, so none can be left out; give one "skinned" or "covers")");
    }
    if (const JsonValue* states = fields.find("states")) {
        for (const JsonValue& state : states->as_members()) {
            set.states.push_back(read_gear_state(state, set));
        }
    }
    if (set.states.empty()) {
        set.states.push_back({"", std::vector<PieceState>(set.pieces.size())});
    }
    return set;
}

void require_gear_sockets(const GearRecipe& set, const Name& worn, const BodyRecipe& body,
                          const std::vector<ItemRecipe>& items) {
    for (const GearPiece& piece : set.pieces) {
        if (!items[piece.item].skinned && index_named(body.sockets, piece.name) == kNone) {
            throw InputError(worn.where,
                             set.name + " has a piece on \"" + piece.name + "\", but " + body.name +
                                 " has no such socket" +
                                 suggest(piece.name, names_in(body.sockets)) +
                                 R"(; a garment needs none, but takes "skinned": true)");
        }
    }
}

// A set without states is worn whatever the globs are.
std::vector<WornChoice> chosen_states(const Recipe& recipe, int gear, const Globs& globs) {
    std::vector<WornChoice> choices;
    const std::vector<GearState>& states = recipe.gear[gear].states;
    for (int state = 0; state < std::ssize(states); ++state) {
        const std::string& name = states[state].name;
        if (globs.empty() || name.empty() || std::ranges::any_of(globs, [&](const Name& glob) {
                return glob_matches(glob.value, name);
            })) {
            choices.push_back({gear, state});
        }
    }
    return choices;
}

void require_states(const Globs& globs, const std::vector<std::string>& known) {
    for (const Name& glob : globs) {
        if (glob.value != "*" && std::ranges::none_of(known, [&](const std::string& state) {
                return glob_matches(glob.value, state);
            })) {
            throw InputError(glob.where, "what is worn here has no state \"" + glob.value + "\"" +
                                             suggest(glob.value, known));
        }
    }
}

}  // namespace

void read_gear(const JsonValue& gear, const ItemContext& context, Recipe& recipe) {
    for (const JsonValue& set : gear.as_members()) {
        recipe.gear.push_back(read_gear_set(set, context, recipe.items));
    }
}

std::vector<WornChoice> read_wear(const JsonFields& fields, const std::vector<Name>& bodies,
                                  const Recipe& recipe) {
    const JsonValue* wear = fields.find("wear");
    const JsonValue* states = fields.find("states");
    if (wear == nullptr) {
        if (states != nullptr) {
            states->fail(R"(nothing is worn; add "wear", or remove this key)");
        }
        return {};
    }
    const Globs globs = states != nullptr ? read_choices(*states) : Globs{};
    std::vector<WornChoice> choices;
    std::vector<std::string> known;
    for (const Name& name : read_choices(*wear)) {
        const int gear = index_named(recipe.gear, name.value);
        if (gear == kNone) {
            throw InputError(name.where, "there is no gear \"" + name.value + "\"" +
                                             suggest(name.value, names_in(recipe.gear)));
        }
        const GearRecipe& set = recipe.gear[gear];
        for (const Name& body : bodies) {
            require_gear_sockets(set, name, recipe.bodies[index_named(recipe.bodies, body.value)],
                                 recipe.items);
        }
        if (!set.states.front().name.empty()) {
            std::ranges::copy(names_in(set.states), std::back_inserter(known));
        }
        const std::vector<WornChoice> more = chosen_states(recipe, gear, globs);
        if (more.empty()) {
            require_states(globs, names_in(set.states));
        }
        choices.insert(choices.end(), more.begin(), more.end());
    }
    require_states(globs, known);
    return choices;
}

bool is_piece_of_gear(const Recipe& recipe, const std::string& item) {
    const int index = index_named(recipe.items, item);
    return std::ranges::any_of(recipe.gear, [&](const GearRecipe& set) {
        return std::ranges::count(set.pieces, index, &GearPiece::item) > 0;
    });
}

}  // namespace haft::formats::recipe_json

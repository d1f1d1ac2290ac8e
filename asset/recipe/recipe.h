#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "asset/recipe/item_recipe.h"
#include "asset/recipe/mend_limits.h"
#include "asset/sprite/sprite_recipe.h"

namespace haft {

struct FlightsRecipe;

/// The pose in which to measure a socket's fist.
struct FistPose {
    Name clip;
    Located<double> time;
};

struct SocketRecipe {
    std::string name;
    Where where;
    Name bone;
    std::optional<Name> hand;
    bool mount = false;
    Frame frame;
    std::optional<Fist> fist;
    std::optional<FistPose> fist_pose;  ///< Never together with `fist`.
};

struct BodyRecipe {
    std::string name;
    Where where;
    ModelSource source;
    std::vector<ModelSource> animations;
    Globs ignore;
    ClosureRecipe closure;
    std::vector<SocketRecipe> sockets;
    CheckOverrides check;
    double gear_scale = 1;
    std::map<std::string, Name>
        bones;  ///< Its own bone for each of a garment's, where they differ.
};

struct GearPiece {
    std::string name;  ///< Its socket's, unless it is skinned.
    int item = kNone;  ///< Into the recipe's items, where it is named "SET/PIECE".
    bool refit = false;
    bool covers = false;
};

/// What a state does to one piece.
struct PieceState {
    bool missing = false;
    Vec3 translation{0};  ///< In the piece's own space.
    Vec3 rotation{0};     ///< Degrees about x, then y, then z, before the translation.

    bool operator==(const PieceState&) const = default;
};

struct GearState {
    std::string name;
    std::vector<PieceState> pieces;  ///< By the set's pieces.
};

struct GearRecipe {
    std::string name;
    std::vector<GearPiece> pieces;
    std::vector<GearState> states;  ///< A set without states has one, with no name.
    bool dressed = false;  ///< Asks for a copy of each wearer without the skin that it hides.
};

struct WornChoice {
    int gear = kNone;   ///< Into the recipe's gear. kNone where nothing is worn.
    int state = kNone;  ///< Into that set's states.
};

/// A fit as a person left it, before `haft fit` changed it.
struct FitOrigin {
    double multiplier = 1;
    Vec3 nudge{0};
    Vec3 turn{0};
};

/// One level of `fits`. What it leaves out comes from a less specific one.
struct FitOverrides {
    Where where;
    std::optional<double> multiplier;
    std::optional<double> smallest;
    std::optional<double> largest;
    std::optional<Vec3> nudge;
    std::optional<Vec3> turn;
    std::optional<double> max_shift;   ///< How far `haft fit` may go, in widths of the fist.
    std::optional<double> max_turn;    ///< The same, in degrees.
    std::optional<double> max_resize;  ///< The same, as a fraction of the size.
    std::optional<FitOrigin> was;
    std::optional<bool> keep;  ///< A piece of gear is meant to sit as it does.
};

struct FitLevels {
    FitOverrides defaults;
    std::map<std::string, FitOverrides> bodies;
    std::map<std::string, FitOverrides> items;
    std::map<std::string, FitOverrides> pairings;  ///< By "body/item" or "body/socket/item".
};

/// The part of a clip that an entry of `clips` asks for. An end that is left out is the clip's own.
struct ClipRange {
    std::optional<Located<double>> from;
    std::optional<Located<double>> to;
};

struct MoveRecipe {
    Where where;
    Name clip;  ///< A glob.
    Name from;  ///< A socket, as is `to`.
    Name to;
    std::optional<Located<double>> time;  ///< Absent: when the two places are nearest.
    std::optional<Name> item;             ///< Absent: the one that is held on `from` or `to`.
};

/// A `used` entry. Each body has each of its sockets, and each item exists.
struct UsedRecipe {
    Where where;
    std::optional<Name> name;
    std::vector<Name> bodies;
    std::map<std::string, std::vector<Name>> hold;  ///< The items to try on each socket.
    std::optional<Located<Globs>> clips;            ///< Absent: all.
    Globs skip;
    std::vector<TouchRecipe> touches;
    CheckOverrides check;
    std::vector<WornChoice> wear;  ///< Each set and state to try.
    /// Not written in the recipe: it checks the swings of a bag that no entry holds on this socket.
    bool swings_only = false;
    std::vector<ClipRange> ranges;  ///< By `clips`.
    std::vector<MoveRecipe> moves;
    /// Its own `fit`: for all that it holds under "", and for less under "socket", "socket/item" or
    /// "body/socket/item".
    std::map<std::string, FitOverrides> fits;
};

/// The most that some of the shipped files may weigh together.
struct ByteLimit {
    Name files;  ///< A glob on their names in the output folder.
    std::size_t bytes = 0;
};

/// Lists are in the order written.
struct Recipe {
    Where where;
    Palette palette;
    std::vector<ItemRecipe> items;  ///< The held ones, then the pieces of gear.
    std::vector<BodyRecipe> bodies;
    FitLevels fits;
    std::vector<UsedRecipe> used;
    CheckOverrides check;
    std::vector<GearRecipe> gear;
    std::vector<SpriteRecipe> sprites;
    /// Where its models may refer to, besides their own folders. The first is the recipe's.
    std::vector<std::filesystem::path> allowed_folders;
    std::shared_ptr<const FlightsRecipe> flights;  ///< Null where there is no such section.
    std::optional<Where> wear_files;  ///< Where one file for each state of wear was asked for.
    std::vector<ByteLimit> max_bytes;
    /// The folder of mended clips that the pairings play, ready to open.
    std::optional<Located<std::filesystem::path>> mends;
    MendLimits mend;
};

/// Where the entry with this name is in a list of items, bodies or sockets, or kNone.
template <typename Entry>
[[nodiscard]] int index_named(const std::vector<Entry>& entries, const std::string& name) {
    for (std::size_t at = 0; at < entries.size(); ++at) {
        if (entries[at].name == name) {
            return static_cast<int>(at);
        }
    }
    return kNone;
}

template <typename Entry>
[[nodiscard]] std::vector<std::string> names_in(const std::vector<Entry>& entries) {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const Entry& entry : entries) {
        names.push_back(entry.name);
    }
    return names;
}

}  // namespace haft

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "asset/item/grip.h"
#include "asset/recipe/first_sprite.h"
#include "geometry/math/transform.h"

namespace haft {

// Each `guess` is a phrase for the comment above its value.

enum class ItemKind {
    kSword,
    kGreatsword,
    kDagger,
    kAxe,
    kGreataxe,
    kHammer,
    kClub,
    kSpear,
    kPolearm,
    kStaff,
    kWand,
    kBow,
    kCrossbow,
    kPistol,
    kRifle,
    kGun,  ///< Only as what a name says: the shape tells a pistol from a rifle.
    kShield,
    kBook,
    kHelmet,
    kHat,
    kPauldrons,
    kOther,
};

/// Names what lies between two values on one axis of the item frame.
struct FirstPart {
    std::string name;
    int axis = 0;
    double min = -kInfinity;
    double max = kInfinity;
};

struct FirstSecondGrip {
    Cylinder cylinder;
    std::string hand;  ///< A socket.
    std::vector<std::string> clips;
};

struct FirstItem {
    std::string name;
    std::string source;
    std::string node;  ///< Empty: the whole file.
    std::optional<double> unit;
    ItemKind kind = ItemKind::kOther;
    std::string worn_on;  ///< A socket, for a piece of gear. Empty for what is held.
    Frame frame;
    std::string frame_guess;  ///< Empty where the file itself says where the item hangs.
    std::optional<Cylinder> grip;
    std::string grip_guess;
    std::optional<FirstSecondGrip> second_grip;
    std::optional<Vec3> muzzle;
    std::vector<FirstPart> parts;
    bool make_room = false;
    double size = 1;
    std::string size_guess;
    bool source_colors = true;
};

struct FirstSocket {
    std::string name;
    std::string bone;
    std::string hand;  ///< Empty for a mount.
    std::string bone_guess;
    Frame frame;
    std::string frame_guess;
    bool offered = false;  ///< Written as a comment.
};

/// How far an item may be from where it belongs.
struct FirstLimits {
    double slack_mm = 0;
    double gap_mm = 0;
    double ground_mm = 0;
};

struct FirstBody {
    std::string name;
    std::string source;
    std::optional<double> unit;
    std::string unit_guess;
    std::vector<std::string> animations;
    std::vector<std::string> props;  ///< Meshes that have become items.
    std::vector<FirstSocket> sockets;
    std::optional<FirstLimits> limits;
    std::vector<std::string> hats;  ///< Meshes that it takes off to wear a helmet.
};

struct FirstPairing {
    std::string body;
    std::string socket;
    std::string item;
    double multiplier = 1;
    Vec3 nudge{0};  ///< As in Fit, as is `turn`.
    Vec3 turn{0};
    std::string fit_guess;
    std::vector<std::string> touched_bones;  ///< Digits outside the hand, or a head in a solid hat.
    double touch_mm = 0;
    bool worn = false;
    bool offered = false;  ///< On a mount, and written as a comment.
};

/// The garments among the models, as one set that is refitted to each body.
struct FirstOutfit {
    std::string name;
    std::vector<FirstItem> pieces;  ///< Each has only its name, source and colours.
    std::size_t most_triangles = 0;
};

/// A recipe worked out from models alone, for a person to correct.
struct FirstRecipe {
    std::vector<FirstItem> items;
    FirstOutfit outfit;
    std::vector<FirstBody> bodies;
    std::vector<FirstPairing> pairings;
    std::vector<FirstSprite> sprites;
    std::vector<std::string> allowed_folders;
    bool mythril = false;  ///< Paints and finishes every item, in place of its own colours.
};

}  // namespace haft

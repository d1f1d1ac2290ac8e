#pragma once

#include <optional>
#include <string>
#include <vector>

#include "asset/item/grip.h"
#include "geometry/math/transform.h"

namespace haft {

// Each `guess` and `why` is a phrase for the comment above its value.

struct FirstItem {
    std::string name;
    std::string source;
    std::string node;  ///< Empty: the whole file.
    Frame frame;
    std::string frame_guess;  ///< Empty where the file itself says where the item hangs.
    std::optional<Cylinder> grip;
    std::string grip_guess;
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
};

struct FirstBody {
    std::string name;
    std::string source;
    std::vector<std::string> animations;
    std::vector<std::string> props;  ///< Meshes that have become items.
    std::vector<FirstSocket> sockets;
};

struct FirstPairing {
    std::string body;
    std::string socket;
    std::string item;
    double multiplier = 1;
    std::string multiplier_guess;
};

/// A recipe worked out from models alone, for a person to correct.
struct FirstRecipe {
    std::vector<FirstItem> items;
    std::vector<FirstBody> bodies;
    std::vector<FirstPairing> pairings;
    std::vector<std::string> allowed_folders;
    bool mythril = false;  ///< Paints and finishes every item, in place of its own colours.
};

}  // namespace haft

#pragma once

#include <string>
#include <vector>

namespace haft {

enum class SpriteRule { kGripOffHand, kHandUnderItem, kTiltJump, kEndOn, kHandJump, kItemTooSmall };

struct SpriteFinding {
    SpriteRule rule = SpriteRule::kGripOffHand;
    int frame = 0;
    std::string tile;
    std::string message;  ///< What is wrong and what to change, without the three names.
};

/// The verdict on one animation's hold.
struct HoldResult {
    std::string sprite;
    std::string animation;
    std::string item;
    std::vector<SpriteFinding> findings;
    std::string hash;  ///< Of all that the verdict rests on.

    [[nodiscard]] bool passed() const { return findings.empty(); }
};

}  // namespace haft

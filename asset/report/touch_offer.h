#pragma once

#include <string>

namespace haft {

/// An entry of `touches` that would allow a contact which is there in nearly every pose.
struct TouchOffer {
    std::string socket;
    std::string item;
    std::string part;
    std::string bone;   ///< As a recipe names it. Empty where `other` is touched.
    std::string other;  ///< An item or a worn piece.
    double max_mm = 0;
    /// Another of the pairing's items has a part of that name, so on a `used` entry it would allow
    /// more than it must.
    bool part_is_shared = false;
};

}  // namespace haft

#pragma once

#include <string>

namespace haft {

/// An item passing from one socket to another in the course of a clip, as when a sword is drawn.
struct Move {
    std::string item;
    std::string clip;
    std::string from;  ///< A socket, as is `to`.
    std::string to;
    double time = 0;
    bool time_given = false;  ///< Otherwise it is when the two places are nearest.
    double jump_mm = 0;  ///< From the item's origin in one place to its origin in the other, then.
    double turn_degrees = 0;
    std::string home;  ///< As in Attachment. A file does not have it.
};

}  // namespace haft

#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/manifest.h"
#include "formats/split.h"

namespace haft {

struct SplitPlan {
    std::vector<Socket> sockets;
    std::vector<SplitPart> parts;
};

/// What comes off for each request: a bone, a mesh node or a glob, with an optional "NAME=" before
/// it. Throws InputError where one takes nothing, or takes what does not follow a single bone.
[[nodiscard]] SplitPlan plan_split(const Body& body, std::span<const std::string> requests,
                                   const Where& where);

}  // namespace haft

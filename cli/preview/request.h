#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/driver/scope.h"
#include "geometry/fist.h"

namespace haft {

struct PreviewRequest {
    std::string input;
    std::string name;  ///< An item or a pairing.
    std::string item;
    std::string pairing;
    std::string output;
    std::string clip;
    std::optional<double> time;
    bool shells = false;

    [[nodiscard]] bool posed() const { return !clip.empty() || time; }
};

/// One pairing with its body and items, or one item alone. Throws InputError where the request
/// fits none, or several.
[[nodiscard]] Scope preview_scope(const Recipe& recipe, const PreviewRequest& request);

/// The request's clip and time. `usual` is the clip, or kNone, to take where it names none.
[[nodiscard]] Instant preview_instant(const Model& model, const PreviewRequest& request, int usual);

}  // namespace haft

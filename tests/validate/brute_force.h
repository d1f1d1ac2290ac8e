#pragma once

#include <compare>
#include <map>
#include <string>

#include "tests/validate/scene.h"

namespace haft::test {

/// What a report keeps one finding for, in one clip.
struct ContactName {
    std::string socket;
    std::string part;
    std::string piece;
    ContactKind kind = ContactKind::kBody;

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in the comparison that the compiler writes.
    auto operator<=>(const ContactName&) const = default;
};

/// Millimetres, for each contact that has any depth.
using ContactDepths = std::map<ContactName, double>;

// These measure a `random_rig` in doubles, and share only the posing with the clip check.

/// The deepest of a lattice of points on every face. Points whose name is a tie are left out.
[[nodiscard]] ContactDepths lattice_depths(const Scene& scene, double time, int divisions);

/// Whether a finding's point lies on a surface and is as deep as it says, to `slack_mm`.
[[nodiscard]] bool is_confirmed(const Scene& scene, const Finding& finding, double slack_mm);

}  // namespace haft::test

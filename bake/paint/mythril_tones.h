#pragma once

#include <array>
#include <span>
#include <vector>

#include "bake/mesh/work_mesh.h"
#include "bake/paint/paint_plan.h"

namespace haft::bake {

enum class MythrilTone { kPlate, kSecond, kDark, kPaper };

/// As the palette names them.
constexpr std::array<const char*, 4> kMythrilTones{"plate", "second", "dark", "paper"};

/// The tone of each triangle under the mythril scheme. It starts from that of the triangle's rule
/// in `plan`, and follows the source's own materials, colours and creases wherever they say more.
/// A triangle whose rule is kNone is painted otherwise, and does not count.
[[nodiscard]] std::vector<MythrilTone> mythril_tones(const WorkMesh& source, const PaintPlan& plan,
                                                     std::span<const int> rule_of_triangle);

}  // namespace haft::bake

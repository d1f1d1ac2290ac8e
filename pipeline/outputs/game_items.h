#pragma once

#include <span>
#include <vector>

#include "asset/item/game_item.h"
#include "pipeline/outputs/writer.h"
#include "pipeline/project/project.h"

namespace haft::pipeline {

/// The levels of detail, colliders and icons that the recipe asks for. `plain` is a whole project,
/// and `finished` the same with its finishes.
[[nodiscard]] std::vector<GameItem> game_items(const Project& plain, const Project& finished,
                                               Cache& cache, Warnings& warnings);

/// The file of levels of detail, and each icon.
[[nodiscard]] std::vector<Output> game_outputs(std::span<const GameItem> items);

}  // namespace haft::pipeline

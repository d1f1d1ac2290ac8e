#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "asset/recipe/recipe.h"
#include "bake/seat/seating.h"
#include "validate/fit/solver.h"

namespace haft::pipeline {

/// Values to put in one fit of a recipe.
struct FitEdit {
    int entry = kNone;  ///< The `used` entry whose own `fit` it is. kNone: under fits.pairings.
    std::string key;    ///< Within that. Empty for the entry's `fit` itself.
    /// Each as JSON that reads back to the same numbers.
    std::vector<std::pair<std::string, std::string>> values;
};

/// The edit that makes a change, and moves no other seat of its entry.
[[nodiscard]] FitEdit edit_for(const Recipe& recipe, const validate::FitChange& change);

/// The edit that puts a piece of gear on its seat.
[[nodiscard]] FitEdit edit_for(const Recipe& recipe, const bake::PieceSeat& seat);

/// An entry's own fit may take some of its values from a fit that changes. These edits give it
/// those values as they were, so that its items stay where they were checked.
[[nodiscard]] std::vector<FitEdit> pinning_edits(const Recipe& recipe,
                                                 std::span<const validate::FitChange> changes);

/// A recipe's bytes with an edit made. `file` is for errors.
[[nodiscard]] std::string with_fit_edit(std::string bytes, const std::string& file,
                                        const FitEdit& edit);

}  // namespace haft::pipeline

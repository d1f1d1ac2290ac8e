#pragma once

#include "bake/paint_plan.h"
#include "bake/workpiece.h"

namespace haft {

struct ShellSurvey {
    std::vector<ShellFacts> shells;
    std::vector<int> shell_of_triangle;
};

/// The shells that paint rules choose among. Throws InputError, blaming `where`, if there is none.
[[nodiscard]] ShellSurvey survey_shells(const Workpiece& piece, const Where& where);

}  // namespace haft

#pragma once

#include "formats/error.h"

namespace haft {

struct FlightsRecipe {
    Where where;
};

}  // namespace haft

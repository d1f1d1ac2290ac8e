#pragma once

#include "formats/error.h"

namespace haft {

struct BagSpec {
    Where where;
};

}  // namespace haft

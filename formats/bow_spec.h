#pragma once

#include "formats/error.h"

namespace haft {

struct BowSpec {
    Where where;
};

}  // namespace haft

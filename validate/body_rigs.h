#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "formats/pairing.h"
#include "geometry/sweep/rigged_surface.h"

namespace haft {

/// The `rig_model` of each body, made when it is first asked for. Any thread may ask.
class BodyRigs {
public:
    [[nodiscard]] const RiggedSurface& of(const std::shared_ptr<const Body>& body) const;

private:
    struct Entry {
        std::once_flag made;
        RiggedSurface surface;
    };

    mutable std::mutex mutex_;
    mutable std::map<std::shared_ptr<const Body>, Entry> entries_;
};

}  // namespace haft

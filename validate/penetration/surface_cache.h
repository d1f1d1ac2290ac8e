#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "asset/pairing/pairing.h"
#include "geometry/animation/rigged_surface.h"

namespace haft::validate {

struct ShowsCache;

/// The `prepare_surface` of each body and item, made once, when it is first asked for. Any thread
/// may ask. Copies share the surfaces, and keep them alive.
class SurfaceCache {
public:
    [[nodiscard]] const RiggedSurface& of(const std::shared_ptr<const Body>& body) const;
    [[nodiscard]] const RiggedSurface& of(const Body& holder, const Attachment& attachment) const;

    /// The skin that shows through gear on these surfaces, as far as it has been searched.
    [[nodiscard]] ShowsCache& shows() const;

private:
    struct Entry {
        std::once_flag made;
        RiggedSurface surface;
    };

    struct Entries {
        std::mutex mutex;
        std::map<std::shared_ptr<const Body>, Entry> bodies;
        // By the item, whether it is worn, and a garment's skinning.
        std::map<
            std::tuple<std::shared_ptr<const BakedItem>, bool, std::shared_ptr<const Skinning>>,
            Entry>
            items;
        std::shared_ptr<ShowsCache> shows;
    };

    std::shared_ptr<Entries> entries_ = std::make_shared<Entries>();
};

}  // namespace haft::validate

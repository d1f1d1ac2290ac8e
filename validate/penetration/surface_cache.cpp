#include "validate/penetration/surface_cache.h"

#include "geometry/surface/prepare.h"
#include "validate/penetration/rigged_item.h"
#include "validate/shows/shows_cache.h"

namespace haft::validate {

const RiggedSurface& SurfaceCache::of(const std::shared_ptr<const Body>& body) const {
    std::unique_lock lock(entries_->mutex);
    Entry& entry = entries_->bodies[body];
    lock.unlock();
    std::call_once(entry.made,
                   [&] { entry.surface = prepare_surface(body->model, body->closures); });
    return entry.surface;
}

const RiggedSurface& SurfaceCache::of(const Body& holder, const Attachment& attachment) const {
    std::unique_lock lock(entries_->mutex);
    Entry& entry = entries_->items[{attachment.item, attachment.worn, attachment.skinning}];
    lock.unlock();
    std::call_once(entry.made, [&] {
        if (attachment.skinning) {
            entry.surface = prepare_garment(holder.model, attachment);
            return;
        }
        entry.surface =
            attachment.rig
                ? prepare_rigged_item(attachment)
                : prepare_surface(attachment.item->mesh, attachment.item->closures,
                                  attachment.worn ? Openings::kLeaveOpen : Openings::kCapSmall);
    });
    return entry.surface;
}

ShowsCache& SurfaceCache::shows() const {
    const std::scoped_lock lock(entries_->mutex);
    if (!entries_->shows) {
        entries_->shows = std::make_shared<ShowsCache>();
    }
    return *entries_->shows;
}

}  // namespace haft::validate

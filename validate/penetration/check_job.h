#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "asset/report/clip_report.h"
#include "geometry/animation/playback.h"
#include "validate/penetration/search/thresholds.h"
#include "validate/penetration/surfaces.h"

namespace haft::validate {

/// What a record's depth is: how far inside, or the move that would undo going through.
enum class Measure { kDepth, kMove };

/// One of a pairing's items against its body or against another of its items, in one clip. A
/// garment is only ever the other. It turns the recipe's terms into a CollisionPair, and what the
/// search finds back into them.
struct CheckJob {
    const Pairing* pairing = nullptr;
    const Attachment* attachment = nullptr;
    const Attachment* other = nullptr;  ///< Null against the body.
    Playback played;

    [[nodiscard]] std::optional<std::string> clip_name() const;

    /// The nodes and keys that move the collision pair: the body's, then those of each swing.
    [[nodiscard]] std::pair<std::shared_ptr<const Model>, std::shared_ptr<const Clip>> animation()
        const;

    /// The body or the garment that it is against. Null against any other item.
    [[nodiscard]] const BodySurface* skin(const Surfaces& surfaces) const;

    [[nodiscard]] CollisionPair collision_pair(const Surfaces& surfaces) const;

    [[nodiscard]] Finding finding(const Surfaces& surfaces, const ContactRecord& record,
                                  const Mat4& world_from_frame, Measure measure) const;
};

/// In the order of the pairing's sockets, then of its clips.
[[nodiscard]] std::vector<CheckJob> check_jobs(const Pairing& pairing);

/// The same for one playback, in place of the pairing's own clips and rest pose.
[[nodiscard]] std::vector<CheckJob> check_jobs(const Pairing& pairing, const Playback& played);

}  // namespace haft::validate

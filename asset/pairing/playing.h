#pragma once

#include <vector>

#include "asset/pairing/pairing.h"
#include "geometry/animation/playback.h"

// What a pairing plays. Each `clip` is an index into Model::clips, or kNone for the rest pose.

namespace haft {

/// A clip from start to end, with the pairing's own keys for it where it has any.
[[nodiscard]] Playback whole_clip(const Pairing& pairing, int clip);

/// The stretches of a clip that the pairing is used in, in order and apart.
[[nodiscard]] std::vector<Playback> playbacks(const Pairing& pairing, int clip);

/// The stretches of `played` in which an attachment is there. At the instant of a move, an item is
/// in both of its places.
[[nodiscard]] std::vector<Playback> while_there(const Attachment& attachment,
                                                const Playback& played);

/// The stretches of a clip that the pairing is used in with this attachment there.
[[nodiscard]] std::vector<Playback> playbacks(const Pairing& pairing, const Attachment& attachment,
                                              int clip);

[[nodiscard]] bool is_there_at(const Attachment& attachment, int clip, double time);

}  // namespace haft

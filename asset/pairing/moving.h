#pragma once

#include <span>
#include <vector>

#include "asset/pairing/pairing.h"

// Items that move from socket to socket. Each of their places is an attachment.

namespace haft {

/// Finds the time of each move that was given none, in the body's own keys, and sets the `stays`
/// of the places. The moves of one item in one clip must be in order. It must be called again when
/// a place changes.
void schedule_moves(Pairing& pairing);

/// The pairing's moves, each with its jump in the keys that are played.
[[nodiscard]] std::vector<Move> measured_moves(const Pairing& pairing);

/// Whether they are one item in two places, which are never seen together.
[[nodiscard]] bool are_places_of_one_item(const Attachment& one, const Attachment& other);

/// The pairing with each item that moves in one place: where it is at that time of a clip, unless
/// `wanted` names another.
[[nodiscard]] Pairing in_one_place(Pairing pairing, int clip, double time,
                                   std::span<const AttachmentId> wanted = {});

/// An attachment's own grips, and those of the hands that take it or put it there in this clip.
[[nodiscard]] std::vector<HeldGrip> grips_in(const Attachment& attachment, int clip);

}  // namespace haft

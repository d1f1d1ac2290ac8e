#pragma once

#include "asset/pairing/pairing.h"
#include "geometry/animation/rigged_surface.h"

namespace haft::validate {

/// The surface of an attachment that has a rig. As for a rigid item, its first deformer is the item
/// frame, though here that moves no vertex. The others are nodes of the rig's skeleton.
[[nodiscard]] RiggedSurface prepare_rigged_item(const Attachment& attachment);

/// A garment's surface, whose deformers are the body's nodes. What fits a limb
/// closely is a solid. A cap over a wide opening would be hit where a player sees nothing.
[[nodiscard]] RiggedSurface prepare_garment(const Model& body, const Attachment& garment);

/// The model whose vertices and triangles are numbered as that surface's are.
[[nodiscard]] Model prepared_garment_model(const Model& body, const Attachment& garment);

/// Adds a swing's nodes, as roots in its holder's space, and its keys to the holder's own.
void graft_swing(const Attachment& swing, Model& skeleton, Clip& keys);

}  // namespace haft::validate

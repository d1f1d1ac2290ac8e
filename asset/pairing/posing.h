#pragma once

#include <vector>

#include "asset/pairing/pairing.h"
#include "geometry/animation/pose.h"

namespace haft {

/// A garment's plain mesh, or that of its finish, with each vertex's weights. Its `skin` is 0.
[[nodiscard]] Primitive garment_primitive(const Attachment& garment, const Mesh& mesh);

/// A garment alone on the body's nodes, which any pose of the body fits. It has one primitive.
[[nodiscard]] Model garment_model(const Model& body, const Attachment& garment);

/// The plain mesh's vertices in the world. A further shape must have been made rigid.
[[nodiscard]] std::vector<Vec3> posed_positions(const Attachment& attachment, const Pose& pose);

/// The same with all attributes, for the item's plain mesh or that of its finish.
[[nodiscard]] Mesh posed_mesh(const Attachment& attachment, const Mesh& mesh, const Pose& pose);

}  // namespace haft

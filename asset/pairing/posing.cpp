#include "asset/pairing/posing.h"

#include "asset/item/plain_vertices.h"
#include "asset/pairing/hold.h"

namespace haft {

Primitive garment_primitive(const Attachment& garment, const Mesh& mesh) {
    return {.node = garment.bone,
            .mesh = mesh,
            .skin = 0,
            .influences_per_vertex = kGarmentInfluences,
            .influences = shipped_influences(garment.item->mesh, mesh, *garment.skinning)};
}

Model garment_model(const Model& body, const Attachment& garment) {
    return {.nodes = body.nodes,
            .primitives = {garment_primitive(garment, garment.item->mesh)},
            .skins = {garment.skinning->skin}};
}

std::vector<Vec3> posed_positions(const Attachment& attachment, const Pose& pose) {
    const Mesh& mesh = attachment.item->mesh;
    if (attachment.skinning) {
        return posed_positions(Model{.skins = {attachment.skinning->skin}},
                               garment_primitive(attachment, mesh), pose);
    }
    const Mat4 placed = world_from_item(attachment, pose);
    std::vector<Vec3> positions = mesh.positions;
    for (Vec3& position : positions) {
        position = transform_point(placed, position);
    }
    return positions;
}

Mesh posed_mesh(const Attachment& attachment, const Mesh& mesh, const Pose& pose) {
    if (!attachment.skinning) {
        return transformed(mesh, world_from_item(attachment, pose));
    }
    Mesh posed = posed_mesh(Model{.skins = {attachment.skinning->skin}},
                            garment_primitive(attachment, mesh), pose);
    posed.tangents.clear();  // Skinning leaves them as they were bound.
    return posed;
}

}  // namespace haft

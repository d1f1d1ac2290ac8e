#include "formats/gltf/write/gear_writer.h"

#include <algorithm>
#include <cmath>

#include "asset/item/plain_vertices.h"
#include "formats/gltf/edit/content.h"
#include "formats/gltf/write/look_writer.h"
#include "formats/gltf/write/shared_parts.h"
#include "geometry/animation/pose.h"

namespace haft::formats {
namespace {

bool has_inverse(const Mat4& matrix) {
    return std::isnormal(glm::determinant(matrix));
}

const Skinning* first_skinning(const Outfit& outfit) {
    const auto found = std::ranges::find_if(
        outfit.pieces, [](const WornPiece& piece) { return piece.skinning != nullptr; });
    return found == outfit.pieces.end() ? nullptr : found->skinning.get();
}

// The garments' skin, or else the body's that has most of the sockets' bones, so that a game can
// bind the mesh to the skeleton that it already has. Bones that it lacks are added at the end.
Skin skin_for_outfit(const Model& body, const Outfit& outfit) {
    const auto pieces_moved = [&](const Skin& skin) {
        return std::ranges::count_if(outfit.pieces, [&](const WornPiece& piece) {
            return std::ranges::count(skin.joints, piece.bone) > 0;
        });
    };
    Skin skin;
    if (const Skinning* garment = first_skinning(outfit)) {
        skin = garment->skin;
    } else if (!body.skins.empty()) {
        skin = *std::ranges::max_element(body.skins, {}, pieces_moved);
    }
    const Pose rest = rest_pose(body);
    for (const WornPiece& piece : outfit.pieces) {
        if (piece.skinning) {
            continue;
        }
        const auto joint = std::ranges::find(skin.joints, piece.bone) - skin.joints.begin();
        if (joint == std::ssize(skin.joints)) {
            skin.joints.push_back(piece.bone);
            skin.joint_from_mesh.emplace_back(0);
        }
        if (!has_inverse(skin.joint_from_mesh[joint])) {
            skin.joint_from_mesh[joint] = glm::inverse(rest.world_from_node[piece.bone]);
        }
    }
    return skin;
}

Primitive merged_primitive(const Outfit& outfit, const Skin& skin) {
    const std::size_t each = first_skinning(outfit) != nullptr ? kGarmentInfluences : 1;
    Primitive merged{.skin = 0, .influences_per_vertex = each};
    for (const WornPiece& piece : outfit.pieces) {
        const Mesh& mesh = shipped_mesh(*piece.item);
        if (piece.skinning) {
            append(merged.mesh, mesh);
            std::ranges::copy(shipped_influences(piece.item->mesh, mesh, *piece.skinning),
                              std::back_inserter(merged.influences));
            continue;
        }
        const auto joint = static_cast<std::uint32_t>(std::ranges::find(skin.joints, piece.bone) -
                                                      skin.joints.begin());
        append(merged.mesh, transformed(mesh, glm::inverse(skin.joint_from_mesh[joint]) *
                                                  to_matrix(piece.placement)));
        for (std::size_t slot = 0; slot < each * mesh.positions.size(); ++slot) {
            merged.influences.push_back({joint, slot % each == 0 ? 1.0F : 0.0F});
        }
    }
    return merged;
}

// The skin's joints and all above them, under one root, as glTF requires of a skin.
Model bare_skeleton(const Model& body, Skin skin) {
    std::vector<bool> kept(body.nodes.size());
    int roots = 0;
    for (const int joint : skin.joints) {
        for (int node = joint; node != kNone && !kept[node]; node = body.nodes[node].parent) {
            kept[node] = true;
            roots += body.nodes[node].parent == kNone ? 1 : 0;
        }
    }
    Model model;
    if (roots > 1) {
        model.nodes.push_back({"skeleton"});
    }
    const int top = roots > 1 ? 0 : kNone;
    std::vector<int> numbers(body.nodes.size(), kNone);
    for (std::size_t at = 0; at < body.nodes.size(); ++at) {
        if (const Node& node = body.nodes[at]; kept[at]) {
            numbers[at] = static_cast<int>(model.nodes.size());
            model.nodes.push_back(
                {node.name, node.parent == kNone ? top : numbers[node.parent], node.rest});
        }
    }
    for (int& joint : skin.joints) {
        joint = numbers[joint];
    }
    model.skins.push_back(std::move(skin));
    return model;
}

std::vector<BakedItem> named_pieces(const Outfit& outfit) {
    std::vector<BakedItem> pieces;
    pieces.reserve(outfit.pieces.size());
    for (const WornPiece& piece : outfit.pieces) {
        pieces.emplace_back(*piece.item).name = piece.socket;
    }
    return pieces;
}

// The pieces of a set share their looks.
void paint_last_mesh(GlbBuilder& glb, const Outfit& outfit) {
    const GltfJson looks = LookWriter(glb, {.state = outfit.state, .variants = false})
                               .dress(*outfit.pieces.front().item);
    glb.json()["meshes"].back()["primitives"][0].update(looks);
}

// A later run knows its own files by how they start, and replaces no others.
void mark_as_dressed(GltfJson& json, const std::string& gear_copyright) {
    const GltfJson own = json.value("asset", GltfJson::object());
    const std::string copyright = own.value("copyright", "");
    GltfJson marked = GlbBuilder("").json();
    marked["asset"]["extras"] = {{"format", "haft-dressed"}, {"body", own}};
    marked["asset"]["copyright"] = (copyright.empty() ? "" : copyright + "; ") + gear_copyright;
    json.erase("asset");
    marked.update(json);
    json = std::move(marked);
}

}  // namespace

std::string merged_gear_glb(const Model& body, const Outfit& outfit) {
    const Skin skin = skin_for_outfit(body, outfit);
    Model model = bare_skeleton(body, skin);
    model.primitives.push_back(merged_primitive(outfit, skin));
    model.primitives.back().node = static_cast<int>(model.nodes.size());
    model.nodes.push_back({outfit.set});

    GlbBuilder glb = credited_glb(named_pieces(outfit));
    add_model(glb, model, {.byte_colors = true});
    paint_last_mesh(glb, outfit);
    return std::move(glb).finish();
}

std::string with_merged_gear(const GltfContent& file, std::span<const int> file_nodes,
                             const Model& body, const Outfit& outfit) {
    GlbBuilder glb(file.json, file.binary);
    Skin skin = skin_for_outfit(body, outfit);
    const Primitive merged = merged_primitive(outfit, skin);
    for (int& joint : skin.joints) {
        joint = file_nodes[joint];
        if (joint == kNone) {
            throw ModelFault("gear hangs on the root that \"unit\" adds; put its socket on a bone");
        }
    }
    const int node = add_skinned_node(glb, outfit.set, merged, skin, {.byte_colors = true});
    GltfJson& json = glb.json();
    if (json.contains("scenes")) {
        json["scenes"][json.value("scene", 0)]["nodes"].push_back(node);
    }
    paint_last_mesh(glb, outfit);

    const GltfJson credits = credited_glb(named_pieces(outfit)).json()["asset"];
    json["nodes"][node]["extras"] = credits["extras"];
    mark_as_dressed(json, outfit.set + ": " + credits.value("copyright", ""));
    return std::move(glb).finish();
}

}  // namespace haft::formats

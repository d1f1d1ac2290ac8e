#include "asset/pairing/pairing_hashes.h"

#include <algorithm>
#include <map>

#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "core/hash.h"

// Every struct is destructured here, so a new field fails to compile until it is named. Hash it if
// it can change a verdict. Otherwise `status` would read a changed pairing as passed.

namespace haft {
namespace {

// Normals, colours and texture coordinates change only the look.
void add_surface(StreamHasher& hash, const Mesh& mesh) {
    const auto& [positions, triangles, normals, colors, uvs, tangents, second_uvs] = mesh;
    hash.add(positions, triangles);
}

std::string hash_body(const Body& body) {
    const auto& [body_name, model, closures] = body;
    const auto& [nodes, primitives, skins, materials, clips, hidden_primitives, notice,
                 constraints] = model;
    StreamHasher hash;
    hash.add(nodes.size(), primitives.size(), skins.size(), closures);
    for (const auto& [name, parent, rest, morph_weights, extras, morph_names, hidden, humanoid] :
         nodes) {
        hash.add(name, parent, to_matrix(rest), morph_weights);
    }
    for (const auto& [node, material, mesh, skin, per_vertex, influences, morph_targets] :
         primitives) {
        hash.add(node, skin);
        add_surface(hash, mesh);
        hash.add(influences, morph_targets);
    }
    for (const auto& [joints, joint_from_mesh] : skins) {
        hash.add(joints, joint_from_mesh);
    }
    return hash.hex();
}

void add_clip(StreamHasher& hash, const Clip& clip) {
    const auto& [name, duration, channels, alias, start, twin_of] = clip;
    hash.add(name, duration, channels.size());
    for (const auto& [node, property, morph_target, interpolation, times, values] : channels) {
        hash.add(node, property, morph_target, interpolation, times, values);
    }
}

std::string hash_clips(const Pairing& pairing) {
    const auto& [pairing_name, body, attachments, clips, rest, slips, spans, moves, mended] =
        pairing;
    StreamHasher hash;
    hash.add(rest);
    for (const int index : clips) {
        add_clip(hash, *whole_clip(pairing, index).keys);
    }
    for (const auto& [clip, from, to] : spans) {
        hash.add(body->model.clips[clip].name, from, to);
    }
    // A swing is checked even in a clip that its pairing skips.
    for (const Attachment& attachment : attachments) {
        if (attachment.shape.is_swing()) {
            add_clip(hash, *whole_clip(pairing, clip_of_swing(attachment)).keys);
        }
    }
    return hash.hex();
}

// An item's grips, fist and further shapes reach the check through its attachments.
void add_item(StreamHasher& hash, const BakedItem& item) {
    const auto& [name, mesh, parts, closures, grips, grip_assumed, fist, points, bore,
                 source_triangles, deviation_mm, licenses, changes, extras, kept, original, finish,
                 garment] = item;
    hash.add(name);
    add_surface(hash, mesh);
    hash.add(closures, parts.size());
    for (const auto& [part_name, first_triangle, triangles] : parts) {
        hash.add(part_name, first_triangle, triangles);
    }
}

void add_rig(StreamHasher& hash, const ItemRig& rig, int clip) {
    const auto& [file, scene, item, skeleton, node_of_triangle, bindings] = rig;
    for (const Node& node : skeleton.nodes) {
        hash.add(node.parent, to_matrix(node.rest));
    }
    add_clip(hash, skeleton.clips[clip]);
    for (const auto& [node, next_weight] : bindings) {
        hash.add(node, next_weight);
    }
}

void add_touch(StreamHasher& hash, const Touch& touch, const Pairing& pairing) {
    const auto& [bone, parts, clips, at_rest, max_mm, item] = touch;
    hash.add(bone, parts, at_rest, max_mm);
    // By name, so that a clip which is not tested changes nothing.
    for (const int clip : pairing.clips) {
        if (clip >= std::ssize(clips) || !clips[clip]) {
            hash.add(pairing.body->model.clips[clip].name);
        }
    }
}

struct AttachmentHashers {
    StreamHasher items;
    StreamHasher setup;
    StreamHasher fit;

    void add(const Attachment& attachment, const Pairing& pairing) {
        const auto& [socket, item, bone, hand, bone_from_item, grips, touches, limits, worn, shape,
                     clips, rig, rig_clip, item_touches, stays, home, handovers, hole, second_hands,
                     skinning, covers] = attachment;
        const auto& [hand_mm, held_mm, worn_mm, slack_mm, gap_mm, ground_mm, shows_mm] = limits;
        add_item(items, *item);
        if (rig) {
            add_rig(items, *rig, rig_clip);
        }
        fit.add(socket, bone, bone_from_item);
        if (skinning) {
            const auto& [skin, influences] = *skinning;
            items.add(skin.joints, skin.joint_from_mesh, influences);
        }
        if (covers) {
            setup.add(covers, shows_mm);
        }
        setup.add(socket, hand, worn, hand_mm, held_mm, worn_mm, grips.size(), touches.size());
        // A hole follows from the body and the socket. A limit that is off changes no hash.
        if (std::min({slack_mm, gap_mm, ground_mm}) < kInfinity) {
            setup.add(slack_mm, gap_mm, ground_mm, hole.has_value());
        }
        for (const auto& [name, its_hole, grip, held_in, limit_mm, place] : second_hands) {
            setup.add(its_hole.hand, limit_mm);
            for (const int clip : pairing.clips) {
                setup.add(static_cast<bool>(held_in[clip]));
            }
        }
        for (const auto& [clip, from, to] : stays) {
            setup.add(home, pairing.body->model.clips[clip].name, from, to);
        }
        for (const auto& [clip, grip] : handovers) {
            setup.add(grip.cylinder.from, grip.cylinder.to, grip.cylinder.radius, grip.hand);
        }
        for (const Touch& touch : item_touches) {
            setup.add(touch.item);
            add_touch(setup, touch, pairing);
        }
        if (!shape.is_base() || !home.empty()) {
            setup.add(is_there_in(attachment, kNone) || !pairing.rest);
            for (const int clip : pairing.clips) {
                setup.add(is_there_in(attachment, clip));
            }
        }
        for (const auto& [cylinder, grip_hand] : grips) {
            const auto& [from, to, radius] = cylinder;
            setup.add(from, to, radius, grip_hand);
        }
        for (const Touch& touch : touches) {
            add_touch(setup, touch, pairing);
            if (shape.is_swing()) {
                setup.add(static_cast<bool>(touch.clips[clip_of_swing(attachment)]));
            }
        }
    }
};

}  // namespace

std::vector<PairingHashes> hash_pairings(std::span<const Pairing> pairings) {
    std::map<const Body*, std::string> bodies;
    std::vector<PairingHashes> hashes;
    hashes.reserve(pairings.size());
    for (const Pairing& pairing : pairings) {
        std::string& body = bodies[pairing.body.get()];
        if (body.empty()) {
            body = hash_body(*pairing.body);
        }
        AttachmentHashers hashers;
        for (const Attachment& attachment : pairing.attachments) {
            hashers.add(attachment, pairing);
        }
        // Whether floating is meant is nowhere else.
        for (const Slip& slip : pairing.slips) {
            hashers.setup.add(slip.socket);
        }
        hashes.push_back({body, hashers.items.hex(), hashers.setup.hex(), hashers.fit.hex(),
                          hash_clips(pairing)});
    }
    return hashes;
}

}  // namespace haft

#include "validate/pictures/buried.h"

#include <algorithm>

#include "asset/pairing/moving.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "geometry/animation/bone_faces.h"
#include "validate/penetration/rigged_item.h"
#include "validate/pictures/crossing_lines.h"
#include "validate/pictures/overlap.h"

namespace haft::validate {
namespace {

constexpr std::size_t kMostMarkedGrips = 32;

template <typename RoleOf>
std::vector<RoleShell> named_shells(const RiggedSurface& rigged, const RoleOf& role_of) {
    std::vector<RoleShell> shells;
    for (const RiggedShell& shell : rigged.shells) {
        RoleShell made{.solidity = shell.solidity};
        std::ranges::transform(shell.faces, std::back_inserter(made.roles), role_of);
        if (std::ranges::any_of(made.roles, &FaceRole::named)) {
            std::ranges::transform(shell.faces, std::back_inserter(made.triangles),
                                   &Face::vertices);
            shells.push_back(std::move(made));
        }
    }
    return shells;
}

// `part` is null where the whole item is named.
BuriedSide buried_item_side(const Attachment& attachment, const RiggedSurface& rigged,
                            const Pose& pose, const Part* part) {
    BuriedSide side{rigged.rest, named_shells(rigged, [part](const Face& face) {
                        return FaceRole{part == nullptr ||
                                        (face.source >= part->first_triangle &&
                                         face.source < part->first_triangle + part->triangles)};
                    })};
    const Mat4 world_from_item = pose.world_from_node[attachment.bone] * attachment.bone_from_item;
    for (Vec3& position : side.positions) {
        position = transform_point(world_from_item, position);
    }
    return side;
}

std::vector<Vec3> rigged_positions(const RiggedSurface& rigged, const Pose& pose) {
    std::vector<Mat4> matrices;
    matrices.reserve(rigged.deformers.size());
    for (const Deformer& deformer : rigged.deformers) {
        const double weight = deformer.morph_node == kNone
                                  ? 1
                                  : pose.morph_weights[deformer.morph_node][deformer.morph_target];
        matrices.push_back(pose.world_from_node[deformer.node] * deformer.node_from_local * weight);
    }
    std::vector<Vec3> positions(rigged.rest.size(), Vec3(0));
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        for (const WeightedTerm& term : rigged.terms_of(vertex)) {
            positions[vertex] += Vec3(matrices[term.deformer] * term.value);
        }
    }
    return positions;
}

// `model` is the body's, or that of the garment that the finding names.
BuriedSide buried_body_side(const Model& model, const RiggedSurface& rigged, const Pose& pose,
                            const Attachment& attachment, std::size_t part,
                            const Finding& finding) {
    std::vector<bool> in_piece;
    for (const Primitive& primitive : model.primitives) {
        in_piece.insert(in_piece.end(), primitive.mesh.triangles.size(),
                        finding.subject.other || model.nodes[primitive.node].name == finding.piece);
    }
    std::vector<BoneFaces> hands;
    for (const HeldGrip& grip : grips_in(attachment, finding.subject.clip)) {
        if (grip.hand != kNone && hands.size() < kMostMarkedGrips) {
            hands.emplace_back(model, grip.hand);
        }
    }
    const int clip = finding.subject.clip;
    std::vector<BoneFaces> excused;
    for (const Touch& touch : attachment.touches) {
        if (touch.parts[part] && (clip == kNone ? touch.at_rest : touch.clips[clip]) &&
            touch.max_mm > finding.limit_mm) {
            excused.emplace_back(model, touch.bone);
        }
    }
    BuriedSide side{
        rigged_positions(rigged, pose), named_shells(rigged, [&](const Face& face) {
            const auto has_face = [&](const BoneFaces& bone) { return bone.has(face); };
            FaceRole role{in_piece[face.source] && std::ranges::none_of(excused, has_face)};
            for (std::size_t grip = 0; grip < hands.size(); ++grip) {
                role.hands |= hands[grip].has(face) ? 1U << grip : 0U;
            }
            return role;
        })};
    std::erase_if(side.shells, [&](const RoleShell& shell) {
        return !is_solid(shell.solidity) && finding.kind != ContactKind::kThrough;
    });
    return side;
}

std::vector<Cylinder> grips_in_world(const Attachment& attachment, const Pose& pose, int clip) {
    const Mat4 matrix = pose.world_from_node[attachment.bone] * attachment.bone_from_item;
    std::vector<Cylinder> grips;
    for (const auto& [cylinder, hand] : grips_in(attachment, clip)) {
        if (hand != kNone && grips.size() < kMostMarkedGrips) {
            grips.push_back({transform_point(matrix, cylinder.from),
                             transform_point(matrix, cylinder.to),
                             cylinder.radius * axis_scales(matrix).y});
        }
    }
    return grips;
}

}  // namespace

Playback playback_of(const Pairing& pairing, const Finding& finding) {
    return at_time(whole_clip(pairing, finding.subject.clip), finding.time);
}

std::size_t attachment_of(const Pairing& pairing, const Finding& finding) {
    return std::ranges::find_if(pairing.attachments,
                                [&](const Attachment& attachment) {
                                    return attachment.socket == finding.socket &&
                                           attachment.item->name == finding.item;
                                }) -
           pairing.attachments.begin();
}

Mesh buried_surface(const Pairing& pairing, const SurfaceCache& prepared, const Finding& finding) {
    const Model& model = pairing.body->model;
    const Pose pose = first_pose(model, playback_of(pairing, finding));
    const Attachment& attachment = pairing.attachments.at(attachment_of(pairing, finding));
    const std::vector<Part>& parts = attachment.item->parts;
    const auto part = static_cast<std::size_t>(finding.subject.part);
    // A swing divides a part into neighbouring runs of one name.
    Part whole = *std::ranges::find(parts, parts.at(part).name, &Part::name);
    for (const Part& run : parts) {
        if (run.name == whole.name) {
            whole.triangles = run.first_triangle + run.triangles - whole.first_triangle;
        }
    }
    const BuriedSide item =
        buried_item_side(attachment, prepared.of(*pairing.body, attachment), pose, &whole);
    const auto mark = [&](const BuriedSide& other, std::span<const Cylinder> meant) {
        return finding.kind == ContactKind::kThrough
                   ? crossing_surface(item, other, meant, finding.point)
                   : overlap_surface(item, other, meant, finding.depth_mm * kMillimetre);
    };
    const std::vector<Cylinder> grips = grips_in_world(attachment, pose, finding.subject.clip);
    if (!finding.subject.other) {
        return mark(
            buried_body_side(model, prepared.of(pairing.body), pose, attachment, part, finding),
            grips);
    }
    Mesh marked;
    for (const Attachment& other : pairing.attachments) {
        if (id_of(other) != finding.subject.other) {
            continue;
        }
        const RiggedSurface& rigged = prepared.of(*pairing.body, other);
        append(marked, other.skinning
                           ? mark(buried_body_side(prepared_garment_model(model, other), rigged,
                                                   pose, attachment, part, finding),
                                  grips)
                           : mark(buried_item_side(other, rigged, pose, nullptr), {}));
    }
    return marked;
}

}  // namespace haft::validate

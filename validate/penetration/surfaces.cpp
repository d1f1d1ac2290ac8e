#include "validate/penetration/surfaces.h"

#include <tbb/task_group.h>

#include <algorithm>
#include <set>

#include "geometry/animation/bone_faces.h"
#include "validate/penetration/body_regions.h"
#include "validate/penetration/rigged_item.h"

namespace haft::validate {
namespace {

std::vector<int> bones_that_matter(const Attachment& attachment) {
    std::vector<int> bones{attachment.hand};
    for (const HeldGrip& grip : attachment.grips) {
        bones.push_back(grip.hand);
    }
    for (const Handover& handover : attachment.handovers) {
        bones.push_back(handover.grip.hand);
    }
    for (const Touch& touch : attachment.touches) {
        bones.push_back(touch.bone);
    }
    std::erase(bones, kNone);
    std::ranges::sort(bones);
    bones.erase(std::unique(bones.begin(), bones.end()), bones.end());
    return bones;
}

ItemSurface item_surface(const Attachment& attachment, const RiggedSurface& rigged) {
    const BakedItem& item = *attachment.item;
    ItemSurface surface{.deformers = rigged.deformers, .positions = rigged.rest};
    if (attachment.rig && attachment.shape.kind == ShapeKind::kDrawnBow) {
        const Model& skeleton = attachment.rig->skeleton;
        surface.draw.emplace(skeleton, skeleton.clips[attachment.rig_clip],
                             std::span(rigged.deformers).subspan(1));
        surface.deformers[0].reach = surface.draw->reach();
    }
    surface.tree = build_skin_tree(rigged, [&item](const RiggedShell&, const Face& face) {
        const auto after = std::ranges::upper_bound(item.parts, std::size_t{face.source}, {},
                                                    &Part::first_triangle);
        return static_cast<int>(after - item.parts.begin()) - 1;
    });
    for (const RiggedShell& shell : rigged.shells) {
        std::ranges::transform(shell.faces, std::back_inserter(surface.shells.emplace_back()),
                               &Face::vertices);
    }
    return surface;
}

std::vector<int> node_of_each_triangle(const Model& model) {
    std::vector<int> nodes;
    for (const Primitive& primitive : model.primitives) {
        nodes.insert(nodes.end(), primitive.mesh.triangles.size(), primitive.node);
    }
    return nodes;
}

std::vector<int> part_of_each_triangle(const BakedItem& item) {
    std::vector<int> parts;
    for (int part = 0; part < std::ssize(item.parts); ++part) {
        parts.insert(parts.end(), item.parts[part].triangles, part);
    }
    return parts;
}

std::pair<const BakedItem*, const Skinning*> garment_key(const Attachment& garment) {
    return {garment.item.get(), garment.skinning.get()};
}

BodySurface body_surface(const std::shared_ptr<const Model>& source, const RiggedSurface& rigged,
                         const std::vector<int>& piece_of_triangle, const std::vector<int>& bones,
                         bool by_bone) {
    const Model& model = *source;
    std::vector<BoneFaces> faces_of_bone;
    faces_of_bone.reserve(bones.size());
    for (const int bone : bones) {
        faces_of_bone.emplace_back(model, bone);
    }
    BodySurface surface{.model = source, .deformers = rigged.deformers};
    if (by_bone) {
        surface.region_of_bone = region_of_each_bone(model, rigged);
    }
    BodyLabel label;
    const auto label_of = [&](const RiggedShell& shell, const Face& face) -> const BodyLabel& {
        label.piece = piece_of_triangle[face.source];
        label.sheet = !is_solid(shell.solidity);
        label.region =
            by_bone ? surface.region_of_bone[bone_of_triangle(model, face.source)] : kNone;
        label.bones.clear();
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            if (faces_of_bone[bone].has(face)) {
                label.bones.push_back(bones[bone]);
            }
        }
        return label;
    };
    // The tree groups labels by their numbers, so number them in the order of the skeleton.
    std::set<BodyLabel> labels;
    for (const RiggedShell& shell : rigged.shells) {
        for (const Face& face : shell.faces) {
            labels.insert(label_of(shell, face));
        }
    }
    surface.labels.assign(labels.begin(), labels.end());
    surface.tree = build_skin_tree(rigged, [&](const RiggedShell& shell, const Face& face) {
        return static_cast<int>(std::ranges::lower_bound(surface.labels, label_of(shell, face)) -
                                surface.labels.begin());
    });
    return surface;
}

int nearest_joint(const Model& model, int node) {
    for (int above = node; above != kNone; above = model.nodes[above].parent) {
        for (const Skin& skin : model.skins) {
            if (std::ranges::count(skin.joints, above) != 0) {
                return above;
            }
        }
    }
    return node;
}

}  // namespace

bool BodyLabel::is_under(int bone) const {
    return std::ranges::count(bones, bone) != 0;
}

Surfaces::Surfaces(std::span<const Pairing> pairings, const SurfaceCache& prepared, bool by_bone)
    : prepared_(prepared) {
    std::map<const Body*, std::shared_ptr<const Body>> shared;
    std::vector<std::pair<const Body*, const Attachment*>> distinct;
    for (const Pairing& pairing : pairings) {
        const Body* body = pairing.body.get();
        shared[body] = pairing.body;
        for (const Attachment& attachment : pairing.attachments) {
            bodies_[body][bones_that_matter(attachment)];
            if (!attachment.skinning) {
                if (items_.try_emplace({attachment.item.get(), attachment.worn}).second) {
                    distinct.emplace_back(body, &attachment);
                }
                continue;
            }
            const auto [entry, added] = garments_.try_emplace(garment_key(attachment));
            if (added) {
                distinct.emplace_back(body, &attachment);
            }
            for (const Attachment& other : pairing.attachments) {
                if (!other.skinning) {
                    entry->second[bones_that_matter(other)];
                }
            }
        }
    }
    tbb::task_group tasks;
    for (const auto& one : distinct) {
        tasks.run([this, &prepared, by_bone, &body = *one.first, &attachment = *one.second] {
            if (!attachment.skinning) {
                items_.at({attachment.item.get(), attachment.worn}) =
                    item_surface(attachment, prepared.of(body, attachment));
                return;
            }
            const auto model =
                std::make_shared<const Model>(prepared_garment_model(body.model, attachment));
            for (auto& [bones, surface] : garments_.at(garment_key(attachment))) {
                surface = body_surface(model, prepared.of(body, attachment),
                                       part_of_each_triangle(*attachment.item), bones, by_bone);
            }
        });
    }
    for (auto& entry : bodies_) {
        tasks.run([&entry, &prepared, by_bone, body = shared.at(entry.first)] {
            for (auto& [bones, surface] : entry.second) {
                surface = body_surface({body, &body->model}, prepared.of(body),
                                       node_of_each_triangle(body->model), bones, by_bone);
            }
        });
    }
    tasks.wait();
}

const ItemSurface& Surfaces::item(const Attachment& attachment) const {
    return items_.at({attachment.item.get(), attachment.worn});
}

const BodySurface& Surfaces::body(const Body& body, const Attachment& attachment) const {
    return bodies_.at(&body).at(bones_that_matter(attachment));
}

const BodySurface& Surfaces::garment(const Attachment& garment,
                                     const Attachment& attachment) const {
    return garments_.at(garment_key(garment)).at(bones_that_matter(attachment));
}

int bone_of_triangle(const Model& model, std::size_t triangle) {
    auto primitive = model.primitives.begin();
    for (; triangle >= primitive->mesh.triangles.size(); ++primitive) {
        triangle -= primitive->mesh.triangles.size();
    }
    if (primitive->skin == kNone) {
        return nearest_joint(model, primitive->node);
    }
    const std::size_t count = primitive->influences_per_vertex;
    const auto influences_of = [&](std::uint32_t vertex) {
        return std::span(primitive->influences).subspan(vertex * count, count);
    };
    const Triangle& vertices = primitive->mesh.triangles[triangle];
    Influence most;
    for (const std::uint32_t vertex : vertices) {
        for (const Influence& candidate : influences_of(vertex)) {
            float sum = 0;
            for (const std::uint32_t other : vertices) {
                for (const auto& [joint, weight] : influences_of(other)) {
                    sum += joint == candidate.joint ? weight : 0;
                }
            }
            if (sum > most.weight || (sum == most.weight && candidate.joint < most.joint)) {
                most = {candidate.joint, sum};
            }
        }
    }
    return model.skins[primitive->skin].joints[most.joint];
}

}  // namespace haft::validate

#include "validate/penetration/rigged_item.h"

#include <algorithm>
#include <cstdint>
#include <iterator>

#include "asset/generated/item_rig.h"
#include "asset/pairing/posing.h"
#include "geometry/surface/prepare.h"

namespace haft::validate {
namespace {

// A model has one closure a primitive, so each run of the item's triangles with one closure takes a
// copy of `vertices`. Triangles keep their order, and so their parts.
std::vector<Closure> add_closure_runs(Model& model, const Primitive& vertices,
                                      const BakedItem& item) {
    std::vector<Closure> closures;
    for (std::size_t at = 0; at < item.mesh.triangles.size(); ++at) {
        const Closure closure = item.closures.empty() ? Closure::kByHoles : item.closures[at];
        if (closures.empty() || closures.back() != closure) {
            closures.push_back(closure);
            model.primitives.push_back(vertices);
        }
        model.primitives.back().mesh.triangles.push_back(item.mesh.triangles[at]);
    }
    return closures;
}

// Returns the closure of each primitive.
std::vector<Closure> add_garment(Model& model, const Attachment& garment) {
    Primitive vertices = garment_primitive(garment, garment.item->mesh);
    vertices.mesh = {.positions = garment.item->mesh.positions};
    model.skins = {garment.skinning->skin};
    return add_closure_runs(model, vertices, *garment.item);
}

}  // namespace

RiggedSurface prepare_rigged_item(const Attachment& attachment) {
    const BakedItem& item = *attachment.item;
    Model model{.nodes = attachment.rig->skeleton.nodes};
    bind_at_rest(model, 0, static_cast<int>(model.nodes.size()));
    Primitive vertices{.node = 0,
                       .mesh = {.positions = item.mesh.positions},
                       .skin = 0,
                       .influences_per_vertex = 2};
    for (const auto [node, weight] : attachment.rig->bindings) {
        const auto joint = static_cast<std::uint32_t>(node);
        vertices.influences.insert(vertices.influences.end(),
                                   {{joint, 1 - weight}, {weight > 0 ? joint + 1 : 0, weight}});
    }
    const std::vector<Closure> closures = add_closure_runs(model, vertices, item);
    RiggedSurface surface = prepare_surface(model, closures);
    surface.deformers.insert(surface.deformers.begin(), Deformer{.reach = {Vec3(0), Vec3(0)}});
    for (WeightedTerm& term : surface.terms) {
        ++term.deformer;
    }
    return surface;
}

RiggedSurface prepare_garment(const Model& body, const Attachment& garment) {
    Model model{.nodes = body.nodes};
    // What a bone hides at rest is prepared at the size that a clip gives it.
    for (const Clip& clip : body.clips) {
        std::ranges::copy_if(
            clip.channels, std::back_inserter(model.clips.emplace_back().channels),
            [](const Channel& channel) { return channel.property == Property::kScale; });
    }
    const std::vector<Closure> closures = add_garment(model, garment);
    return prepare_surface(model, closures, Openings::kCapSnug);
}

Model prepared_garment_model(const Model& body, const Attachment& garment) {
    Model model{.nodes = body.nodes};
    add_garment(model, garment);
    return model;
}

void graft_swing(const Attachment& swing, Model& skeleton, Clip& keys) {
    const int first = static_cast<int>(skeleton.nodes.size());
    for (Node node : swing.rig->skeleton.nodes) {
        node.parent += node.parent == kNone ? 0 : first;
        skeleton.nodes.push_back(std::move(node));
    }
    for (const Channel& channel : swing.rig->skeleton.clips[swing.rig_clip].channels) {
        keys.channels.emplace_back(channel).node += first;
    }
}

}  // namespace haft::validate

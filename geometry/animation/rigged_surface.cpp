#include "geometry/animation/rigged_surface.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace haft {
namespace {

class ModelRigger {
public:
    ModelRigger(const Model& model, RiggedSurface& surface) : model_(model), surface_(surface) {
        for (const Clip& clip : model.clips) {
            for (const Channel& channel : clip.channels) {
                if (channel.property == Property::kWeight) {
                    animated_morphs_.emplace(channel.node, channel.morph_target);
                }
            }
        }
    }

    void add(const Primitive& primitive, const std::vector<Vec3>& rest) {
        const Skin* skin = primitive.skin == kNone ? nullptr : &model_.skins[primitive.skin];
        const std::size_t count = primitive.influences_per_vertex;
        const std::size_t stride = primitive.morph_targets.size() + 1;
        std::vector<std::uint32_t> known((skin != nullptr ? skin->joints.size() : 1) * stride,
                                         kUnknown);
        const std::vector<bool> animated = animated_targets(primitive);
        for (std::size_t vertex = 0; vertex < rest.size(); ++vertex) {
            terms_.clear();
            const Vec3 position = gather_offsets(primitive, vertex, animated);
            if (skin == nullptr) {
                add_terms(primitive, position, primitive.node, Mat4(1), 1, known);
            }
            for (std::size_t at = 0; skin != nullptr && at < count; ++at) {
                if (const auto& [joint, weight] = primitive.influences[vertex * count + at];
                    weight > 0) {
                    add_terms(primitive, position, skin->joints[joint],
                              skin->joint_from_mesh[joint], weight,
                              std::span(known).subspan(joint * stride, stride));
                }
            }
            add_rigged_vertex(surface_, rest[vertex], terms_);
        }
    }

    // Growing the list by doubling would for a moment need its memory twice.
    void reserve() {
        std::size_t terms = 0;
        for (const Primitive& primitive : model_.primitives) {
            const std::size_t joints =
                primitive.skin == kNone
                    ? primitive.mesh.positions.size()
                    : std::ranges::count_if(primitive.influences,
                                            [](const Influence& one) { return one.weight > 0; });
            std::size_t offsets = 0;
            for (const std::vector<Vec3>& target : primitive.morph_targets) {
                offsets += target.size() - std::ranges::count(target, Vec3(0));
            }
            terms += joints +
                     offsets * joints / std::max<std::size_t>(primitive.mesh.positions.size(), 1);
        }
        surface_.terms.reserve(terms + terms / 4);
    }

private:
    static constexpr std::uint32_t kUnknown = ~std::uint32_t{0};

    [[nodiscard]] std::vector<bool> animated_targets(const Primitive& primitive) const {
        std::vector<bool> animated(primitive.morph_targets.size());
        for (int target = 0; target < std::ssize(animated); ++target) {
            animated[target] = animated_morphs_.contains({primitive.node, target});
        }
        return animated;
    }

    // Returns the vertex's position. A morph target that no clip moves is only a part of that.
    Vec3 gather_offsets(const Primitive& primitive, std::size_t vertex,
                        const std::vector<bool>& animated) {
        offsets_.clear();
        Vec3 position = primitive.mesh.positions[vertex];
        const std::vector<double>& held = model_.nodes[primitive.node].morph_weights;
        for (int target = 0; target < std::min(std::ssize(animated), std::ssize(held)); ++target) {
            const Vec3& offset = primitive.morph_targets[target][vertex];
            if (!animated[target]) {
                position += held[target] * offset;
            } else if (offset != Vec3(0)) {
                offsets_.emplace_back(target, offset);
            }
        }
        return position;
    }

    // `known` has the deformers of this node that are numbered already: by target, then its own.
    void add_terms(const Primitive& primitive, const Vec3& position, int node,
                   const Mat4& node_from_mesh, double weight, std::span<std::uint32_t> known) {
        const Mat3 axes(node_from_mesh);
        for (const auto& [target, offset] : offsets_) {
            if (known[target] == kUnknown) {
                known[target] = deformer(node, primitive.node, target);
            }
            terms_.push_back({known[target], Vec4(weight * (axes * offset), 0)});
        }
        if (known.back() == kUnknown) {
            known.back() = deformer(node, kNone, 0);
        }
        terms_.push_back(
            {known.back(), weight * Vec4(transform_point(node_from_mesh, position), 1)});
    }

    std::uint32_t deformer(int node, int morph_node, int morph_target) {
        const auto [entry, added] =
            deformers_.try_emplace({node, morph_node, morph_target},
                                   static_cast<std::uint32_t>(surface_.deformers.size()));
        if (added) {
            surface_.deformers.push_back(
                {.node = node, .morph_node = morph_node, .morph_target = morph_target});
        }
        return entry->second;
    }

    const Model& model_;
    RiggedSurface& surface_;
    std::set<std::pair<int, int>> animated_morphs_;
    std::map<std::tuple<int, int, int>, std::uint32_t> deformers_;
    std::vector<std::pair<int, Vec3>> offsets_;  // Of one vertex, with their targets.
    std::vector<WeightedTerm> terms_;
};

}  // namespace

Mat4 world_from_deformer(const Deformer& deformer, const Pose& pose) {
    const Mat4& node = pose.world_from_node[deformer.node];
    if (deformer.morph_node == kNone) {
        return node * deformer.node_from_local;
    }
    const std::vector<double>& weights = pose.morph_weights[deformer.morph_node];
    return {Mat3(node) *
            (deformer.morph_target < std::ssize(weights) ? weights[deformer.morph_target] : 0.0)};
}

RiggedSurface rig_vertices(const Model& model, const Pose& rest) {
    RiggedSurface surface;
    ModelRigger rigger(model, surface);
    rigger.reserve();
    for (const Primitive& primitive : model.primitives) {
        rigger.add(primitive, posed_positions(model, primitive, rest));
    }
    return surface;
}

RiggedSurface rig_vertices(std::span<const Vec3> positions) {
    RiggedSurface surface;
    surface.deformers.emplace_back();
    for (const Vec3& position : positions) {
        WeightedTerm term{0, Vec4(position, 1)};
        add_rigged_vertex(surface, position, {&term, 1});
    }
    return surface;
}

// Joins terms that share a deformer, and keeps deformers in order so that a vertex sums to the same
// bits in every block that holds it.
void add_rigged_vertex(RiggedSurface& surface, const Vec3& rest, std::span<WeightedTerm> terms) {
    std::ranges::sort(terms, {}, &WeightedTerm::deformer);
    for (const WeightedTerm& term : terms) {
        if (surface.terms.size() > surface.first_term.back() &&
            surface.terms.back().deformer == term.deformer) {
            surface.terms.back().value += term.value;
        } else {
            surface.terms.push_back(term);
        }
    }
    for (std::size_t at = surface.first_term.back(); at < surface.terms.size(); ++at) {
        const auto& [deformer, value] = surface.terms[at];
        surface.deformers[deformer].reach.add(value.w > 0 ? Vec3(value) / value.w : Vec3(value));
    }
    surface.rest.push_back(rest);
    surface.first_term.push_back(static_cast<std::uint32_t>(surface.terms.size()));
}

}  // namespace haft

#pragma once

// Refitting nodes and skinning blocks, on demand.

#include "validate/penetration/kernels/kernels.h"
#include "validate/penetration/kernels/vectors.h"

namespace haft::validate::HAFT_ISA {

struct Affine {
    Vectors x;
    Vectors y;
    Vectors z;
    Vectors offset;
};

HAFT_INLINE Affine load(const Matrices& matrices) {
    return {matrices[0], matrices[1], matrices[2], matrices[3]};
}

HAFT_INLINE Affine deformer_in(const PosedSurface& surface, std::uint32_t deformer) {
    const Matrices& eight = surface.deformers[deformer / kLanes];
    const int lane = static_cast<int>(deformer % kLanes);
    return {spread(eight[0], lane), spread(eight[1], lane), spread(eight[2], lane),
            spread(eight[3], lane)};
}

HAFT_INLINE Vectors apply_linear(const Affine& map, const Vectors& vector) {
    return moved_by(moved_by(map.x * vector.x, map.y, vector.y), map.z, vector.z);
}

/// Half the size of a box that holds a transformed box.
HAFT_INLINE Vectors transformed_half(const Affine& map, const Vectors& half) {
    return abs(map.x) * half.x + abs(map.y) * half.y + abs(map.z) * half.z;
}

// A skinned vertex is a weighted mean of where its joints would each put it, so it lies in any box
// that holds all those positions. Morph offsets then add to that box.
inline PosedNode* pose_node(const SkinTree& tree, PosedSurface& surface, const TreeNode& node) {
    Extents joints{Vectors(kFar), Vectors(-kFar)};
    Extents morphs{Vectors(0.0F), Vectors(0.0F)};
    for (std::uint32_t at = 0; at < node.term_count; ++at) {
        const BranchTerm& term = tree.branch_terms[node.first_term + at];
        const Affine map = deformer_in(surface, term.deformer);
        const Vectors centre = apply_linear(map, term.centre) + map.offset;
        const Vectors half = transformed_half(map, term.half);
        if (term.morph) {
            morphs = {morphs.low + centre - half, morphs.high + centre + half};
        } else {
            // Skinning rounds differently, and a ray must not slip past a box that it grazes.
            const Vectors padded = half + (abs(centre) + half + Vectors(1.0F)) * 2e-6F;
            const Mask moves = Lanes(term.weight) > 0.0F;
            joints = {select(moves, min(joints.low, centre - padded), joints.low),
                      select(moves, max(joints.high, centre + padded), joints.high)};
        }
    }
    auto* posed = surface.arena.make<PosedNode>();
    store({joints.low + morphs.low, joints.high + morphs.high}, posed->boxes);
    posed->nodes = {};
    posed->blocks = {};
    return posed;
}

inline void pose_block(const SkinTree& tree, PosedSurface& surface, const TreeNode& node,
                       PosedNode& posed, int lane) {
    const TreeBlock& block = tree.blocks[node.child[lane]];
    Triangles faces{Vectors(0.0F), Vectors(0.0F), Vectors(0.0F)};
    for (const BlockTerm& term : tree.terms_of(block)) {
        const Affine map = deformer_in(surface, term.deformer);
        faces.a = faces.a + (apply_linear(map, term.point[0]) + map.offset * term.weight[0]);
        faces.b = faces.b + (apply_linear(map, term.point[1]) + map.offset * term.weight[1]);
        faces.c = faces.c + (apply_linear(map, term.point[2]) + map.offset * term.weight[2]);
    }
    PosedBlock& corners = *(posed.blocks[lane] = surface.arena.make<PosedBlock>());
    faces.a.store(corners[0]);
    faces.b.store(corners[1]);
    faces.c.store(corners[2]);
    store_union(extents_of(faces), posed.boxes, lane);
}

// A vertex's chord error is the weighted mean of its joints', plus those of its morph
// targets.
HAFT_INLINE Lanes branch_chord_errors(const Sweep& sweep, const TreeNode& node) {
    Lanes sum = 0.0F;
    Lanes most = 0.0F;
    Lanes morphs = 0.0F;
    for (std::uint32_t at = 0; at < node.term_count; ++at) {
        const BranchTerm& term = sweep.tree->branch_terms[node.first_term + at];
        const Lanes chord_error = select(
            Lanes(term.weight) > 0.0F,
            sweep.chord_errors[term.deformer / kLanes][static_cast<int>(term.deformer % kLanes)],
            0.0F);
        if (term.morph) {
            morphs = morphs + chord_error;
        } else {
            sum = sum + chord_error * term.weight;
            most = max(most, chord_error);
        }
    }
    return min(sum, most) + morphs;
}

inline SweptNode* sweep_node(Sweep& sweep, int index, PosedNode*& from, PosedNode*& to) {
    const TreeNode& node = sweep.tree->nodes[index];
    if (from == nullptr) {
        from = pose_node(*sweep.tree, *sweep.from, node);
    }
    if (to == nullptr) {
        to = pose_node(*sweep.tree, *sweep.to, node);
    }
    auto* swept = sweep.arena.make<SweptNode>();
    store(joined(load(from->boxes), load(to->boxes)), swept->boxes);
    (from == to && !sweep.has_slack ? Lanes(0.0F) : branch_chord_errors(sweep, node))
        .store(swept->chord_error);
    swept->nodes = {};
    swept->shape = &node;
    swept->from = from;
    swept->to = to;
    swept->skinned = 0;
    swept->index = index;
    return swept;
}

[[gnu::noinline]] inline void open_branch(Sweep& sweep, SweptNode& node, int lane) {
    node.nodes[lane] =
        sweep_node(sweep, node.shape->child[lane], node.from->nodes[lane], node.to->nodes[lane]);
    store_union(load(node.nodes[lane]->boxes), node.boxes, lane);
}

HAFT_INLINE SweptNode& child_of(Sweep& sweep, SweptNode& node, int lane) {
    if (node.nodes[lane] == nullptr) {
        open_branch(sweep, node, lane);
    }
    return *node.nodes[lane];
}

inline SweptNode& open_from_top(Sweep& sweep, int index) {
    const TreeNode& node = sweep.tree->nodes[index];
    const int lane = node.lane_in_parent;
    if (node.parent != kNone) {
        return child_of(sweep, open_from_top(sweep, node.parent), lane);
    }
    if (sweep.tops[lane] == nullptr) {
        sweep.tops[lane] = sweep_node(sweep, index, sweep.from->tops[lane], sweep.to->tops[lane]);
    }
    return *sweep.tops[lane];
}

HAFT_INLINE SweptNode& open(Sweep& sweep, int index) {
    SweptNode*& recent = sweep.recent[static_cast<std::size_t>(index) % sweep.recent.size()];
    if (recent == nullptr || recent->index != index) {
        recent = &open_from_top(sweep, index);
    }
    return *recent;
}

[[gnu::noinline]] inline void skin_both_ends(Sweep& sweep, SweptNode& node, int lane) {
    if (node.from->blocks[lane] == nullptr) {
        pose_block(*sweep.tree, *sweep.from, *node.shape, *node.from, lane);
    }
    if (node.to->blocks[lane] == nullptr) {
        pose_block(*sweep.tree, *sweep.to, *node.shape, *node.to, lane);
    }
    const Extents both = joined(load(node.from->boxes), load(node.to->boxes));
    store({max(both.low, node.boxes.min), min(both.high, node.boxes.max)}, node.boxes);
    node.skinned |= 1U << lane;
}

/// A block at both ends of a sweep.
struct BlockEnds {
    const PosedBlock& from;
    const PosedBlock& to;

    [[nodiscard]] HAFT_INLINE bool still() const { return &from == &to; }

    [[nodiscard]] HAFT_INLINE Extents extents() const {
        return still() ? extents_of(load(from))
                       : joined(extents_of(load(from)), extents_of(load(to)));
    }

    [[nodiscard]] HAFT_INLINE Triangles halfway() const {
        if (still()) {
            return load(from);
        }
        const auto [a, b, c] = load(from);
        return {moved_by(a, to[0] - a, 0.5F), moved_by(b, to[1] - b, 0.5F),
                moved_by(c, to[2] - c, 0.5F)};
    }
};

HAFT_INLINE BlockEnds block_of(Sweep& sweep, SweptNode& node, int lane) {
    if ((node.skinned >> lane & 1U) == 0) {
        skin_both_ends(sweep, node, lane);
    }
    return {*node.from->blocks[lane], *node.to->blocks[lane]};
}

inline SweptBlock posed_block(Sweep& sweep, int index, int lane) {
    SweptNode& node = open(sweep, index);
    const BlockEnds block = block_of(sweep, node, lane);
    return {&block.from, &block.to, node.chord_error[lane]};
}

HAFT_INLINE bool is_block(const SweptNode& node, int lane) {
    return (node.shape->blocks >> lane & 1U) != 0;
}

HAFT_INLINE const TreeBlock& block_shape(const Sweep& sweep, const SweptNode& node, int lane) {
    return sweep.tree->blocks[node.shape->child[lane]];
}

HAFT_INLINE FaceId face_id(const SweptNode& node, int lane, int block_lane) {
    return {node.index, static_cast<std::uint8_t>(lane), static_cast<std::uint8_t>(block_lane)};
}

/// The branches that may hold a wanted face.
HAFT_INLINE unsigned wanted_branches(const SweptNode& node, LabelFilter wanted) {
    unsigned branches = node.shape->branches;
    for (unsigned left = wanted != nullptr ? branches : 0; left != 0; left &= left - 1) {
        const int label = node.shape->label[first_bit(left)];
        if (label != kMixedLabels && wanted[label] == 0) {
            branches &= ~(1U << first_bit(left));
        }
    }
    return branches;
}

inline void skin_all_below(Sweep& sweep, SweptNode& node) {
    for (unsigned left = node.shape->branches; left != 0; left &= left - 1) {
        const int lane = first_bit(left);
        if (is_block(node, lane)) {
            block_of(sweep, node, lane);
        } else {
            skin_all_below(sweep, child_of(sweep, node, lane));
            store_union(load(node.nodes[lane]->boxes), node.boxes, lane);
        }
    }
}

inline void skin_all(Sweep& sweep) {
    for (std::size_t shell = 0; shell < sweep.tree->shells.size(); shell += kLanes) {
        skin_all_below(sweep,
                       open(sweep, sweep.tree->nodes[sweep.tree->shells[shell].root].parent));
    }
}

inline void measure_chord_errors(std::span<const Boxes> reach, const Matrices* from,
                                 const Matrices* to, const Matrices* between, float fraction,
                                 Floats* chord_errors) {
    for (std::size_t at = 0; at < reach.size(); ++at) {
        const auto off_path = [&](int column) {
            const Vectors first = from[at][column];
            return (between[at][column] - first) - (to[at][column] - first) * fraction;
        };
        const Affine off{off_path(0), off_path(1), off_path(2), off_path(3)};
        const auto [low, high] = load(reach[at]);
        const Vectors most = abs(apply_linear(off, (low + high) * 0.5F) + off.offset) +
                             transformed_half(off, (high - low) * 0.5F);
        max(chord_errors[at], length(most)).store(chord_errors[at]);
    }
}

}  // namespace haft::validate::HAFT_ISA

#pragma once

// Whether a swept surface keeps clear of a box or a prism.

#include "validate/penetration/kernels/posing.h"

namespace haft::validate::HAFT_ISA {

/// Anything called clear is clear by this much, which is more than `inside` is unsure of.
constexpr float kLeastGap = 2e-5F;

inline unsigned faces_in(Sweep& sweep, int index, int lane, const FloatBox& box) {
    SweptNode& node = open(sweep, index);
    const TreeBlock& block = block_shape(sweep, node, lane);
    return bits(greatest_axis(gaps(block_of(sweep, node, lane).extents(), load(box))) <= 0.0F) &
           block.faces & ~block.caps;
}

inline bool box_touches_below(Sweep& sweep, SweptNode& node, const FloatBox& box,
                              MotionError& motion_error) {
    const Lanes margin = Lanes(node.chord_error) + kLeastGap;
    for (unsigned left = bits(greatest_axis(gaps(load(node.boxes), load(box))) <= margin);
         left != 0; left &= left - 1) {
        const int lane = first_bit(left);
        if (!is_block(node, lane)) {
            if (box_touches_below(sweep, child_of(sweep, node, lane), box, motion_error)) {
                return true;
            }
            continue;
        }
        const BlockEnds block = block_of(sweep, node, lane);
        if (bits(greatest_axis(gaps(block.extents(), load(box))) <=
                 node.chord_error[lane] + kLeastGap) != 0) {
            motion_error = {
                node.chord_error[lane],
                block.still() ? 0 : greatest(length(Vectors(block.to[0]) - block.from[0]))};
            return true;
        }
    }
    return false;
}

inline bool box_touches(Sweep& sweep, int root, const FloatBox& box, MotionError& motion_error) {
    return box_touches_below(sweep, open(sweep, root), box, motion_error);
}

/// A prism's triangle at its start (0) or its end (1), in every lane.
HAFT_INLINE Triangles prism_end(const Prism& prism, int end) {
    return {spread(prism.corners, 4 * end), spread(prism.corners, 4 * end + 1),
            spread(prism.corners, 4 * end + 2)};
}

/// How far `faces` lie beyond `others` along an axis, and how far before them.
struct Spacing {
    Lanes beyond;
    Lanes before;
};

HAFT_INLINE Spacing spacing_along(const Vectors& axis, const Triangles& faces,
                                  const Triangles& others) {
    const Lanes a = dot(axis, faces.a);
    const Lanes b = dot(axis, faces.b);
    const Lanes c = dot(axis, faces.c);
    const Lanes p = dot(axis, others.a);
    const Lanes q = dot(axis, others.b);
    const Lanes r = dot(axis, others.c);
    return {min(min(a, b), c) - max(max(p, q), r), min(min(p, q), r) - max(max(a, b), c)};
}

// The separating axis test. Vertices travel straight, so an axis that parts two triangles the same
// way round at both ends of the sweep parts them all through it.
struct CrossingSearch {
    Sweep& sweep;
    const Prism& prism;
    float slack;
    bool prism_still;

    [[nodiscard]] HAFT_INLINE unsigned parted_by(const Vectors& axis, const BlockEnds& block,
                                                 float margin) const {
        Spacing spacing = spacing_along(axis, load(block.from), prism_end(prism, 0));
        if (!block.still() || !prism_still) {
            const Spacing last = spacing_along(axis, load(block.to), prism_end(prism, 1));
            spacing = {min(spacing.beyond, last.beyond), min(spacing.before, last.before)};
        }
        // The tiny constant keeps an axis whose square underflows from showing a false gap.
        return bits(max(spacing.beyond, spacing.before) > length(axis) * margin + 1e-18F);
    }

    [[nodiscard]] unsigned crossing_in(const BlockEnds& block, float margin) const {
        unsigned left = bits(greatest_axis(gaps(block.extents(), load(prism.box))) <= margin);
        if (left == 0) {
            return 0;
        }
        const Triangles faces = block.halfway();
        const Triangles first = prism_end(prism, 0);
        const Triangles last = prism_end(prism, 1);
        const std::array<Vectors, 3> sides{faces.b - faces.a, faces.c - faces.b, faces.a - faces.c};
        const std::array<Vectors, 3> own{(first.b - first.a) + (last.b - last.a),
                                         (first.c - first.b) + (last.c - last.b),
                                         (first.a - first.c) + (last.a - last.c)};
        left &= ~(parted_by(cross(sides[0], sides[1]), block, margin) |
                  parted_by(cross(own[0], own[1]), block, margin));
        for (int side = 0; side < 3 && left != 0; ++side) {
            for (const Vectors& other : sides) {
                left &= ~parted_by(cross(own[side], other), block, margin);
            }
        }
        return left;
    }

    FaceId visit(SweptNode& node) {
        Floats margin;
        max(Lanes(node.chord_error) + (prism.chord_error - slack), kLeastGap).store(margin);
        for (unsigned left = bits(greatest_axis(gaps(load(node.boxes), load(prism.box))) <= margin);
             left != 0; left &= left - 1) {
            const int lane = first_bit(left);
            if (!is_block(node, lane)) {
                if (const FaceId face = visit(child_of(sweep, node, lane)); face.exists()) {
                    return face;
                }
            } else if (const unsigned found =
                           crossing_in(block_of(sweep, node, lane), margin[lane]);
                       found != 0) {
                return face_id(node, lane, first_bit(found));
            }
        }
        return {};
    }

    // Fills `faces` from `count` on, and returns the new count.
    std::size_t list(SweptNode& node, LabelFilter wanted, FaceId* faces, std::size_t count,
                     std::size_t most) {
        Floats margin;
        (Lanes(node.chord_error) + (prism.chord_error + kLeastGap)).store(margin);
        unsigned left = bits(greatest_axis(gaps(load(node.boxes), load(prism.box))) <= margin);
        for (; left != 0 && count < most; left &= left - 1) {
            const int lane = first_bit(left);
            if (const int label = node.shape->label[lane];
                label != kMixedLabels && wanted[label] == 0) {
                continue;
            }
            if (!is_block(node, lane)) {
                count = list(child_of(sweep, node, lane), wanted, faces, count, most);
                continue;
            }
            for (unsigned found = crossing_in(block_of(sweep, node, lane), margin[lane]) &
                                  block_shape(sweep, node, lane).faces;
                 found != 0 && count < most; found &= found - 1) {
                faces[count++] = face_id(node, lane, first_bit(found));
            }
        }
        return count;
    }
};

HAFT_INLINE bool is_still(const Prism& prism) {
    const Vectors corners = prism.corners;
    return bits(greatest_axis(abs(corners - other_end(corners))) > 0.0F) == 0;
}

inline FaceId crossing_face(Sweep& sweep, int root, const Prism& prism, float slack) {
    return CrossingSearch{sweep, prism, slack, is_still(prism)}.visit(open(sweep, root));
}

inline std::size_t crossing_faces(Sweep& sweep, int root, const Prism& prism, LabelFilter wanted,
                                  FaceId* faces, std::size_t most) {
    return CrossingSearch{sweep, prism, 0, is_still(prism)}.list(open(sweep, root), wanted, faces,
                                                                 0, most);
}

}  // namespace haft::validate::HAFT_ISA

#pragma once

// Bounds on a distance over a whole prism, from values at its six corners.

#include "validate/penetration/kernels/posing.h"

namespace haft::validate::HAFT_ISA {

/// One face of a block, at the start in lanes 0 to 3 and at the end in lanes 4 to 7.
HAFT_INLINE Triangles face_at_ends(const BlockEnds& block, int block_lane) {
    const auto corner = [&](int at) __attribute__((always_inline)) {
        return select(mask_of(0x0F), spread(block.from[at], block_lane),
                      spread(block.to[at], block_lane));
    };
    return {corner(0), corner(1), corner(2)};
}

HAFT_INLINE void set_corners(Prism& prism, const Vectors& corners) {
    corners.store(prism.corners);
    prism.box.min.x = least(corners.x);
    prism.box.min.y = least(corners.y);
    prism.box.min.z = least(corners.z);
    prism.box.max.x = greatest(corners.x);
    prism.box.max.y = greatest(corners.y);
    prism.box.max.z = greatest(corners.z);
}

inline void make_prism(Sweep& sweep, FaceId face, const Patch& patch, Prism& prism) {
    SweptNode& node = open(sweep, face.node);
    const auto [a, b, c] = face_at_ends(block_of(sweep, node, face.lane), face.block_lane);
    const Mask second = mask_of(0x22);
    const Mask third = mask_of(0x44);
    const Lanes u = select(second, patch[1].x, select(third, patch[2].x, patch[0].x));
    const Lanes v = select(second, patch[1].y, select(third, patch[2].y, patch[0].y));
    set_corners(prism, a + (b - a) * u + (c - a) * v);
    prism.chord_error = node.chord_error[face.lane];
}

inline void push_out(Sweep& sweep, FaceId face, const Float3& toward, float reach,
                     const Prism& prism, Prism& moved, Floats& heights) {
    const auto [a, b, c] =
        face_at_ends(block_of(sweep, open(sweep, face.node), face.lane), face.block_lane);
    const Vectors across = cross(b - a, c - a);
    const Lanes side = dot(across, Vectors(toward) - a);
    const Lanes size = max(length(across), 1e-15F);
    const Vectors normal = across * (select(side + swapped<4>(side) < 0.0F, -1.0F, 1.0F) / size);
    set_corners(moved, prism.corners + normal * reach);
    moved.chord_error = prism.chord_error;
    dot(normal, Vectors(prism.corners) - a).store(heights);
}

inline bool push_over(Sweep& sweep, FaceId face, float reach, const Prism& prism, Prism& moved) {
    const auto corner = [&](int at) __attribute__((always_inline)) {
        return select(mask_of(0x0F), spread(prism.corners, at), spread(prism.corners, at + 4));
    };
    const Vectors across = cross(corner(1) - corner(0), corner(2) - corner(0));
    const Vectors step = across * (reach / max(length(across), 1e-15F));
    const Vectors corners = prism.corners + step;
    const auto [a, b, c] =
        face_at_ends(block_of(sweep, open(sweep, face.node), face.lane), face.block_lane);
    const Lanes ahead =
        max(max(dot(step, a - corners), dot(step, b - corners)), dot(step, c - corners));
    if (bits(ahead < 0.0F) != 0xFF) {
        return false;
    }
    set_corners(moved, corners);
    moved.chord_error = prism.chord_error;
    return true;
}

// Distance to one triangle is convex, so over a still patch it is at most the interpolation of its
// corners. In a sweep each corner is paired with a point that slides over the moving face from its
// nearest at the start to its nearest at the end. That point leaves a straight path by at most a
// quarter of how much its slide differs between the two ends.
inline void distance_upper_bound(Sweep& sweep, FaceId face, const Prism& prism,
                                 CornerBound& bound) {
    SweptNode& node = open(sweep, face.node);
    const Triangles ends = face_at_ends(block_of(sweep, node, face.lane), face.block_lane);
    const Vectors corners = prism.corners;
    const Closest closest = closest_on(ends, corners);
    if (sweep.from == sweep.to && !sweep.has_slack) {
        sqrt(closest.squared).store(bound.values);
        const Vectors shift = other_end(corners) - corners;
        bound.motion_error = {0, std::sqrt(greatest(dot(shift, shift)))};
        return;
    }
    const Vectors a_moves = other_end(ends.a) - ends.a;
    const Vectors ab_changes = other_end(ends.b) - ends.b - a_moves;
    const Vectors ac_changes = other_end(ends.c) - ends.c - a_moves;
    const Vectors bow = ab_changes * (swapped<4>(closest.u) - closest.u) +
                        ac_changes * (swapped<4>(closest.v) - closest.v);
    const Lanes chord_error = length(bow) * 0.25F + node.chord_error[face.lane];
    const Vectors shift =
        other_end(corners) - corners - (a_moves + ab_changes * closest.u + ac_changes * closest.v);
    (sqrt(closest.squared) + chord_error).store(bound.values);
    bound.motion_error = {greatest(chord_error), std::sqrt(greatest(dot(shift, shift)))};
}

// A cylinder is convex too, so the argument for `distance_upper_bound` holds.
inline void outside_cylinder(const SweptCylinder& cylinder, const Prism& prism, Floats& values) {
    const Affine inward = load(cylinder.local_from_outer);
    const Affine outward = load(cylinder.outer_from_local);
    const Vectors axis = cylinder.axis;
    const Vectors offset = apply_linear(inward, prism.corners) + inward.offset - cylinder.from;
    const Lanes along = dot(offset, axis);
    const Vectors across = offset - axis * along;
    const Vectors within = axis * min(max(along, 0.0F), cylinder.length) +
                           across * min(cylinder.radius / length(across), 1.0F);
    const Affine change{other_end(outward.x) - outward.x, other_end(outward.y) - outward.y,
                        other_end(outward.z) - outward.z, Vectors(0.0F)};
    const Lanes bow = length(apply_linear(change, other_end(within) - within)) * 0.25F;
    const Vectors nearest_point = apply_linear(outward, within + cylinder.from) + outward.offset;
    (length(prism.corners - nearest_point) + bow).store(values);
}

}  // namespace haft::validate::HAFT_ISA

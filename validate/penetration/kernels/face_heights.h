#pragma once

// Lower bounds on the distance from a prism to faces.

#include "validate/penetration/kernels/separation.h"

namespace haft::validate::HAFT_ISA {

/// The lane of a prism that holds one of its six corners.
constexpr int lane_of_corner(int corner) {
    return corner < 3 ? corner : corner + 1;
}

// No point is nearer to a face than it is to a plane that has the whole face behind it. At each end
// of the sweep a face gets the plane that looks at the prism's middle, and between them the normal
// is interpolated. A height then leaves a straight line by at most a quarter of the normal's change
// times the shift of the point against the face.
HAFT_INLINE void measure_heights(const BlockEnds& block, float chord_error, const Prism& prism,
                                 bool prism_still, const std::array<Vectors, 2>& middles,
                                 FaceHeights& heights) {
    const auto normal_at = [&](int end) __attribute__((always_inline)) {
        const Closest closest = closest_on(load(end == 0 ? block.from : block.to), middles[end]);
        return closest.away * (1.0F / max(sqrt(closest.squared), 1e-12F));
    };
    const auto measure = [&](int end, const Vectors& normal, const Lanes& error)
        __attribute__((always_inline)) {
        const auto [a, b, c] = load(end == 0 ? block.from : block.to);
        const Lanes plane = max(max(dot(normal, a), dot(normal, b)), dot(normal, c)) + error;
        for (int corner = 0; corner < 3; ++corner) {
            (dot(normal, spread(prism.corners, 4 * end + corner)) - plane)
                .store(heights.at_corner[3 * end + corner]);
        }
    };
    const Vectors first = normal_at(0);
    if (block.still() && prism_still) {
        measure(0, first, chord_error);
        for (int corner = 0; corner < 3; ++corner) {
            heights.at_corner[3 + corner] = heights.at_corner[corner];
        }
        Lanes(chord_error).store(heights.chord_error);
        heights.shift = {};
        return;
    }
    const Vectors last = normal_at(1);
    const Vectors turn = last - first;
    Lanes of_face = kFar;
    Lanes of_prism = -kFar;
    Vectors shift;
    for (int corner = 0; corner < 3; ++corner) {
        const Vectors face_moves = Vectors(block.to[corner]) - block.from[corner];
        const Vectors prism_moves =
            spread(prism.corners, 4 + corner) - spread(prism.corners, corner);
        of_face = min(of_face, dot(turn, face_moves));
        of_prism = max(of_prism, dot(turn, prism_moves));
        shift = face_moves - prism_moves;
    }
    const Lanes error = max(of_prism - of_face, 0.0F) * 0.25F + chord_error;
    measure(0, first, error);
    measure(1, last, error);
    error.store(heights.chord_error);
    dot(shift, shift).store(heights.shift);
}

struct HeightSearch {
    Sweep& sweep;
    const Prism& prism;
    LabelFilter wanted;
    float reach;
    FaceHeights* blocks;
    std::size_t most;
    bool prism_still;
    std::array<Vectors, 2> middles;
    std::size_t count = 0;

    void measure(const BlockEnds& block, float chord_error, unsigned faces) {
        const float within = reach + chord_error;
        faces &= bits(squared_distance(block.extents(), load(prism.box)) < within * within);
        if (faces == 0 || ++count > most) {
            return;
        }
        blocks[count - 1].faces = faces;
        measure_heights(block, chord_error, prism, prism_still, middles, blocks[count - 1]);
    }

    void visit(SweptNode& node) {
        const Lanes within = Lanes(node.chord_error) + reach;
        unsigned left = bits(squared_distance(load(node.boxes), load(prism.box)) < within * within);
        for (left &= left != 0 ? wanted_branches(node, wanted) : 0; left != 0; left &= left - 1) {
            const int lane = first_bit(left);
            if (is_block(node, lane)) {
                measure(block_of(sweep, node, lane), node.chord_error[lane],
                        block_shape(sweep, node, lane).faces);
            } else {
                visit(child_of(sweep, node, lane));
            }
        }
    }
};

inline std::size_t face_heights(Sweep& sweep, int root, const Prism& prism, LabelFilter wanted,
                                float reach, FaceHeights* blocks, std::size_t most) {
    const auto middle = [&](int end) __attribute__((always_inline)) {
        const auto [a, b, c] = prism_end(prism, end);
        return (a + b + c) * (1.0F / 3);
    };
    HeightSearch search{sweep,  prism, wanted,          reach,
                        blocks, most,  is_still(prism), {middle(0), middle(1)}};
    search.visit(open(sweep, root));
    return search.count;
}

HAFT_INLINE unsigned covered_faces(const FaceHeights& heights, std::span<const Floats> covers) {
    unsigned covered = 0;
    for (const Floats& cover : covers) {
        Lanes clearance = kFar;
        for (int corner = 0; corner < 6; ++corner) {
            clearance =
                min(clearance, heights.at_corner[corner] - Lanes(cover[lane_of_corner(corner)]));
        }
        covered |= bits(clearance >= 0.0F);
    }
    return covered;
}

// The least of the heights is concave, so over the prism it is at least the interpolation of its
// corners.
inline bool least_uncovered(std::span<const FaceHeights> blocks, std::span<const Floats> covers,
                            CornerBound& bound) {
    std::array<Lanes, 6> lowest{kFar, kFar, kFar, kFar, kFar, kFar};
    Lanes worst = kFar;
    Lanes chord_error = 0.0F;
    Lanes shift = 0.0F;
    for (const FaceHeights& heights : blocks) {
        const unsigned left = heights.faces & ~covered_faces(heights, covers);
        if (left == 0) {
            continue;
        }
        Lanes all = kFar;
        for (int corner = 0; corner < 6; ++corner) {
            const Lanes height = select(mask_of(left), heights.at_corner[corner], kFar);
            lowest[corner] = min(lowest[corner], height);
            all = min(all, height);
        }
        const Mask worse = all < worst;
        worst = min(worst, all);
        chord_error = select(worse, heights.chord_error, chord_error);
        shift = select(worse, heights.shift, shift);
    }
    const Lanes least_height = spread_least(worst);
    if (least_height[0] == kFar) {
        return false;
    }
    Lanes values = 0.0F;
    for (int corner = 0; corner < 6; ++corner) {
        const unsigned lanes = (corner % 3 == 0 ? 9U : 1U) << lane_of_corner(corner);
        values = select(mask_of(lanes), spread_least(lowest[corner]), values);
    }
    values.store(bound.values);
    const int lane = first_bit(bits(worst <= least_height) | 0x80U);
    bound.motion_error = {chord_error[lane], std::sqrt(shift[lane])};
    return true;
}

}  // namespace haft::validate::HAFT_ISA

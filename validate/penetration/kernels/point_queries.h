#pragma once

// The nearest face to a point, and whether the point is inside.

#include "validate/penetration/kernels/posing.h"

namespace haft::validate::HAFT_ISA {

struct NearestSearch {
    Sweep& sweep;
    Float3 point;
    LabelFilter wanted;
    float squared = kFar;
    FaceId face{};

    void visit(SweptNode& node) {
        Lanes reach = squared_distance(load(node.boxes), {point, point});
        if (wanted != nullptr) {
            reach = select(mask_of(wanted_branches(node, wanted)), reach, kFar);
        }
        for (Lanes next = spread_least(reach); next[0] < squared; next = spread_least(reach)) {
            const int lane = first_bit(bits(reach <= next));
            reach = select(mask_of(1U << lane), kFar, reach);
            if (!is_block(node, lane)) {
                visit(child_of(sweep, node, lane));
                continue;
            }
            const Lanes found = closest_on(load(block_of(sweep, node, lane).from), point).squared;
            if (bits(found < squared) != 0) {
                squared = least(min(found, kFar));
                face = face_id(node, lane, first_bit(bits(found <= squared)));
            }
        }
    }
};

inline Nearest nearest(Sweep& sweep, int root, const Float3& point, LabelFilter wanted) {
    NearestSearch search{sweep, point, wanted};
    search.visit(open(sweep, root));
    return {search.face, std::sqrt(search.squared)};
}

// Counts signed crossings of a ray along +z. Neighbouring faces work out their shared edge from the
// same bits, and rounding can zero an edge's sign but never flip it, so no ray slips between them
// (Woop, Benthin and Wald 2013).
struct WindingSearch {
    Sweep& sweep;
    Float3 point;
    int winding = 0;
    bool grazed = false;

    [[nodiscard]] HAFT_INLINE unsigned in_path(const Extents& extents) const {
        return bits((extents.low.x <= point.x) & (extents.high.x >= point.x) &
                    (extents.low.y <= point.y) & (extents.high.y >= point.y) &
                    (extents.high.z >= point.z));
    }

    HAFT_INLINE void count(const Triangles& faces, unsigned used) {
        const Vectors a = faces.a - point;
        const Vectors b = faces.b - point;
        const Vectors c = faces.c - point;
        const Lanes facing_a = b.x * c.y - b.y * c.x;
        const Lanes facing_b = c.x * a.y - c.y * a.x;
        const Lanes facing_c = a.x * b.y - a.y * b.x;
        const Lanes lowest = min(min(facing_a, facing_b), facing_c);
        const Lanes highest = max(max(facing_a, facing_b), facing_c);
        const unsigned met = bits((lowest >= 0.0F) | (highest <= 0.0F)) & used;
        if (met == 0) {
            return;
        }
        const Lanes ahead = facing_a * a.z + facing_b * b.z + facing_c * c.z;
        winding += __builtin_popcount(bits((lowest > 0.0F) & (ahead > 0.0F)) & used) -
                   __builtin_popcount(bits((highest < 0.0F) & (ahead < 0.0F)) & used);
        const unsigned on_edge = met & ~bits((lowest > 0.0F) | (highest < 0.0F));
        grazed = grazed || (on_edge != 0 && (on_edge & in_path(extents_of(faces))) != 0);
    }

    void visit(SweptNode& node) {
        for (unsigned left = in_path(load(node.boxes)); left != 0; left &= left - 1) {
            const int lane = first_bit(left);
            if (is_block(node, lane)) {
                count(load(block_of(sweep, node, lane).from), block_shape(sweep, node, lane).faces);
            } else {
                visit(child_of(sweep, node, lane));
            }
        }
    }
};

// A ray that meets an edge or a corner is cast again from about a micrometre away.
inline bool inside(Sweep& sweep, int root, const Float3& point) {
    constexpr int kCasts = 6;
    const float step = 1e-6F * (1 + (std::abs(point.x) + std::abs(point.y)) / 4);
    for (int cast = 0; cast < kCasts; ++cast) {
        const auto count = static_cast<float>(cast);
        WindingSearch search{sweep, point};
        search.point.x += step * count * 0.7549F;
        search.point.y += step * count * (count - 2.57F) * 0.3F;
        search.visit(open(sweep, root));
        if (!search.grazed) {
            return search.winding != 0;
        }
    }
    return true;  // The answer that cannot hide a clip.
}

}  // namespace haft::validate::HAFT_ISA

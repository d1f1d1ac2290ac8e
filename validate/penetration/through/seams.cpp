#include "validate/penetration/through/seams.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "validate/penetration/through/face_pairs.h"

namespace haft::validate {
namespace {

constexpr float kLeastSewnRim = 0.25F;

bool is_within_seam(const FloatBox& one, const FloatBox& other) {
    const Float3 gap = glm::max(one.min - other.max, other.min - one.max);
    return std::max({gap.x, gap.y, gap.z}) <= kWidestSeam;
}

bool is_rim_edge(const SkinTree& tree, FaceId face, int edge) {
    const Triangle& vertices = tree.vertices_of(face);
    return std::ranges::none_of(tree.faces_at(vertices[edge]), [&](FaceId other) {
        return other != face && tree.block_of(other).shell == tree.block_of(face).shell &&
               std::ranges::count(tree.vertices_of(other), vertices[(edge + 1) % 3]) != 0;
    });
}

void add_rim_faces_near(const Kernels& kernels, Sweep& sweep, int index, const FloatBox& box,
                        std::vector<FaceId>& faces) {
    const SkinTree& tree = *sweep.tree;
    const TreeNode& node = tree.nodes[index];
    for (unsigned lanes = node.branches; lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<std::uint8_t>(std::countr_zero(lanes));
        const SweptNode& swept = kernels.open(sweep, index);
        if (!is_within_seam(branch_box(swept, lane), box)) {
            continue;
        }
        if ((node.blocks >> lane & 1U) == 0) {
            add_rim_faces_near(kernels, sweep, node.child[lane], box, faces);
            continue;
        }
        const float margin = kWidestSeam + swept.chord_error[lane];
        for (unsigned left =
                 kernels.faces_in(sweep, index, lane, {box.min - margin, box.max + margin});
             left != 0; left &= left - 1) {
            const FaceId face{index, lane, static_cast<std::uint8_t>(std::countr_zero(left))};
            if (is_rim_edge(tree, face, 0) || is_rim_edge(tree, face, 1) ||
                is_rim_edge(tree, face, 2)) {
                faces.push_back(face);
            }
        }
    }
}

bool rim_lies_along(const Kernels& kernels, Sweep& sweep, int shell, int beside) {
    const SkinTree& tree = *sweep.tree;
    std::vector<FaceId> faces;
    add_rim_faces_near(kernels, sweep, tree.shells[shell].root,
                       swept_shell_box(kernels, sweep, shell), faces);
    float whole = 0;
    float sewn = 0;
    for (const FaceId face : faces) {
        const auto corners = swept_face(kernels, sweep, face).corners[0];
        for (int edge = 0; edge < 3; ++edge) {
            if (is_rim_edge(tree, face, edge)) {
                const Float3& from = corners[edge];
                const Float3& to = corners[(edge + 1) % 3];
                const float gap =
                    kernels.nearest(sweep, tree.shells[beside].root, (from + to) / 2.0F, nullptr)
                        .distance;
                whole += glm::distance(from, to);
                sewn += gap <= kWidestSeam ? glm::distance(from, to) : 0;
            }
        }
    }
    return sewn > kLeastSewnRim * whole;
}

}  // namespace

bool is_panel(const TreeShell& shell) {
    return !is_solid(shell.solidity) && !shell.is_cloth;
}

FloatBox swept_shell_box(const Kernels& kernels, Sweep& sweep, int shell) {
    const TreeNode& root = sweep.tree->nodes[sweep.tree->shells[shell].root];
    return branch_box(kernels.open(sweep, root.parent), root.lane_in_parent);
}

std::vector<int> panels_near(const Kernels& kernels, Sweep& sweep, int shell) {
    const std::vector<TreeShell>& shells = sweep.tree->shells;
    std::vector<int> panels;
    if (!is_panel(shells[shell])) {
        return panels;
    }
    const FloatBox box = swept_shell_box(kernels, sweep, shell);
    for (int other = 0; other < std::ssize(shells); ++other) {
        if (other != shell && is_panel(shells[other]) &&
            is_within_seam(box, swept_shell_box(kernels, sweep, other))) {
            panels.push_back(other);
        }
    }
    return panels;
}

std::vector<FaceId> faces_over_seam(const Kernels& kernels, Sweep& sweep, FaceId face, int edge) {
    const SkinTree& tree = *sweep.tree;
    const int next = (edge + 1) % 3;
    const SweptFace swept = swept_face(kernels, sweep, face);
    FloatBox box{Float3(1e30F), Float3(-1e30F)};
    for (const auto& corners : swept.corners) {
        box.min = glm::min(box.min, glm::min(corners[edge], corners[next]) - swept.chord_error);
        box.max = glm::max(box.max, glm::max(corners[edge], corners[next]) + swept.chord_error);
    }
    std::vector<FaceId> faces;
    for (int shell = 0; shell < std::ssize(tree.shells); ++shell) {
        if (is_panel(tree.shells[shell]) &&
            is_within_seam(box, swept_shell_box(kernels, sweep, shell))) {
            add_rim_faces_near(kernels, sweep, tree.shells[shell].root, box, faces);
        }
    }
    const Triangle& own = tree.vertices_of(face);
    std::erase_if(faces, [&](FaceId other) {
        return tree.block_of(other).shell == tree.block_of(face).shell &&
               std::ranges::any_of(tree.vertices_of(other), [&](std::uint32_t vertex) {
                   return vertex == own[edge] || vertex == own[next];
               });
    });
    return faces;
}

bool are_sewn(const Kernels& kernels, Sweep& sweep, int one, int other) {
    return rim_lies_along(kernels, sweep, one, other) && rim_lies_along(kernels, sweep, other, one);
}

}  // namespace haft::validate

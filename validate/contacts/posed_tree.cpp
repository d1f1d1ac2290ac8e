#include "validate/contacts/posed_tree.h"

#include <algorithm>

namespace haft::validate {
namespace {

// The corners' weights at the point of a triangle that is nearest to the origin.
Vec3 weights_nearest_origin(const Mat3& corners) {
    const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    Vec3 areas(0);
    Vec3 on_edge(0);
    double least = kInfinity;
    for (int corner = 0; corner < 3; ++corner) {
        const int from = (corner + 1) % 3;
        const int to = (corner + 2) % 3;
        areas[corner] = glm::dot(glm::cross(corners[from], corners[to]), normal);
        const Vec3 edge = corners[to] - corners[from];
        const double along =
            std::clamp(-glm::dot(corners[from], edge) / (glm::dot(edge, edge) + 1e-30), 0.0, 1.0);
        const Vec3 point = corners[from] + along * edge;
        if (glm::dot(point, point) < least) {
            least = glm::dot(point, point);
            on_edge[corner] = 0;
            on_edge[from] = 1 - along;
            on_edge[to] = along;
        }
    }
    return std::min({areas.x, areas.y, areas.z}) > 0 ? areas / (areas.x + areas.y + areas.z)
                                                     : on_edge;
}

}  // namespace

std::array<Vec3, 3> face_corners(const SkinTree& tree, FaceId face,
                                 std::span<const Mat4> matrices) {
    std::array<Vec3, 3> corners{Vec3(0), Vec3(0), Vec3(0)};
    for (const BlockTerm& term : tree.terms_of(tree.block_of(face))) {
        for (int corner = 0; corner < 3; ++corner) {
            corners[corner] +=
                Vec3(matrices[term.deformer] * Vec4(point_in(term.point[corner], face.block_lane),
                                                    term.weight[corner][face.block_lane]));
        }
    }
    return corners;
}

PosedTree::PosedTree(const SkinTree& tree, std::vector<Deformer> deformers)
    : kernels_(*available_kernels().front()),
      deformers_(std::move(deformers)),
      shell_boxes_(tree.shells.size()) {
    posed_.deformers.resize((deformers_.size() + kLanes - 1) / kLanes);
    posed_.tops.resize(tree.top_nodes);
    sweep_.tree = &tree;
    sweep_.from = &posed_;
    sweep_.to = &posed_;
    sweep_.chord_errors.resize(posed_.deformers.size());
    sweep_.tops.resize(tree.top_nodes);
}

void PosedTree::set_pose(const Pose& pose, std::span<const Mat4> joints) {
    for (std::size_t index = 0; index < deformers_.size(); ++index) {
        Mat4 matrix = world_from_deformer(deformers_[index], pose);
        if (index > 0 && index <= joints.size()) {
            matrix *= joints[index - 1];
        }
        for (int column = 0; column < 4; ++column) {
            set_point(posed_.deformers[index / kLanes][column], static_cast<int>(index % kLanes),
                      Float3(matrix[column]));
        }
    }
    posed_.forget();
    sweep_.forget();
    for (std::size_t shell = 0; shell < shell_boxes_.size(); ++shell) {
        const TreeNode& root = tree().nodes[tree().shells[shell].root];
        const Boxes& boxes = kernels_.open(sweep_, root.parent).boxes;
        shell_boxes_[shell] = {point_in(boxes.min, root.lane_in_parent),
                               point_in(boxes.max, root.lane_in_parent)};
    }
}

bool PosedTree::is_near(int shell, const Vec3& point, double distance) const {
    const Float3 at(point);
    const Float3 gap = at - glm::clamp(at, shell_boxes_[shell].min, shell_boxes_[shell].max);
    return glm::dot(gap, gap) <= distance * distance;
}

bool PosedTree::contains(int shell, const Vec3& point) {
    return is_solid(tree().shells[shell].solidity) && is_near(shell, point, 0) &&
           kernels_.inside(sweep_, tree().shells[shell].root, Float3(point));
}

ShellPoint PosedTree::nearest(int shell, const Vec3& point, LabelFilter wanted) {
    const FaceId face =
        kernels_.nearest(sweep_, tree().shells[shell].root, Float3(point), wanted).face;
    if (!face.exists()) {
        return {};
    }
    const PosedBlock& block = *kernels_.posed_block(sweep_, face.node, face.lane).from;
    Mat3 corners(0);
    for (int corner = 0; corner < 3; ++corner) {
        corners[corner] = Vec3(point_in(block[corner], face.block_lane)) - point;
    }
    const Vec3 weights = weights_nearest_origin(corners);
    const Vec3 offset = corners * weights;
    const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    return {.point = point + offset,
            .face_normal = normal / (glm::length(normal) + 1e-30),
            .distance = glm::length(offset),
            .label = tree().nodes[face.node].label[face.lane],
            .face = face,
            .corners = corners + Mat3(point, point, point),
            .corner_weights = weights};
}

NodeWeights PosedTree::nodes_at(const ShellPoint& point) const {
    NodeWeights nodes{};
    for (const BlockTerm& term : tree().terms_of(tree().block_of(point.face))) {
        NodeWeight next{deformers_[term.deformer].node, 0};
        for (int corner = 0; corner < 3; ++corner) {
            next.weight +=
                point.corner_weights[corner] * term.weight[corner][point.face.block_lane];
        }
        for (NodeWeight& kept : nodes) {
            if (next.weight > kept.weight) {
                std::swap(next, kept);
            }
        }
    }
    return nodes;
}

}  // namespace haft::validate

#include "asset/pairing/fist_tunnel.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "geometry/animation/bone_faces.h"
#include "geometry/query/triangle_tree.h"

namespace haft {
namespace {

constexpr int kTunnelGrid = 48;
constexpr int kTunnelSides = 16;
constexpr int kLeastTunnelSides = 12;  // Fingers need not reach the palm.
constexpr double kLeastTunnelCells = 2;

// On the socket's axes. It has every vertex of the primitives that the hand is in.
Mesh hand_in_socket(const Model& model, int hand, const Pose& pose, const Mat4& socket_from_world) {
    Mesh mesh;
    for (const Primitive& primitive : model.primitives) {
        const std::vector<double> weights = weight_under(model, primitive, hand);
        Mesh part{.triangles = primitive.mesh.triangles};
        std::erase_if(part.triangles, [&](const Triangle& at) {
            return weights[at[0]] + weights[at[1]] + weights[at[2]] < 3 * kLeastBoneWeight;
        });
        if (!part.triangles.empty()) {
            part.positions = posed_positions(model, primitive, pose);
            append(mesh, transformed(std::move(part), socket_from_world));
        }
    }
    return mesh;
}

// In cells, to the nearest flesh. It is 0 where there is too little of that around.
double clearance_in(const std::vector<bool>& is_flesh, const Vec2& cell) {
    double least = kInfinity;
    int closed = 0;
    for (int side = 0; side < kTunnelSides; ++side) {
        const double angle = 2 * kPi * side / kTunnelSides;
        for (int step = 0;; ++step) {
            const Vec2 at = cell + 0.5 * step * Vec2(std::cos(angle), std::sin(angle));
            if (std::min(at.x, at.y) < 0 || std::max(at.x, at.y) >= kTunnelGrid) {
                break;
            }
            if (is_flesh[static_cast<std::size_t>(at.y) * kTunnelGrid +
                         static_cast<std::size_t>(at.x)]) {
                least = std::min(least, 0.5 * step);
                ++closed;
                break;
            }
        }
    }
    return closed >= kLeastTunnelSides ? least : 0;
}

}  // namespace

std::optional<Vec3> tunnel_through_fist(const Model& model, const HandSocket& socket,
                                        const Pose& pose) {
    const Mat4 world_from_socket = pose.world_from_node[socket.bone] * socket.bone_from_socket;
    const Mesh hand = hand_in_socket(model, socket.hand, pose, glm::inverse(world_from_socket));
    Box box;
    for (const Triangle& triangle : hand.triangles) {
        for (const std::uint32_t corner : triangle) {
            box.add(hand.positions[corner]);
        }
    }
    if (box.empty() || !std::isfinite(box.longest_side())) {
        return std::nullopt;
    }
    const auto cell_at = [](int index) {
        const int row = index / kTunnelGrid;
        return Vec2(index % kTunnelGrid, row) + 0.5;
    };
    const auto point_at = [&](const Vec2& cell) {
        return box.centre() + std::max(box.size().y, box.size().z) *
                                  Vec3(0, cell / static_cast<double>(kTunnelGrid) - 0.5);
    };
    // Only the middle half counts, since a thumb may lie across an end.
    const TriangleTree skin(hand.positions, hand.triangles);
    const double reach = box.size().x / 4;
    std::vector<bool> is_flesh;
    for (int index = 0; index < kTunnelGrid * kTunnelGrid; ++index) {
        const std::vector<LineHit> hits =
            skin.line_hits(point_at(cell_at(index)), {1, 0, 0}, -3 * reach, 3 * reach);
        is_flesh.push_back(
            std::ranges::any_of(hits, [&](const LineHit& hit) { return hit.along < reach; }) &&
            std::ranges::any_of(hits, [&](const LineHit& hit) { return hit.along > -reach; }));
    }
    Vec2 sum(0);
    double total = 0;
    for (int index = 0; index < kTunnelGrid * kTunnelGrid; ++index) {
        const double clearance = clearance_in(is_flesh, cell_at(index));
        // A steep weight finds the middle of the widest part.
        const double weight = clearance < kLeastTunnelCells ? 0 : std::pow(clearance, 8);
        sum += weight * cell_at(index);
        total += weight;
    }
    if (total == 0) {
        return std::nullopt;
    }
    return transform_point(world_from_socket, point_at(sum / total));
}

}  // namespace haft

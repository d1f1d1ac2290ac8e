#include "geometry/triangle_tree.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace haft {
namespace {

constexpr std::uint32_t kTreeLeafSize = 4;
constexpr std::size_t kTreeStackSize = 128;

struct TreeEntry {
    glm::vec3 centre;
    std::uint32_t triangle;
};

double squared_distance_to_side(const Vec3& side, const Vec3& offset) {
    const double length = glm::dot(side, side);
    const double share = length > 0 ? std::clamp(glm::dot(offset, side) / length, 0.0, 1.0) : 0;
    const Vec3 gap = offset - share * side;
    return glm::dot(gap, gap);
}

double squared_distance_to_branch(const Box& box, const Vec3& point) {
    const Vec3 gap = point - glm::min(glm::max(point, box.min), box.max);
    return glm::dot(gap, gap);
}

// Splits at the middle of the longest axis, or at the median where that would be lopsided, so
// that no child has over 3/4 of its parent and the depth stays under the stack's size.
std::uint32_t split_tree_entries(std::span<TreeEntry> entries) {
    glm::vec3 least = entries[0].centre;
    glm::vec3 most = least;
    for (const TreeEntry& entry : entries) {
        least = glm::min(least, entry.centre);
        most = glm::max(most, entry.centre);
    }
    const glm::vec3 size = most - least;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    const float middle = (least[axis] + most[axis]) / 2;
    const auto split = std::partition(entries.begin(), entries.end(), [&](const TreeEntry& entry) {
        return entry.centre[axis] < middle;
    });
    const auto above = static_cast<std::size_t>(entries.end() - split);
    if (4 * above >= entries.size() && 4 * above <= 3 * entries.size()) {
        return static_cast<std::uint32_t>(entries.size() - above);
    }
    const auto half = static_cast<std::uint32_t>(entries.size() / 2);
    std::ranges::nth_element(entries, entries.begin() + half, {},
                             [&](const TreeEntry& entry) { return entry.centre[axis]; });
    return half;
}

}  // namespace

double squared_distance_to(const TreeTriangle& triangle, const Vec3& point) {
    const Vec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const double scale = glm::dot(normal, normal);
    double outside = kInfinity;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3 side = triangle[(corner + 1) % 3] - triangle[corner];
        const Vec3 offset = point - triangle[corner];
        if (glm::dot(glm::cross(side, offset), normal) <= 0) {
            outside = std::min(outside, squared_distance_to_side(side, offset));
        }
    }
    if (outside < kInfinity) {
        return outside;
    }
    const double height = glm::dot(point - triangle[0], normal);
    return height * height / scale;
}

TriangleTree::TriangleTree(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
    assert(!triangles.empty());
    std::vector<TreeEntry> entries(triangles.size());
    for (std::uint32_t at = 0; at < triangles.size(); ++at) {
        const auto [a, b, c] = triangles[at];
        entries[at] = {glm::vec3(positions[a] + positions[b] + positions[c]), at};
    }
    branches_.reserve(triangles.size());
    branches_.push_back({{}, 0, static_cast<std::uint32_t>(triangles.size())});
    for (std::size_t at = 0; at < branches_.size(); ++at) {
        const std::uint32_t first = branches_[at].first;
        const std::uint32_t count = branches_[at].count;
        if (count > kTreeLeafSize) {
            const std::uint32_t left = split_tree_entries(std::span(entries).subspan(first, count));
            branches_[at] = {{}, static_cast<std::uint32_t>(branches_.size()), 0};
            branches_.push_back({{}, first, left});
            branches_.push_back({{}, first + left, count - left});
        }
    }
    corners_.reserve(entries.size());
    for (const TreeEntry& entry : entries) {
        const auto [a, b, c] = triangles[entry.triangle];
        corners_.push_back({positions[a], positions[b], positions[c]});
    }
    for (std::size_t at = branches_.size(); at-- > 0;) {
        Branch& branch = branches_[at];
        for (std::uint32_t leaf = 0; leaf < branch.count; ++leaf) {
            for (const Vec3& corner : corners_[branch.first + leaf]) {
                branch.box.add(corner);
            }
        }
        if (branch.count == 0) {
            branch.box = branches_[branch.first].box;
            branch.box.add(branches_[branch.first + 1].box.min);
            branch.box.add(branches_[branch.first + 1].box.max);
        }
    }
}

TriangleTree::Nearest TriangleTree::nearest(const Vec3& point, std::uint32_t guess,
                                            double near_enough) const {
    struct Visit {
        std::uint32_t branch;
        double squared_distance;
    };
    Nearest best{guess, squared_distance_to(corners_[guess], point)};
    std::array<Visit, kTreeStackSize> stack;
    stack[0] = {0, 0};
    for (std::size_t waiting = 1; waiting > 0 && best.squared_distance > near_enough;) {
        const Visit visit = stack[--waiting];
        if (visit.squared_distance >= best.squared_distance) {
            continue;
        }
        const Branch& branch = branches_[visit.branch];
        for (std::uint32_t at = branch.first; at < branch.first + branch.count; ++at) {
            if (const double found = squared_distance_to(corners_[at], point);
                found < best.squared_distance) {
                best = {at, found};
            }
        }
        if (branch.count == 0) {
            const auto visit_to = [&](std::uint32_t child) {
                return Visit{child, squared_distance_to_branch(branches_[child].box, point)};
            };
            const Visit left = visit_to(branch.first);
            const Visit right = visit_to(branch.first + 1);
            const bool left_first = left.squared_distance <= right.squared_distance;
            stack[waiting++] = left_first ? right : left;
            stack[waiting++] = left_first ? left : right;
        }
    }
    return best;
}

}  // namespace haft

#include "geometry/query/triangle_tree.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

namespace haft {
namespace {

constexpr std::size_t kTreeStackSize = 128;
constexpr float kTreePadding = 1e-6F;
constexpr float kTreeFar = std::numeric_limits<float>::infinity();

using TreeLanes = float __attribute__((vector_size(16)));
using TreeMask = std::int32_t __attribute__((vector_size(16)));

TreeLanes tree_lanes(const std::array<float, 4>& values) {
    TreeLanes lanes;
    std::memcpy(&lanes, values.data(), sizeof lanes);
    return lanes;
}

using TreePair = double __attribute__((vector_size(16)));

// Two vectors, side by side.
struct TreeVectors {
    TreeVectors(const Vec3& a, const Vec3& b) : x{a.x, b.x}, y{a.y, b.y}, z{a.z, b.z} {}
    TreePair x;
    TreePair y;
    TreePair z;
};

// Free of branches, which a processor would guess wrongly half of the time.
inline TreePair squared_distance_to_sides(const TreeVectors& side, const TreeVectors& offset) {
    constexpr TreePair kZero{0, 0};
    constexpr TreePair kOne{1, 1};
    const TreePair length = side.x * side.x + side.y * side.y + side.z * side.z;
    TreePair fraction = (offset.x * side.x + offset.y * side.y + offset.z * side.z) / length;
    fraction = fraction > kZero ? fraction : kZero;  // Also for the NaN of a side with no length.
    fraction = fraction < kOne ? fraction : kOne;
    const TreePair x = offset.x - fraction * side.x;
    const TreePair y = offset.y - fraction * side.y;
    const TreePair z = offset.z - fraction * side.z;
    return x * x + y * y + z * z;
}

// Splits at the middle of the longest axis, or at the median where that would be lopsided, so
// that no child has over 3/4 of its parent and the depth stays under the stack's size.
template <typename TreeEntry>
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

// After Moller and Trumbore. Edges count for both their triangles, so no line slips between.
std::optional<LineHit> line_through_triangle(const TreeTriangle& triangle, const Vec3& origin,
                                             const Vec3& direction) {
    constexpr double kOnEdge = -1e-9;
    const auto& [a, b, c] = triangle;
    const Vec3 normal = glm::cross(b - a, c - a);
    const double slant = glm::dot(normal, direction);
    if (slant == 0) {
        return std::nullopt;
    }
    const Vec3 sweep = glm::cross(direction, a - origin);
    const Vec2 shares(-glm::dot(sweep, c - a), glm::dot(sweep, b - a));
    // Most lines miss, so this has one branch and no division.
    if (std::min(std::min(shares.x * slant, shares.y * slant),
                 (slant - shares.x - shares.y) * slant) < kOnEdge * slant * slant) {
        return std::nullopt;
    }
    const double second = shares.x / slant;
    const double third = shares.y / slant;
    return LineHit{{0, {1 - second - third, second, third}}, glm::dot(normal, a - origin) / slant};
}

double squared_distance_to(const TreeTriangle& triangle, const Vec3& point) {
    const auto& [a, b, c] = triangle;
    const Vec3 normal = glm::cross(b - a, c - a);
    const auto inward = [&](const Vec3& from, const Vec3& to) {
        return glm::dot(glm::cross(to - from, point - from), normal);
    };
    if (std::min(std::min(inward(a, b), inward(b, c)), inward(c, a)) > 0) {
        const double height = glm::dot(point - a, normal);
        return height * height / glm::dot(normal, normal);
    }
    const TreePair two = squared_distance_to_sides({b - a, c - b}, {point - a, point - b});
    const TreePair third = squared_distance_to_sides({a - c, a - c}, {point - c, point - c});
    const TreePair least = two < third ? two : third;
    return std::min<double>(+least[0], +least[1]);
}

struct TriangleTree::Entry {
    glm::vec3 centre;
    std::uint32_t triangle;
};

TriangleTree::TriangleTree(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
    assert(!triangles.empty());
    set_cube(positions, triangles);
    std::vector<Entry> entries(triangles.size());
    for (std::uint32_t at = 0; at < triangles.size(); ++at) {
        const auto [a, b, c] = triangles[at];
        entries[at] = {in_cube((positions[a] + positions[b] + positions[c]) / 3.0), at};
    }
    branches_.reserve(triangles.size() / 2 + 1);
    add_branch(entries, 0);
    given_numbers_.reserve(entries.size());
    for (const Entry& entry : entries) {
        given_numbers_.push_back(entry.triangle);
    }
    corners_.resize(entries.size());
    move_to(positions, triangles);
}

void TriangleTree::set_cube(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
    Box box;
    for (const Triangle& triangle : triangles) {
        for (const std::uint32_t vertex : triangle) {
            box.add(positions[vertex]);
        }
    }
    origin_ = box.min;
    scale_ = box.longest_side() > 0 ? 1 / box.longest_side() : 1;
}

glm::vec3 TriangleTree::in_cube(const Vec3& point) const {
    return glm::vec3((point - origin_) * scale_);
}

void TriangleTree::move_to(std::span<const Vec3> positions, std::span<const Triangle> triangles) {
    set_cube(positions, triangles);
    for (std::size_t at = branches_.size(); at-- > 0;) {
        Branch& branch = branches_[at];
        for (std::uint32_t lane = 0; lane < branch.count; ++lane) {
            const std::uint32_t child = branch.children[lane];
            glm::vec3 min;
            glm::vec3 max;
            if (branch.is_triangle[lane]) {
                const auto [first, second, third] = triangles[given_numbers_[child]];
                corners_[child] = {positions[first], positions[second], positions[third]};
                const auto& [a, b, c] = corners_[child];
                min = in_cube(glm::min(a, glm::min(b, c))) - kTreePadding;
                max = in_cube(glm::max(a, glm::max(b, c))) + kTreePadding;
            } else {
                for (int axis = 0; axis < 3; ++axis) {
                    const auto& [a, b, c, d] = branches_[child].min[axis];
                    const auto& [e, f, g, h] = branches_[child].max[axis];
                    min[axis] = std::min(std::min(a, b), std::min(c, d));
                    max[axis] = std::max(std::max(e, f), std::max(g, h));
                }
            }
            for (int axis = 0; axis < 3; ++axis) {
                branch.min[axis][lane] = min[axis];
                branch.max[axis][lane] = max[axis];
            }
        }
    }
}

// Orders `entries`, which start at triangle `first`, and adds their branches with empty boxes.
std::uint32_t TriangleTree::add_branch(std::span<Entry> entries, std::uint32_t first) {
    const auto size = static_cast<std::uint32_t>(entries.size());
    std::array<std::uint32_t, 5> cuts{0, 1, 2, 3, 4};
    if (size > 4) {
        const std::uint32_t half = split_tree_entries(entries);
        cuts = {0, split_tree_entries(entries.first(half)), half,
                half + split_tree_entries(entries.subspan(half)), size};
    }
    const auto number = static_cast<std::uint32_t>(branches_.size());
    branches_.emplace_back();
    Branch branch{};
    branch.min.fill({kTreeFar, kTreeFar, kTreeFar, kTreeFar});
    branch.max.fill({-kTreeFar, -kTreeFar, -kTreeFar, -kTreeFar});
    branch.count = std::min(size, 4U);
    for (std::uint32_t lane = 0; lane < branch.count; ++lane) {
        const std::span<Entry> own = entries.subspan(cuts[lane], cuts[lane + 1] - cuts[lane]);
        const std::uint32_t start = first + cuts[lane];
        branch.is_triangle[lane] = own.size() == 1;
        branch.children[lane] = own.size() == 1 ? start : add_branch(own, start);
    }
    branches_[number] = branch;
    return number;
}

TriangleTree::Nearest TriangleTree::nearest(const Vec3& point, std::uint32_t guess,
                                            double near_enough) const {
    struct Visit {
        std::uint32_t branch;
        float squared_distance;
    };
    Nearest best{guess, squared_distance_to(corners_[guess], point)};
    const glm::vec3 local((point - origin_) * scale_);
    const double to_cube = scale_ * scale_ * (1 + 2 * kTreePadding);
    auto reach = static_cast<float>(best.squared_distance * to_cube);
    std::array<Visit, kTreeStackSize> stack;
    stack[0] = {0, 0};
    for (std::size_t waiting = 1; waiting > 0 && best.squared_distance > near_enough;) {
        const Visit visit = stack[--waiting];
        if (visit.squared_distance > reach) {
            continue;
        }
        const Branch& branch = branches_[visit.branch];
        TreeLanes squared{};
        for (int axis = 0; axis < 3; ++axis) {
            const TreeLanes below = tree_lanes(branch.min[axis]) - local[axis];
            const TreeLanes above = local[axis] - tree_lanes(branch.max[axis]);
            TreeLanes gap = below > above ? below : above;
            gap = gap > 0 ? gap : TreeLanes{};
            squared += gap * gap;
        }
        const auto within = (squared <= reach) & TreeMask{1, 2, 4, 8};
        unsigned lanes = within[0] | within[1] | within[2] | within[3];
        const std::size_t before = waiting;
        for (lanes &= (1U << branch.count) - 1; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const std::uint32_t child = branch.children[lane];
            if (!branch.is_triangle[lane]) {
                std::size_t at = waiting++;  // The nearest goes on top.
                for (; at > before && stack[at - 1].squared_distance < squared[lane]; --at) {
                    stack[at] = stack[at - 1];
                }
                stack[at] = {child, squared[lane]};
            } else if (child != guess && squared[lane] <= reach) {
                if (const double found = squared_distance_to(corners_[child], point);
                    found < best.squared_distance) {
                    best = {child, found};
                    reach = static_cast<float>(found * to_cube);
                }
            }
        }
    }
    return best;
}

// Calls `visit(triangle)` for each one whose boxes `meets` marks, until that returns true. Which
// children are met cannot be guessed, so they are sorted out with no branch.
template <typename Meets, typename Visit>
void TriangleTree::walk(const Meets& meets, const Visit& visit) const {
    std::array<std::uint32_t, kTreeStackSize> stack;
    stack[0] = 0;
    for (std::size_t waiting = 1; waiting > 0;) {
        const Branch& branch = branches_[stack[--waiting]];
        const TreeMask met =
            meets(branch) & (TreeMask{0, 1, 2, 3} < static_cast<int>(branch.count));
        std::array<std::uint32_t, 4> triangles;
        std::size_t count = 0;
        for (int lane = 0; lane < 4; ++lane) {
            const auto is_triangle = static_cast<int>(branch.is_triangle[lane]);
            stack[waiting] = triangles[count] = branch.children[lane];
            waiting += met[lane] & (1 - is_triangle);
            count += met[lane] & is_triangle;
        }
        for (std::size_t at = 0; at < count; ++at) {
            if (visit(triangles[at])) {
                return;
            }
        }
    }
}

// Calls `visit(triangle, hit)` until it returns true.
template <typename Visit>
void TriangleTree::visit_line_hits(const Vec3& origin, const Vec3& direction, double least,
                                   double most, const Visit& visit) const {
    const glm::vec3 from((origin + direction * least - origin_) * scale_);
    const Vec3 run = direction * ((most - least) * scale_);
    std::array<TreeLanes, 3> start;
    std::array<TreeLanes, 3> inverse;
    for (int axis = 0; axis < 3; ++axis) {
        start[axis] = TreeLanes{} + from[axis];
        inverse[axis] =
            TreeLanes{} + static_cast<float>(std::abs(run[axis]) > 1e-20 ? 1 / run[axis] : 1e20);
    }
    const auto meets = [&](const Branch& branch) {
        TreeLanes enters{};
        TreeLanes leaves{1, 1, 1, 1};
        for (int axis = 0; axis < 3; ++axis) {
            const TreeLanes low = (tree_lanes(branch.min[axis]) - start[axis]) * inverse[axis];
            const TreeLanes high = (tree_lanes(branch.max[axis]) - start[axis]) * inverse[axis];
            const TreeLanes in = low < high ? low : high;
            const TreeLanes out = high > low ? high : low;
            enters = in > enters ? in : enters;
            leaves = out < leaves ? out : leaves;
        }
        return enters <= leaves;
    };
    walk(meets, [&](std::uint32_t triangle) {
        const auto hit = line_through_triangle(corners_[triangle], origin, direction);
        return hit && hit->along >= least && hit->along <= most && visit(triangle, *hit);
    });
}

std::vector<LineHit> TriangleTree::line_hits(const Vec3& origin, const Vec3& direction,
                                             double least, double most) const {
    std::vector<LineHit> found;
    visit_line_hits(origin, direction, least, most, [&](std::uint32_t triangle, LineHit hit) {
        hit.point.triangle = given_numbers_[triangle];
        found.push_back(hit);
        return false;
    });
    return found;
}

std::optional<std::uint32_t> TriangleTree::any_hit(const Vec3& origin, const Vec3& direction,
                                                   double least, double most) const {
    std::optional<std::uint32_t> found;
    visit_line_hits(origin, direction, least, most, [&](std::uint32_t triangle, const LineHit&) {
        found = triangle;
        return true;
    });
    return found;
}

void TriangleTree::find_in_box(const Box& box, std::vector<std::uint32_t>& found) const {
    found.clear();
    const glm::vec3 min = in_cube(box.min);
    const glm::vec3 max = in_cube(box.max);
    const auto meets = [&](const Branch& branch) {
        TreeMask met{1, 1, 1, 1};
        for (int axis = 0; axis < 3; ++axis) {
            met &= (tree_lanes(branch.min[axis]) <= max[axis]) &
                   (tree_lanes(branch.max[axis]) >= min[axis]);
        }
        return met;
    };
    walk(meets, [&](std::uint32_t triangle) {
        found.push_back(triangle);
        return false;
    });
}

}  // namespace haft

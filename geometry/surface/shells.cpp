#include "geometry/surface/shells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "geometry/math/disjoint_sets.h"
#include "geometry/math/same_keys.h"

namespace haft {
namespace {

constexpr double kMaxCapFraction = 0.4;
constexpr double kMaxSnugCapFraction = 0.1;

// By shell, the first that it is connected to through vertices. Those in `apart` connect to none.
std::vector<std::uint32_t> touching_groups(const Shells& shells, std::size_t vertices,
                                           const std::vector<bool>& apart) {
    DisjointSets sets(apart.size());
    std::vector<std::uint32_t> shell_at_vertex(vertices, kNoIndex);
    for (std::size_t face = 0; face < shells.faces.size(); ++face) {
        const std::uint32_t shell = shells.shell_of_face[face];
        if (apart[shell]) {
            continue;
        }
        for (const std::uint32_t vertex : shells.faces[face].vertices) {
            if (const std::uint32_t other = std::exchange(shell_at_vertex[vertex], shell);
                other != kNoIndex && other != shell) {
                sets.join(shell, other);
            }
        }
    }
    std::vector<std::uint32_t> groups(apart.size());
    for (std::uint32_t shell = 0; shell < groups.size(); ++shell) {
        groups[shell] = sets.root(shell);
    }
    return groups;
}

// By shell: the solids that face the other way from the largest shell in their group.
std::vector<bool> opposed_solids(const Shells& shells, std::span<const Vec3> positions,
                                 const SolidityRules& rules,
                                 std::span<const std::uint32_t> groups) {
    const std::vector<ShellSize> sizes = shell_sizes(shells, positions);
    const std::vector<Solidity> solidities = shell_solidities(shells, positions, rules);
    std::vector<double> largest(sizes.size(), 0);
    for (std::size_t shell = 0; shell < sizes.size(); ++shell) {
        double& volume = largest[groups[shell]];
        volume = std::abs(sizes[shell].volume) > std::abs(volume) ? sizes[shell].volume : volume;
    }
    std::vector<bool> opposed(sizes.size());
    for (std::size_t shell = 0; shell < sizes.size(); ++shell) {
        opposed[shell] =
            is_solid(solidities[shell]) && sizes[shell].volume * largest[groups[shell]] < 0;
    }
    return opposed;
}

}  // namespace

Shells find_shells(const WeldedFaces& welded) {
    const std::vector<BorderEdge>& border = welded.border;
    const auto first = first_with_same_key(
        border.size(), [&](std::uint32_t at) { return undirected(border[at].ends); });
    DisjointSets joined(welded.faces.size());
    for (std::size_t at = 0; at < border.size(); ++at) {
        joined.join(welded.patch_of_face[border[at].face],
                    welded.patch_of_face[border[first[at]].face]);
    }
    Shells shells;
    shells.faces.reserve(welded.faces.size());
    shells.shell_of_face.reserve(welded.faces.size());
    for (std::size_t face = 0; face < welded.faces.size(); ++face) {
        shells.faces.push_back({welded.faces[face], welded.sources[face]});
        shells.shell_of_face.push_back(joined.root(welded.patch_of_face[face]));
    }
    shells.border = net_border(border, shells.shell_of_face);
    return shells;
}

Shells join_touching_shells(Shells shells, std::span<const Vec3> positions,
                            const SolidityRules& rules) {
    if (shells.faces.empty()) {
        return shells;
    }
    std::vector<bool> apart(std::ranges::max(shells.shell_of_face) + 1);
    std::vector<std::uint32_t> groups = touching_groups(shells, positions.size(), apart);
    if (std::ranges::adjacent_find(groups, std::greater_equal()) == groups.end()) {
        return shells;  // Each is a group by itself.
    }
    apart = opposed_solids(shells, positions, rules, groups);
    groups = touching_groups(shells, positions.size(), apart);
    const std::vector<std::uint32_t> separate = shells.shell_of_face;
    for (std::uint32_t& shell : shells.shell_of_face) {
        shell = groups[shell];
    }
    const std::vector<Solidity> joined = shell_solidities(shells, positions, rules);
    for (std::size_t face = 0; face < separate.size(); ++face) {
        if (!is_solid(joined[shells.shell_of_face[face]])) {
            shells.shell_of_face[face] = separate[face];
        }
    }
    return shells;
}

std::vector<Hole> find_holes(const Shells& shells, std::span<const Vec3> positions) {
    const std::vector<BorderEdge>& border = shells.border;
    const auto first_end = first_with_same_key(2 * border.size(), [&](std::uint32_t end) {
        const BorderEdge& edge = border[end / 2];
        return std::array{edge.ends[end % 2], shells.shell_of_face[edge.face]};
    });
    DisjointSets loops(border.size());
    for (std::uint32_t end = 0; end < first_end.size(); ++end) {
        loops.join(end / 2, first_end[end] / 2);
    }
    std::vector<Hole> holes;
    std::vector<std::size_t> hole_of_root(border.size());
    for (std::uint32_t at = 0; at < border.size(); ++at) {
        if (loops.root(at) == at) {
            hole_of_root[at] = holes.size();
            holes.push_back({shells.shell_of_face[border[at].face]});
        }
        Hole& hole = holes[hole_of_root[loops.root(at)]];
        hole.rim.push_back(border[at]);
        hole.centre += positions[border[at].ends[0]];
    }
    for (Hole& hole : holes) {
        hole.centre /= static_cast<double>(hole.rim.size());
    }
    return holes;
}

std::vector<ShellSize> shell_sizes(const Shells& shells, std::span<const Vec3> positions) {
    const std::size_t count = shells.faces.empty() ? 0 : std::ranges::max(shells.shell_of_face) + 1;
    std::vector<ShellSize> sizes(count);
    std::vector<Vec3> rim_sums(count, Vec3(0));
    for (const auto& [ends, face] : shells.border) {
        const double length = glm::distance(positions[ends[0]], positions[ends[1]]);
        sizes[shells.shell_of_face[face]].rim_length += length;
        rim_sums[shells.shell_of_face[face]] +=
            length / 2 * (positions[ends[0]] + positions[ends[1]]);
    }
    for (std::size_t face = 0; face < shells.faces.size(); ++face) {
        const std::uint32_t shell = shells.shell_of_face[face];
        const Triangle& corners = shells.faces[face].vertices;
        ShellSize& size = sizes[shell];
        const Vec3 apex = size.rim_length > 0 ? rim_sums[shell] / size.rim_length
                                              : positions[shells.faces[shell].vertices[0]];
        const Vec3 normal = area_normal(positions, corners);
        size.area += glm::length(normal) / 2;
        size.volume += glm::dot(normal, positions[corners[0]] - apex) / 6;
        for (const std::uint32_t vertex : corners) {
            size.box.add(positions[vertex]);
        }
    }
    return sizes;
}

std::vector<Solidity> shell_solidities(const Shells& shells, std::span<const Vec3> positions,
                                       const SolidityRules& rules) {
    const std::vector<ShellSize> sizes = shell_sizes(shells, positions);
    std::vector<Solidity> solidities(sizes.size(), Solidity::kClosed);
    std::vector<double> cap_areas(sizes.size(), 0);
    for (const Hole& hole : find_holes(shells, positions)) {
        solidities[hole.shell] = Solidity::kCapped;
        for (const auto& [ends, face] : hole.rim) {
            cap_areas[hole.shell] += glm::length(glm::cross(positions[ends[0]] - hole.centre,
                                                            positions[ends[1]] - hole.centre)) /
                                     2;
        }
    }
    // Where a shell's triangles are named both ways, solid wins: that can only find more.
    std::vector<Closure> closures(sizes.size(), Closure::kByHoles);
    for (std::size_t face = 0; face < shells.faces.size(); ++face) {
        Closure& closure = closures[shells.shell_of_face[face]];
        const Closure own = rules.closure_of(shells.faces[face]);
        if (closure != Closure::kSolid && own != Closure::kByHoles) {
            closure = own;
        }
    }
    const double cap_fraction =
        rules.openings == Openings::kCapSnug ? kMaxSnugCapFraction : kMaxCapFraction;
    for (std::size_t shell = 0; shell < sizes.size(); ++shell) {
        const bool too_open = solidities[shell] == Solidity::kCapped &&
                              (rules.openings == Openings::kLeaveOpen ||
                               cap_areas[shell] > cap_fraction * sizes[shell].area);
        if (closures[shell] == Closure::kByHoles ? too_open : closures[shell] == Closure::kSheet) {
            solidities[shell] = Solidity::kSheet;
        }
    }
    return solidities;
}

}  // namespace haft

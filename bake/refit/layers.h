#pragma once

#include <vector>

#include "bake/refit/field.h"

namespace haft::bake::refit {

/// A vertex, and the point of another part that lies just over or under it.
struct LayerLink {
    std::uint32_t vertex = 0;
    MeshPoint other;
    double side = 1;       ///< 1 where the vertex is in front of the other's triangle, else -1.
    bool is_over = false;  ///< Whether the vertex is the outer of the two, and of another part.
    double gap = 0;
    double area = 0;  ///< That the vertex stands for, in square metres on a body of size 1.
};

[[nodiscard]] std::vector<LayerLink> find_layers(const Cloth& cloth, double size);

/// Aims the links of rigid parts anew, after cloth has stretched under them. They keep their gaps.
[[nodiscard]] std::vector<LayerLink> realigned(const Cloth& cloth, std::span<const LayerLink> links,
                                               double size);

/// Keeps each layer on its side of the other, and at about its distance.
[[nodiscard]] std::vector<Constraint> keep_layers(const Cloth& cloth,
                                                  std::span<const LayerLink> links, double size);

/// The same in a pose, for those that have crossed in it. `motion` has each vertex's matrix.
[[nodiscard]] std::vector<Constraint> uncross_layers(const Cloth& cloth,
                                                     std::span<const LayerLink> links,
                                                     std::span<const Vec3> posed,
                                                     std::span<const Mat3> motion, double size);

/// Gives a part that mostly lies on larger ones their weights, so that a belt moves with its
/// jerkin.
void follow_layers(Cloth& cloth, std::span<const LayerLink> links);

/// Each link as an edge to the nearest corner of its triangle.
[[nodiscard]] std::vector<Edge> link_edges(const Cloth& cloth, std::span<const LayerLink> links);

}  // namespace haft::bake::refit

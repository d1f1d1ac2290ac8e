#pragma once

#include <vector>

#include "bake/refit/field.h"

namespace haft::bake::refit {

/// A vertex, and the point of another part that lies just over or under it.
struct LayerLink {
    std::uint32_t vertex = 0;
    MeshPoint other;
    double side = 1;  ///< 1 where the vertex is in front of the other's triangle, else -1.
    double gap = 0;
    double area = 0;  ///< That the vertex stands for, in square metres on a body of size 1.
};

[[nodiscard]] std::vector<LayerLink> find_layers(const Cloth& cloth, double size);

/// Keeps each layer on its side of the other, and at about its distance.
[[nodiscard]] std::vector<Constraint> keep_layers(const Cloth& cloth,
                                                  std::span<const LayerLink> links, double size);

/// The same in a pose, for those that have crossed in it. `motion` has each vertex's matrix.
[[nodiscard]] std::vector<Constraint> uncross_layers(const Cloth& cloth,
                                                     std::span<const LayerLink> links,
                                                     std::span<const Vec3> posed,
                                                     std::span<const Mat3> motion, double size);

/// Each link as an edge to the nearest corner of its triangle.
[[nodiscard]] std::vector<Edge> link_edges(const Cloth& cloth, std::span<const LayerLink> links);

}  // namespace haft::bake::refit

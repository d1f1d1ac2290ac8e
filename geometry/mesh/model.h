#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/animation/animation.h"
#include "geometry/math/transform.h"
#include "geometry/mesh/material.h"
#include "geometry/mesh/mesh.h"

namespace haft {

struct Node {
    std::string name;    ///< Never empty, but not always unique.
    int parent = kNone;  ///< Always less than the node's own index.
    Transform rest;
    std::vector<double> morph_weights;  ///< At rest, one for each morph target of its primitives.
    std::string extras;  ///< The source's own data, as text that only `formats` reads.
    std::vector<std::string> morph_names;  ///< One for each morph target, or none.
    /// Its own meshes are not drawn: invisible, for collision, or a lower level of detail.
    bool hidden = false;
    std::string humanoid;  ///< What VRM's humanoid map calls it, such as "leftHand", or empty.
};

struct Skin {
    std::vector<int> joints;            ///< Node indices.
    std::vector<Mat4> joint_from_mesh;  ///< The inverse bind matrix of each joint.
};

struct Influence {
    std::uint32_t joint = 0;  ///< An index into Skin::joints.
    float weight = 0;
};

/// The triangles of one material under one node.
struct Primitive {
    int node = kNone;
    int material = kNone;
    Mesh mesh;  ///< In the node's space, or in bind space when skinned.
    int skin = kNone;
    std::size_t influences_per_vertex = 0;
    std::vector<Influence> influences;  ///< Vertex by vertex. Each vertex's weights sum to 1.
    std::vector<std::vector<Vec3>> morph_targets;  ///< For each target, each vertex's offset.
};

/// Sets a node's rotation from another node, as VRMC_node_constraint defines it.
struct NodeConstraint {
    enum class Kind { kRotation, kRoll, kAim };
    Kind kind = Kind::kRotation;
    int node = kNone;
    int source = kNone;
    Vec3 axis{0};  ///< Of `node`, for kRoll and kAim.
    double weight = 1;
};

/// A scene whose world is in metres with Y up.
struct Model {
    std::vector<Node> nodes;
    std::vector<Primitive> primitives;
    std::vector<Skin> skins;
    std::vector<Material> materials;
    std::vector<Clip> clips;
    /// Those of hidden nodes, which count only where a recipe's `node` asks for them.
    std::vector<Primitive> hidden_primitives;
    std::string notice;  ///< What the file says of its copyright, author and licence.
    std::vector<NodeConstraint> constraints;  ///< Already baked into each clip's keys.
};

/// Whether `node` is `ancestor` or lies below it.
[[nodiscard]] inline bool is_under(const Model& model, int node, int ancestor) {
    while (node > ancestor) {
        node = model.nodes[node].parent;
    }
    return node == ancestor && node != kNone;
}

}  // namespace haft

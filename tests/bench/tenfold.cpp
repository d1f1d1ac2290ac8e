#include "tests/bench/tenfold.h"

#include <algorithm>
#include <map>
#include <utility>

namespace haft::bench {
namespace {

/// A new vertex, as the ninths that it takes from each old one.
using Ninths = std::map<std::uint32_t, int>;

struct Subdivision {
    std::vector<Ninths> vertices;
    std::vector<Triangle> triangles;
};

// Every edge is cut in three, so neighbours agree on it whichever way their insides are cut.
Subdivision subdivide(const std::vector<Triangle>& faces) {
    Subdivision made;
    std::map<Ninths, std::uint32_t> known;
    for (std::size_t at = 0; at < faces.size(); ++at) {
        const auto vertex = [&](int second, int third) {
            Ninths mix;
            mix[faces[at][0]] += 9 - second - third;
            mix[faces[at][1]] += second;
            mix[faces[at][2]] += third;
            std::erase_if(mix, [](const auto& share) { return share.second == 0; });
            const auto [entry, fresh] =
                known.emplace(mix, static_cast<std::uint32_t>(known.size()));
            if (fresh) {
                made.vertices.push_back(mix);
            }
            return entry->second;
        };
        for (int u = 0; u < 9; u += 3) {
            for (int v = 0; u + v < 9; v += 3) {
                if (u + v < 6) {
                    made.triangles.push_back(
                        {vertex(u + 3, v), vertex(u + 3, v + 3), vertex(u, v + 3)});
                }
                made.triangles.push_back({vertex(u, v), vertex(u + 3, v), vertex(u, v + 3)});
            }
        }
        if (at % 2 == 1) {
            const Triangle last = made.triangles.back();
            const std::uint32_t centre = vertex(7, 1);
            made.triangles.back() = {last[0], last[1], centre};
            made.triangles.push_back({last[1], last[2], centre});
            made.triangles.push_back({last[2], last[0], centre});
        }
    }
    return made;
}

template <typename Value>
void blend_attribute(std::vector<Value>& values, const std::vector<Ninths>& vertices) {
    if (values.empty()) {
        return;
    }
    std::vector<Value> blended(vertices.size(), Value(0));
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        for (const auto& [old, ninths] : vertices[at]) {
            blended[at] += values[old] * (ninths / 9.0);
        }
    }
    values = std::move(blended);
}

void blend_influences(Primitive& primitive, const std::vector<Ninths>& vertices) {
    const std::size_t old_width = primitive.influences_per_vertex;
    std::vector<std::map<std::uint32_t, double>> weights(vertices.size());
    std::size_t width = 0;
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        for (const auto& [old, ninths] : vertices[at]) {
            for (std::size_t slot = 0; slot < old_width; ++slot) {
                const Influence& influence = primitive.influences[old * old_width + slot];
                if (influence.weight > 0) {
                    weights[at][influence.joint] += influence.weight * (ninths / 9.0);
                }
            }
        }
        width = std::max(width, weights[at].size());
    }
    primitive.influences_per_vertex = width;
    primitive.influences.assign(vertices.size() * width, {});
    for (std::size_t at = 0; at < vertices.size(); ++at) {
        std::size_t slot = at * width;
        for (const auto& [joint, weight] : weights[at]) {
            primitive.influences[slot++] = {joint, static_cast<float>(weight)};
        }
    }
}

}  // namespace

Model with_tenfold_triangles(Model model) {
    for (Primitive& primitive : model.primitives) {
        Mesh& mesh = primitive.mesh;
        Subdivision finer = subdivide(mesh.triangles);
        mesh.triangles = std::move(finer.triangles);
        blend_attribute(mesh.positions, finer.vertices);
        blend_attribute(mesh.normals, finer.vertices);
        blend_attribute(mesh.colors, finer.vertices);
        blend_attribute(mesh.uvs, finer.vertices);
        for (Vec3& normal : mesh.normals) {
            normal = glm::length(normal) > 0 ? glm::normalize(normal) : Vec3(0, 1, 0);
        }
        for (std::vector<Vec3>& target : primitive.morph_targets) {
            blend_attribute(target, finer.vertices);
        }
        blend_influences(primitive, finer.vertices);
    }
    return model;
}

Model with_tenfold_clips(Model model) {
    const std::vector<Clip> originals = std::exchange(model.clips, {});
    for (int copy = 0; copy < 10; ++copy) {
        for (Clip clip : originals) {
            clip.name += "_" + std::to_string(copy);
            clip.duration *= factor_of_copy(copy);
            for (Channel& channel : clip.channels) {
                for (double& time : channel.times) {
                    time *= factor_of_copy(copy);
                }
            }
            model.clips.push_back(std::move(clip));
        }
    }
    return model;
}

}  // namespace haft::bench

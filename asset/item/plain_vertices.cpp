#include "asset/item/plain_vertices.h"

#include <array>
#include <map>

namespace haft {

std::vector<std::uint32_t> plain_vertices(const Mesh& plain, const Mesh& shipped) {
    const auto corners_of = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        const std::vector<Vec3>& at = shipped.positions;
        return std::array{at[a].x, at[a].y, at[a].z, at[b].x, at[b].y,
                          at[b].z, at[c].x, at[c].y, at[c].z};
    };
    std::vector<std::uint32_t> sources(shipped.positions.size());
    // A finish splits vertices along its seams, and may add back faces after the plain triangles.
    std::map<std::array<double, 9>, Triangle> backs;
    for (std::size_t at = 0; at < shipped.triangles.size(); ++at) {
        const auto [a, b, c] = shipped.triangles[at];
        const bool is_back = at >= plain.triangles.size();
        const Triangle own = is_back ? backs.at(corners_of(a, b, c)) : plain.triangles[at];
        sources[a] = own[0];
        sources[b] = own[1];
        sources[c] = own[2];
        if (!is_back && shipped.triangles.size() > plain.triangles.size()) {
            backs.emplace(corners_of(a, c, b), Triangle{own[0], own[2], own[1]});
        }
    }
    return sources;
}

std::vector<Influence> shipped_influences(const Mesh& plain, const Mesh& shipped,
                                          const Skinning& skinning) {
    if (&shipped == &plain) {
        return skinning.influences;
    }
    std::vector<Influence> influences;
    influences.reserve(shipped.positions.size() * kGarmentInfluences);
    for (const std::uint32_t vertex : plain_vertices(plain, shipped)) {
        const std::span own =
            std::span(skinning.influences).subspan(vertex * kGarmentInfluences, kGarmentInfluences);
        influences.insert(influences.end(), own.begin(), own.end());
    }
    return influences;
}

}  // namespace haft

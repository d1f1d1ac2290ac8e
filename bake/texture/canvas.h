#pragma once

#include <vector>

#include "bake/texture/material_sample.h"
#include "bake/texture/texels.h"
#include "geometry/image/texture.h"

namespace haft::bake {

/// The maps of one atlas while they are painted. Threads may paint different rows at once.
class Canvas {
public:
    Canvas(int width, int height, std::size_t states, const Emission& emission);

    /// Paints what all states share: the normal, in `frame`, and the light.
    void paint_shared(int column, int row, const Mat3& frame, const MaterialSample& sample);

    /// Paints the tone, as a fraction of the vertices' `color`, and the roughness and metal.
    void paint_state(std::size_t state, int column, int row, const Vec3& color,
                     const MaterialSample& sample);

    /// Fills what no chart owns from its neighbours, so that small mipmaps keep their tone.
    void fill_gaps(const TexelSurface& texels);

    [[nodiscard]] const Texture& normals() const { return normals_; }

    /// Gives each state's material its maps. Each is as small as what it shows allows.
    [[nodiscard]] std::vector<Material> materials(std::vector<Material> made) const;

private:
    Emission emission_;
    Texture normals_;
    Texture light_;
    std::vector<Texture> colors_;      ///< By state.
    std::vector<Texture> surfaces_;    ///< By state: occlusion, roughness and metal.
    std::vector<std::uint8_t> shown_;  ///< As TexelSurface::shown, once the gaps are filled.
};

}  // namespace haft::bake

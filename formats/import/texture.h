#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/mesh.h"
#include "geometry/texture.h"

namespace haft {

/// A colour image, top row first, in sRGB with alpha.
struct SourceTexture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba;
};

/// Decodes PNG, JPEG, TGA or BMP. Throws ModelFault, with `name`, on anything else.
[[nodiscard]] SourceTexture decode_texture(std::string_view bytes, const std::string& name);

/// Throws the ModelFault for a texture that is needed and not there.
[[noreturn]] void throw_missing_texture(const std::string& name);

/// Multiplies each vertex's colour by the texel at its UV.
void multiply_by_texture(Mesh& mesh, const SourceTexture& texture,
                         TextureWrap wrap_u = TextureWrap::kRepeat,
                         TextureWrap wrap_v = TextureWrap::kRepeat);

}  // namespace haft

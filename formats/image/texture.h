#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "geometry/image/texture.h"
#include "geometry/mesh/mesh.h"

namespace haft::formats {

/// An image's width and height, from its header. 0 where it has none.
[[nodiscard]] Vec2 image_size(std::string_view bytes);

/// Decodes PNG, JPEG, WebP, TGA or BMP. Throws ModelFault, with `name`, on anything else.
[[nodiscard]] Texture decode_texture(std::string_view bytes, const std::string& name);

/// An image as glTF can hold it: a PNG or a JPEG as it is, and any other as a PNG. Throws as
/// `decode_texture` does.
[[nodiscard]] std::shared_ptr<const std::string> portable_image(std::string bytes,
                                                                const std::string& name);

[[nodiscard]] std::shared_ptr<const std::string> png_image(const Texture& texture);

/// Throws the ModelFault for a texture that is needed and not there.
[[noreturn]] void throw_missing_texture(const std::string& name);

/// Multiplies each vertex's colour by the texel at its UV.
void multiply_by_texture(Mesh& mesh, const Texture& texture,
                         TextureWrap wrap_u = TextureWrap::kRepeat,
                         TextureWrap wrap_v = TextureWrap::kRepeat);

}  // namespace haft::formats

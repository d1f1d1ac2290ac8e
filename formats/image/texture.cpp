#include "formats/image/texture.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/core.h>
#include <stb/stb_image.h>
#include <webp/decode.h>

#include "core/file_marks.h"
#include "core/model_fault.h"
#include "formats/image/jpeg.h"
#include "formats/image/png.h"
#include "formats/import/limits.h"

namespace haft::formats {
namespace {

std::size_t texel_at(double coordinate, int size, TextureWrap wrap) {
    if (!std::isfinite(coordinate)) {
        return 0;
    }
    // A face that spans the image ends at exactly 1, and means the last texel, not the first.
    if (coordinate < 0 || coordinate > 1) {
        if (wrap == TextureWrap::kRepeat) {
            coordinate -= std::floor(coordinate);
        } else if (wrap == TextureWrap::kMirror) {
            coordinate = std::abs(std::remainder(coordinate, 2.0));
        }
    }
    return static_cast<std::size_t>(std::clamp(coordinate * size, 0.0, size - 1.0));
}

void require_texture_size(std::string_view bytes, const std::string& name) {
    const Vec2 size = image_size(bytes);
    auto longest = static_cast<std::int64_t>(std::max(size.x, size.y));
    // stb gives no size for a PNG that it would not decode, so we read the header's two words.
    if (bytes.starts_with("\x89PNG") && bytes.size() >= 24 && bytes.substr(12, 4) == "IHDR") {
        for (const std::size_t start : {16, 20}) {
            std::int64_t side = 0;
            for (const char byte : bytes.substr(start, 4)) {
                side = side * 256 + static_cast<unsigned char>(byte);
            }
            longest = std::max(longest, side);
        }
    }
    if (longest > kLongestTextureSide) {
        throw ModelFault(fmt::format("texture \"{}\" has a side of {} pixels, past the limit of {}",
                                     name, longest, kLongestTextureSide),
                         "scale it down, or paint by rules");
    }
}

}  // namespace

Vec2 image_size(std::string_view bytes) {
    int width = 0;
    int height = 0;
    int channels = 0;
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    if (WebPGetInfo(data, bytes.size(), &width, &height) == 0) {
        stbi_info_from_memory(data, static_cast<int>(bytes.size()), &width, &height, &channels);
    }
    return {width, height};
}

Texture decode_texture(std::string_view bytes, const std::string& name) {
    if (is_lfs_pointer(bytes)) {
        throw ModelFault(fmt::format("texture \"{}\" is a Git LFS pointer", name),
                         "run `git lfs pull`");
    }
    require_texture_size(bytes, name);
    // libjpeg is three times as fast as stb, which reads or refuses whatever it leaves.
    if (std::optional<Texture> texture = decode_jpeg(bytes)) {
        return std::move(*texture);
    }
    Texture texture;
    int channels = 0;
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    const bool is_webp = bytes.starts_with("RIFF");
    const std::unique_ptr<std::uint8_t, void (*)(void*)> pixels(
        is_webp ? WebPDecodeRGBA(data, bytes.size(), &texture.width, &texture.height)
                : stbi_load_from_memory(data, static_cast<int>(bytes.size()), &texture.width,
                                        &texture.height, &channels, 4),
        is_webp ? WebPFree : stbi_image_free);
    if (!pixels || texture.width < 1 || texture.height < 1) {
        throw ModelFault(fmt::format("texture \"{}\" cannot be decoded", name),
                         "save it as PNG or JPEG, or paint by rules");
    }
    texture.texels.resize(static_cast<std::size_t>(texture.width) * texture.height);
    std::memcpy(texture.texels.data(), pixels.get(), texture.texels.size() * sizeof(Rgba8));
    return texture;
}

std::shared_ptr<const std::string> portable_image(std::string bytes, const std::string& name) {
    const Texture texture = decode_texture(bytes, name);
    return bytes.starts_with("\x89PNG") || bytes.starts_with("\xff\xd8\xff")
               ? std::make_shared<const std::string>(std::move(bytes))
               : png_image(texture);
}

std::shared_ptr<const std::string> png_image(const Texture& texture) {
    return std::make_shared<const std::string>(encode_rgba_png(texture.texels, texture.width));
}

void throw_missing_texture(const std::string& name) {
    throw ModelFault(fmt::format("texture \"{}\" is missing", name),
                     "put it beside the model, or paint by rules");
}

void multiply_by_texture(Mesh& mesh, const Texture& texture, TextureWrap wrap_u,
                         TextureWrap wrap_v) {
    mesh.colors.resize(mesh.positions.size(), Vec4(1));
    for (std::size_t vertex = 0; vertex < mesh.colors.size(); ++vertex) {
        const Vec2 uv = mesh.uvs.empty() ? Vec2(0) : mesh.uvs[vertex];
        const std::size_t row = texel_at(uv.y, texture.height, wrap_v);
        const std::size_t column = texel_at(uv.x, texture.width, wrap_u);
        const Rgba8& texel = texture.texels[row * texture.width + column];
        mesh.colors[vertex] *=
            decode_srgb_color(Vec4(texel[0], texel[1], texel[2], texel[3]) / 255.0);
    }
}

}  // namespace haft::formats

#include "formats/report/viewer/assets.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

#include <fmt/core.h>
#include <stb/stb_image_resize.h>
#include <zlib.h>

#include "core/base64.h"
#include "core/hash.h"
#include "formats/image/map_encoding.h"

namespace haft::formats::viewer {
namespace {

// An image this small may be a palette, whose colours must not run together.
constexpr int kLongestLosslessSide = 256;

std::string data_block(const std::string& id, const std::string& bytes) {
    return fmt::format("<script type=\"application/octet-stream\" id=\"asset-{}\">{}</script>\n",
                       id, base64_encoded(bytes));
}

std::string small_webp(const Texture& source, int longest, bool nearest) {
    const auto side = [&](int size) {
        return std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(size))), longest);
    };
    const int width = side(source.width);
    const int height = side(source.height);
    std::vector<Rgba8> texels = source.texels;
    if (width != source.width || height != source.height) {
        texels.resize(static_cast<std::size_t>(width) * height);
        stbir_resize_uint8_generic(source.texels.front().data(), source.width, source.height, 0,
                                   texels.front().data(), width, height, 0, 4,
                                   STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP, STBIR_FILTER_BOX,
                                   STBIR_COLORSPACE_LINEAR, nullptr);
    }
    return quick_webp({width, height, std::move(texels)},
                      nearest || std::max(source.width, source.height) <= kLongestLosslessSide);
}

}  // namespace

Json Packer::ints(std::span<const std::int32_t> values, std::size_t stride) {
    return add("i32", std::as_bytes(values), stride);
}

Json Packer::floats(std::span<const float> values, std::size_t stride) {
    return add("f32", std::as_bytes(values), stride);
}

Json Packer::doubles(std::span<const double> values) {
    return add("f64", std::as_bytes(values), 2);
}

Json Packer::add(const char* type, std::span<const std::byte> data, std::size_t stride) {
    const std::string hash = hash_bytes({reinterpret_cast<const char*>(data.data()), data.size()});
    const auto [start, is_new] = starts_.emplace(hash + std::to_string(stride), words_.size());
    const auto word = [&](std::size_t at) {
        std::uint32_t value = 0;
        std::memcpy(&value, &data[4 * at], 4);
        return value;
    };
    for (std::size_t at = 0; is_new && at < data.size() / 4; ++at) {
        const std::uint32_t change = word(at) - (at < stride ? 0 : word(at - stride));
        words_.push_back(change << 1U ^ (0U - (change >> 31U)));  // The sign goes lowest.
    }
    return {{"array", {type, start->second, data.size() / 4, stride}}};
}

std::string Packer::bytes(const Json& root) const {
    std::string plain = root.dump(-1, ' ', false, Json::error_handler_t::replace) + '\0';
    for (const unsigned shift : {0U, 8U, 16U, 24U}) {
        for (const std::uint32_t word : words_) {
            plain += static_cast<char>(word >> shift);
        }
    }
    uLongf size = compressBound(plain.size());
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size,
                 reinterpret_cast<const Bytef*>(plain.data()), plain.size()) != Z_OK) {
        throw std::bad_alloc();
    }
    packed.resize(size);
    return packed;
}

int Assets::add(const std::string& bytes) {
    const auto [id, is_new] = ids_.emplace(hash_bytes(bytes), count_);
    if (is_new) {
        html_ += data_block(std::to_string(count_++), bytes);
    }
    return id->second;
}

int Assets::add_image(const TextureMap& map, int longest) {
    if (!map.image || !map.texture) {
        return kNone;
    }
    const auto [id, is_new] = ids_.emplace("image " + hash_bytes(*map.image), kNone);
    if (is_new) {
        id->second = add(small_webp(*map.texture, longest, map.nearest));
    }
    return id->second;
}

std::string Assets::html(const Json& index) const {
    return data_block("index", Packer().bytes(index)) + html_;
}

}  // namespace haft::formats::viewer

#include "formats/image/png.h"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace haft::formats {
namespace {

constexpr std::string_view kNoteKeyword = "haft";

class PngError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

[[noreturn]] void throw_png_error(png_structp /*png*/, png_const_charp message) {
    throw PngError(message);
}

void ignore_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct PngHandles {
    png_structp png = nullptr;
    png_infop info = png_create_info_struct(png);
};

struct PngSource {
    const std::uint8_t* pixels = nullptr;
    int width = 0;
    int height = 0;
    std::size_t channels = 3;
    bool keeps_alpha = false;
    int filter = PNG_FILTER_SUB;
    std::size_t most_bytes = SIZE_MAX;
};

std::string written_png(const PngSource& source, std::string note) {
    PngHandles handles{png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error,
                                               ignore_png_warning)};
    const auto destroy = [](PngHandles* open) {
        png_destroy_write_struct(&open->png, &open->info);
    };
    const std::unique_ptr<PngHandles, decltype(destroy)> owner(&handles, destroy);
    auto [png, info] = handles;

    std::string file;
    const auto append = [](png_structp from, png_bytep bytes, std::size_t count) {
        static_cast<std::string*>(png_get_io_ptr(from))
            ->append(reinterpret_cast<const char*>(bytes), count);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_IHDR(png, info, source.width, source.height, 8,
                 source.keeps_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, source.filter);
    // Shaded pictures repeat little but runs, and looking only for those is several times faster.
    png_set_compression_strategy(png, Z_RLE);
    png_set_compression_buffer_size(png, std::size_t{1} << 16U);
    if (!note.empty()) {
        std::string keyword(kNoteKeyword);
        const png_text text{
            .compression = PNG_ITXT_COMPRESSION_NONE, .key = keyword.data(), .text = note.data()};
        png_set_text(png, info, &text, 1);
    }
    png_write_info(png, info);
    if (source.channels == 4 && !source.keeps_alpha) {
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    }
    for (int y = 0; y < source.height; ++y) {
        png_write_row(png, source.pixels + source.channels * source.width * y);
        if (file.size() > source.most_bytes) {
            return {};
        }
    }
    png_write_end(png, nullptr);
    return file;
}

}  // namespace

std::string encode_png(const Image& image, std::string_view note) {
    static_assert(sizeof(Rgb) == 3);
    // The Sub filter turns a backdrop into zeros.
    return written_png({.pixels = reinterpret_cast<const std::uint8_t*>(image.pixels.data()),
                        .width = image.width,
                        .height = image.height},
                       std::string(note));
}

std::string encode_rgba_png(std::span<const std::array<std::uint8_t, 4>> pixels, int width,
                            std::size_t most_bytes, std::string_view note) {
    const auto is_opaque = [](const auto& pixel) { return pixel[3] == UINT8_MAX; };
    // The Paeth filter suits a texture's relief better.
    return written_png({.pixels = reinterpret_cast<const std::uint8_t*>(pixels.data()),
                        .width = width,
                        .height = static_cast<int>(pixels.size() / width),
                        .channels = 4,
                        .keeps_alpha = !std::ranges::all_of(pixels, is_opaque),
                        .filter = PNG_FILTER_PAETH,
                        .most_bytes = most_bytes},
                       std::string(note));
}

std::string png_note(std::string_view bytes) {
    // Ours follows the header. Where an editor has moved it, the picture is now the user's.
    constexpr std::size_t kSecondChunkType = 37;
    if (bytes.find("iTXt") != kSecondChunkType) {
        return {};
    }
    PngHandles handles{png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error,
                                              ignore_png_warning)};
    const auto destroy = [](PngHandles* open) {
        png_destroy_read_struct(&open->png, &open->info, nullptr);
    };
    const std::unique_ptr<PngHandles, decltype(destroy)> owner(&handles, destroy);
    png_set_read_fn(handles.png, &bytes, [](png_structp png, png_bytep into, std::size_t count) {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (rest.copy(reinterpret_cast<char*>(into), count) < count) {
            png_error(png, "cut short");
        }
        rest.remove_prefix(count);
    });
    try {
        png_read_info(handles.png, handles.info);
    } catch (const PngError&) {
        return {};
    }
    png_textp texts = nullptr;
    const int count = png_get_text(handles.png, handles.info, &texts, nullptr);
    return count > 0 && texts->key == kNoteKeyword ? texts->text : "";
}

}  // namespace haft::formats

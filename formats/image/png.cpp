#include "formats/image/png.h"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <vector>

#include "formats/image/quick_deflate.h"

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

struct PngLayout {
    int width = 0;
    int height = 0;
    bool has_alpha = false;
};

// `write_rest(png, file)` writes all that follows the note, or gives up and returns false.
template <class WriteRest>
std::string written_png(const PngLayout& layout, std::string note, const WriteRest& write_rest) {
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
    png_set_IHDR(png, info, layout.width, layout.height, 8,
                 layout.has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!note.empty()) {
        std::string keyword(kNoteKeyword);
        const png_text text{
            .compression = PNG_ITXT_COMPRESSION_NONE, .key = keyword.data(), .text = note.data()};
        png_set_text(png, info, &text, 1);
    }
    png_write_info(png, info);
    return write_rest(png, file) ? std::move(file) : std::string();
}

using PngBytes [[gnu::vector_size(16)]] = std::uint8_t;

// Of the bytes to the left, above and above that, the one nearest to left + above - corner.
PngBytes paeth_prediction(PngBytes left, PngBytes above, PngBytes corner) {
    const auto gap = [](PngBytes a, PngBytes b) { return (a > b ? a : b) - (a < b ? a : b); };
    const PngBytes off_left = gap(above, corner);
    const PngBytes off_above = gap(left, corner);
    // Where both steps from the corner go the same way, it is never the nearest.
    const PngBytes off_corner = gap(off_left, off_above) |
                                reinterpret_cast<PngBytes>((above >= corner) == (left >= corner));
    const PngBytes off_nearer = off_left < off_above ? off_left : off_above;
    return off_nearer <= off_corner ? (off_left <= off_above ? left : above) : corner;
}

// Each row under PNG's Paeth filter, which leaves zeros of a backdrop and little of smooth shading.
std::vector<std::uint8_t> differenced_rows(const Image& image) {
    static_assert(sizeof(Rgb) == 3);
    const std::size_t length = sizeof(Rgb) * image.width;
    std::vector<std::uint8_t> rows((length + 1) * image.height + sizeof(PngBytes));
    // These have a black pixel before them, and spare bytes after.
    std::vector<std::uint8_t> row(sizeof(Rgb) + length + sizeof(PngBytes));
    std::vector<std::uint8_t> above = row;
    const auto load = [](const std::uint8_t* from) {
        PngBytes bytes;
        std::memcpy(&bytes, from, sizeof bytes);
        return bytes;
    };
    std::uint8_t* to = rows.data();
    for (int y = 0; y < image.height; ++y, to += length) {
        std::swap(row, above);
        std::memcpy(&row[sizeof(Rgb)], &image.at(0, y), length);
        *to++ = PNG_FILTER_VALUE_PAETH;
        const std::uint8_t* const left = row.data();
        const std::uint8_t* const corner = above.data();
        for (std::size_t at = 0; at < length; at += sizeof(PngBytes)) {
            const PngBytes rest = load(left + at + sizeof(Rgb)) -
                                  paeth_prediction(load(left + at), load(corner + at + sizeof(Rgb)),
                                                   load(corner + at));
            std::memcpy(to + at, &rest, sizeof rest);
        }
    }
    rows.resize(rows.size() - sizeof(PngBytes));
    return rows;
}

}  // namespace

std::string encode_png(const Image& image, std::string_view note) {
    const auto write_rest = [&](png_structp png, const std::string& /*file*/) {
        const auto bytes = [](const char* text) { return reinterpret_cast<png_const_bytep>(text); };
        const std::string packed = quick_deflate(differenced_rows(image));
        png_write_chunk(png, bytes("IDAT"), bytes(packed.data()), packed.size());
        png_write_chunk(png, bytes("IEND"), nullptr, 0);
        return true;
    };
    return written_png({image.width, image.height}, std::string(note), write_rest);
}

std::string encode_rgba_png(std::span<const std::array<std::uint8_t, 4>> pixels, int width,
                            std::size_t most_bytes, std::string_view note) {
    const auto is_opaque = [](const auto& pixel) { return pixel[3] == UINT8_MAX; };
    const PngLayout layout{width, static_cast<int>(pixels.size() / width),
                           !std::ranges::all_of(pixels, is_opaque)};
    return written_png(layout, std::string(note), [&](png_structp png, const std::string& file) {
        // A texture ships, so it gets zlib's tighter packing. The filter leaves little that repeats
        // but runs, and looking only for those is several times faster.
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
        png_set_compression_strategy(png, Z_RLE);
        png_set_compression_buffer_size(png, std::size_t{1} << 16U);
        if (!layout.has_alpha) {
            png_set_filler(png, 0, PNG_FILLER_AFTER);
        }
        for (std::size_t at = 0; at < pixels.size(); at += width) {
            png_write_row(png, pixels[at].data());
            if (file.size() > most_bytes) {
                return false;
            }
        }
        png_write_end(png, nullptr);
        return true;
    });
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

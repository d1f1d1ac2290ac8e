#include "geometry/image/text.h"

// Compiled here, and not linked, so that it rounds as the rest of haft does on every processor.
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include <algorithm>
#include <cmath>

#include "core/unicode.h"

extern "C" const unsigned char haft_font[];  // NOLINT(*-avoid-c-arrays): see cmake/Embed.cmake.

namespace haft {
namespace {

constexpr Rgb kHaloColor{20, 22, 28};
constexpr int kHaloPixels = 2;
constexpr int kOpaqueInk = UINT8_MAX * UINT8_MAX;

struct Font {
    stbtt_fontinfo info{};
    int capital_height = 0;  ///< In the font's own units.
};

const Font& caption_font() {
    static const Font font = [] {
        Font loaded;
        stbtt_InitFont(&loaded.info, haft_font, 0);
        stbtt_GetCodepointBox(&loaded.info, 'H', nullptr, nullptr, nullptr, &loaded.capital_height);
        return loaded;
    }();
    return font;
}

int glyph_index(const Utf8Character& character) {
    return stbtt_FindGlyphIndex(&caption_font().info,
                                static_cast<int>(std::max(character.code, U' ')));
}

double advance_pixels(const Utf8Character& character, double size) {
    int advance = 0;
    stbtt_GetGlyphHMetrics(&caption_font().info, glyph_index(character), &advance, nullptr);
    return advance * size / caption_font().capital_height;
}

/// How much of each pixel in a box of the image is inked, from 0 to 255.
struct InkMask {
    glm::ivec2 corner{0};
    glm::ivec2 size{0};
    std::vector<std::uint8_t> coverage;
};

// The baseline goes to the nearest row of pixels, which keeps small letters sharp.
InkMask glyph_mask(int glyph, const Vec2& pen, double size) {
    const Font& font = caption_font();
    const auto scale = static_cast<float>(size / font.capital_height);
    const auto shift = static_cast<float>(pen.x - std::floor(pen.x));
    glm::ivec2 low(0);
    glm::ivec2 high(0);
    stbtt_GetGlyphBitmapBoxSubpixel(&font.info, glyph, scale, scale, shift, 0, &low.x, &low.y,
                                    &high.x, &high.y);
    InkMask mask{low + glm::ivec2(std::floor(pen.x), std::round(pen.y)), high - low};
    mask.coverage.resize(static_cast<std::size_t>(mask.size.x) * mask.size.y);
    stbtt_MakeGlyphBitmapSubpixel(&font.info, mask.coverage.data(), mask.size.x, mask.size.y,
                                  mask.size.x, scale, scale, shift, 0, glyph);
    return mask;
}

void draw_mask(Image& image, const InkMask& mask, const glm::ivec2& offset, const Rgb& color,
               double opacity) {
    const auto strength = static_cast<int>(opacity * UINT8_MAX);
    const glm::ivec2 corner = mask.corner + offset;
    const glm::ivec2 end = glm::min(corner + mask.size, {image.width, image.height});
    for (int y = std::max(corner.y, 0); y < end.y; ++y) {
        for (int x = std::max(corner.x, 0); x < end.x; ++x) {
            const int index = (y - corner.y) * mask.size.x + x - corner.x;
            const int alpha = strength * mask.coverage[index];
            for (std::size_t channel = 0; channel < 3 && alpha > 0; ++channel) {
                std::uint8_t& value = image.at(x, y)[channel];
                value = (value * (kOpaqueInk - alpha) + color[channel] * alpha + kOpaqueInk / 2) /
                        kOpaqueInk;
            }
        }
    }
}

void draw_halo(Image& image, const InkMask& mask) {
    for (int y = -kHaloPixels; y <= kHaloPixels; ++y) {
        for (int x = -kHaloPixels; x <= kHaloPixels; ++x) {
            const double opacity = kHaloPixels + 0.4 - std::sqrt(x * x + y * y);
            if (opacity > 0) {
                draw_mask(image, mask, {x, y}, kHaloColor, std::min(opacity, 1.0));
            }
        }
    }
}

}  // namespace

double text_width(std::string_view text, double size) {
    const std::string composed = with_composed_accents(text);
    double width = 0;
    for (const Utf8Character& character : utf8_characters(composed)) {
        width += advance_pixels(character, size);
    }
    return width;
}

std::string fitted_text(std::string_view text, double size, double width) {
    std::string whole = with_composed_accents(text);
    if (text_width(whole, size) <= width) {
        return whole;
    }
    const std::vector<Utf8Character> characters = utf8_characters(whole);
    double room = width - text_width("...", size);
    std::size_t head_bytes = 0;
    std::size_t tail_bytes = 0;
    for (std::size_t kept = 0; kept < characters.size() / 2; ++kept) {
        const Utf8Character& head = characters[kept];
        const Utf8Character& tail = characters[characters.size() - 1 - kept];
        room -= advance_pixels(head, size) + advance_pixels(tail, size);
        if (room < 0) {
            break;
        }
        head_bytes += head.bytes.size();
        tail_bytes += tail.bytes.size();
    }
    return whole.substr(0, head_bytes) + "..." + whole.substr(whole.size() - tail_bytes);
}

void draw_text(Image& image, std::string_view text, const Vec2& start, const TextStyle& style) {
    // This also turns away a start that is not a number, as a broken model's label may have.
    constexpr double kFarthestPixel = 1e6;
    if (!(glm::length(start) < kFarthestPixel)) {
        return;
    }
    const std::string composed = with_composed_accents(text);
    std::vector<InkMask> masks;
    Vec2 pen = start;
    for (const Utf8Character& character : utf8_characters(composed)) {
        if (pen.x > image.width + style.size) {
            break;
        }
        masks.push_back(glyph_mask(glyph_index(character), pen, style.size));
        pen.x += advance_pixels(character, style.size);
    }
    // Every halo goes first, or it would cover the letter before.
    if (style.halo) {
        for (const InkMask& mask : masks) {
            draw_halo(image, mask);
        }
    }
    for (const InkMask& mask : masks) {
        draw_mask(image, mask, {0, 0}, style.color, 1);
    }
}

}  // namespace haft

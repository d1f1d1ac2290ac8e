#include "formats/sprite/sheet_image.h"

#include <fmt/core.h>
#include <stb/stb_image.h>

#include <cstring>
#include <memory>

#include "core/file_marks.h"
#include "core/files.h"
#include "formats/sprite/json_values.h"

namespace haft::formats {
namespace {

// A gigabyte, decoded.
constexpr std::size_t kMostTilePixels = std::size_t{1} << 28U;

void require_cell_fits(const Tile& sheet, const SheetCell& cell) {
    const glm::ivec2 end =
        cell.corner + (cell.rotated ? glm::ivec2(cell.size.y, cell.size.x) : cell.size);
    if (end.x > sheet.width || end.y > sheet.height) {
        throw InputError(cell.where,
                         fmt::format("\"{}\" reaches to ({}, {}), outside {}, which is {} by {}; "
                                     "export the sheet and its data together",
                                     cell.id, end.x, end.y, sheet.id, sheet.width, sheet.height));
    }
    const glm::ivec2 reach = cell.margin + cell.size;
    if (reach.x > cell.untrimmed.x || reach.y > cell.untrimmed.y) {
        throw InputError(
            cell.where,
            fmt::format(
                R"(frame "{}" reaches to ({}, {}), outside its "sourceSize" of {} by {}; export it again)",
                cell.id, reach.x, reach.y, cell.untrimmed.x, cell.untrimmed.y));
    }
}

Tile cut_tile(const Tile& sheet, const SheetCell& cell) {
    Tile tile{.id = cell.id, .width = cell.untrimmed.x, .height = cell.untrimmed.y};
    tile.pixels.resize(static_cast<std::size_t>(tile.width) * tile.height);
    for (int y = 0; y < cell.size.y; ++y) {
        const std::size_t row = static_cast<std::size_t>(cell.margin.y + y) * tile.width;
        for (int x = 0; x < cell.size.x; ++x) {
            const glm::ivec2 from = cell.corner + (cell.rotated ? glm::ivec2(cell.size.y - 1 - y, x)
                                                                : glm::ivec2(x, y));
            // Editors leave any colour under a clear pixel, and it must not pass for a hand.
            if (const Rgba8& pixel = sheet.at(from.x, from.y); pixel[3] != 0) {
                tile.pixels[row + cell.margin.x + x] = pixel;
            }
        }
    }
    return tile;
}

}  // namespace

Tile read_sheet_image(const Located<std::filesystem::path>& path) {
    std::string bytes;
    try {
        bytes = read_file(path.value);
    } catch (const InputError& error) {
        throw InputError(path.where, path.value.string() + ": " + error.message());
    }
    Tile sheet{.id = path.value.filename().string()};
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(bytes.size());
    int channels = 0;
    if (stbi_info_from_memory(data, size, &sheet.width, &sheet.height, &channels) != 0 &&
        std::max(sheet.width, sheet.height) > sprite_json::kLongestSheetSide) {
        throw InputError(
            path.where,
            fmt::format("{} is {} by {}; split it into sheets of at most {} a side", sheet.id,
                        sheet.width, sheet.height, sprite_json::kLongestSheetSide));
    }
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(data, size, &sheet.width, &sheet.height, &channels, 4),
        stbi_image_free);
    if (!pixels || sheet.width < 1 || sheet.height < 1) {
        throw InputError(
            path.where,
            sheet.id + (is_lfs_pointer(bytes)
                            ? " is a Git LFS pointer; run git lfs pull"
                            : " is damaged, too large or not a picture; export it again as PNG"));
    }
    sheet.pixels.resize(static_cast<std::size_t>(sheet.width) * sheet.height);
    std::memcpy(sheet.pixels.data(), pixels.get(), sheet.pixels.size() * sizeof(Rgba8));
    return sheet;
}

std::vector<Tile> cut_tiles(const Tile& sheet, const std::vector<SheetCell>& cells) {
    std::size_t pixels = 0;
    for (const SheetCell& cell : cells) {
        require_cell_fits(sheet, cell);
        pixels += static_cast<std::size_t>(cell.untrimmed.x) * cell.untrimmed.y;
        if (pixels > kMostTilePixels) {
            throw InputError(cell.where, fmt::format("the tiles up to \"{}\" have over {} pixels; "
                                                     "split the sprite, or shrink its canvas",
                                                     cell.id, kMostTilePixels));
        }
    }
    std::vector<Tile> tiles;
    tiles.reserve(cells.size());
    for (const SheetCell& cell : cells) {
        tiles.push_back(cut_tile(sheet, cell));
    }
    return tiles;
}

}  // namespace haft::formats

#include "bake/guess/sheet/grid.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "asset/sprite/figure.h"

namespace haft::bake {
namespace {

constexpr int kLeastCellSide = 6;
constexpr int kWidestSheetMargin = 64;

/// A sheet's art summed along its columns, or along its rows.
struct SheetProfile {
    std::vector<int> mass;
    std::vector<int> joins;  ///< The pixels that touch one in the line before.
};

struct AxisCells {
    int size = 0;
    int margin = 0;
    int spacing = 0;
    int filled = 0;  ///< How many cells have art.
    double cost = 0;
};

SheetProfile profile_along(const Tile& sheet, int axis) {
    const int length = axis == 0 ? sheet.width : sheet.height;
    SheetProfile profile{std::vector<int>(length), std::vector<int>(length + 1)};
    for (int y = 0; y < sheet.height; ++y) {
        for (int x = 0; x < sheet.width; ++x) {
            if (is_opaque(sheet.at(x, y))) {
                const int line = axis == 0 ? x : y;
                ++profile.mass[line];
                if (line > 0 && is_opaque(sheet.at(x - 1 + axis, y - axis))) {
                    ++profile.joins[line];
                }
            }
        }
    }
    return profile;
}

/// The runs of lines that have art, each as its first and one past its last.
std::vector<glm::ivec2> bands_of(const SheetProfile& profile) {
    std::vector<glm::ivec2> bands;
    for (int line = 0; line < std::ssize(profile.mass); ++line) {
        if (profile.mass[line] > 0) {
            if (bands.empty() || bands.back().y != line) {
                bands.emplace_back(line);
            }
            bands.back().y = line + 1;
        }
    }
    return bands;
}

/// Counts the cells with art, and adds how far their art is from lining up to the cost. None count
/// where the cells cut more than `joins` pixels of art, leave some out, or hold only a scrap.
AxisCells tried_cells(const SheetProfile& profile, AxisCells cells, int joins) {
    const int length = static_cast<int>(profile.mass.size());
    const int pitch = cells.size + cells.spacing;
    for (int start = cells.margin; start < length; start += pitch) {
        if (profile.joins[start] > joins) {
            return {};
        }
    }
    std::vector<double> middles;
    int covered = 0;
    int narrowest = length;
    int widest = 0;
    int empty = 0;
    for (int start = cells.margin; start + cells.size <= length; start += pitch) {
        int mass = 0;
        int lines = 0;
        double moment = 0;
        for (int line = 0; line < cells.size; ++line) {
            mass += profile.mass[start + line];
            lines += profile.mass[start + line] > 0 ? 1 : 0;
            moment += static_cast<double>(line) * profile.mass[start + line];
        }
        if (mass == 0) {
            ++empty;
            continue;
        }
        cells.cost += empty;
        empty = 0;
        middles.push_back(moment / mass);
        covered += mass;
        narrowest = std::min(narrowest, lines);
        widest = std::max(widest, lines);
    }
    if (covered < std::reduce(profile.mass.begin(), profile.mass.end()) || 3 * narrowest < widest ||
        middles.empty()) {
        return {};
    }
    std::sort(middles.begin(), middles.end());
    cells.filled = static_cast<int>(middles.size());
    for (const double middle : middles) {
        cells.cost += 20 * std::abs(middle - middles[middles.size() / 2]) / widest / cells.filled;
    }
    return cells;
}

/// Whether the profile is much the same one cell on.
bool repeats_every(const SheetProfile& profile, int pitch) {
    double change = 0;
    double mass = 0;
    for (std::size_t line = pitch; line < profile.mass.size(); ++line) {
        change += std::abs(profile.mass[line] - profile.mass[line - pitch]);
        mass += profile.mass[line];
    }
    return change < 0.2 * mass;
}

// The most cells win, and then the ones in which the art lines up best. Cells that fill the sheet
// exactly are likeliest, then those with one margin on both sides. The other axis's margin and
// spacing, where it has some and they fit, are likelier still.
AxisCells cells_along(const SheetProfile& profile, const AxisCells& other_axis) {
    const int length = static_cast<int>(profile.mass.size());
    const int busiest = std::ranges::max(profile.joins);
    AxisCells best{.size = length, .filled = 1};
    const auto consider = [&](const AxisCells& cells, int joins) {
        const AxisCells tried =
            cells.size >= kLeastCellSide ? tried_cells(profile, cells, joins) : AxisCells{};
        if (tried.filled > best.filled || (tried.filled == best.filled && tried.cost < best.cost)) {
            best = tried;
        }
    };
    for (int pitch = kLeastCellSide; pitch < length; ++pitch) {
        if (length % pitch == 0) {
            // Figures that fill their cells touch their neighbours.
            consider({.size = pitch}, repeats_every(profile, pitch) ? busiest / 2 : 0);
        }
        for (int margin = 0; margin <= kWidestSheetMargin && 2 * margin < pitch; ++margin) {
            const int spacing = (pitch - (length - 2 * margin) % pitch) % pitch;
            const bool same = margin + spacing > 0 && margin == other_axis.margin &&
                              spacing == other_axis.spacing;
            consider({pitch - spacing, margin, spacing, 0,
                      same ? -0.3 : 1.5 + 0.05 * (margin + spacing)},
                     0);
            consider({pitch, margin, 0, 0, (margin == 0 ? 2 : 3) + 0.05 * margin}, 0);
        }
    }
    return best;
}

Rgb8 without_alpha(const Rgba8& pixel) {
    return {pixel[0], pixel[1], pixel[2]};
}

/// The colour of the first opaque pixel, where it covers at least this fraction of the picture.
std::optional<Rgb8> backdrop_of(const Tile& sheet, double fraction) {
    const auto first = std::ranges::find_if(sheet.pixels, is_opaque);
    if (first == sheet.pixels.end() ||
        static_cast<double>(std::count(first, sheet.pixels.end(), *first)) <
            fraction * static_cast<double>(sheet.pixels.size())) {
        return std::nullopt;
    }
    return without_alpha(*first);
}

/// The cells between lines of one colour that run across the whole sheet.
std::optional<SheetGrid> ruled_cells(const Tile& sheet, const Rgba8& ruling) {
    Tile inside = sheet;
    for (Rgba8& pixel : inside.pixels) {
        pixel[3] = pixel == ruling || (pixel[3] == 0 && ruling[3] == 0) ? 0 : 255;
    }
    SheetGrid grid;
    glm::ivec2 count(0);
    for (const int axis : {0, 1}) {
        const std::vector<glm::ivec2> bands = bands_of(profile_along(inside, axis));
        if (bands.empty()) {
            return std::nullopt;
        }
        const int size = bands[0].y - bands[0].x;
        (axis == 0 ? grid.cell_width : grid.cell_height) = size;
        grid.margin[axis] = bands[0].x;
        grid.spacing[axis] = bands.size() > 1 ? bands[1].x - bands[0].y : 0;
        for (const glm::ivec2& band : bands) {
            const int start = bands[0].x + count[axis]++ * (size + grid.spacing[axis]);
            if (band != glm::ivec2(start, start + size) || size < kLeastCellSide) {
                return std::nullopt;
            }
        }
    }
    // A figure leaves the corners of its box empty, and a ruled cell does not.
    for (int corner = 0; corner < 4; ++corner) {
        if (!is_opaque(inside.at(grid.margin.x + corner % 2 * (grid.cell_width - 1),
                                 grid.margin.y + corner / 2 * (grid.cell_height - 1)))) {
            return std::nullopt;
        }
    }
    return count.x * count.y > 1 ? std::optional(grid) : std::nullopt;
}

}  // namespace

GuessedGrid guess_grid(const Tile& sheet) {
    GuessedGrid guess{{sheet.width, sheet.height}};
    for (const Rgba8& corner : {sheet.pixels.front(), sheet.pixels.back()}) {
        if (const std::optional<SheetGrid> ruled = ruled_cells(sheet, corner)) {
            const Rgba8& behind = sheet.at(ruled->margin.x, ruled->margin.y);
            if (!is_opaque(behind)) {
                return {*ruled};
            }
            if (4 * std::ranges::count(sheet.pixels, behind) > std::ssize(sheet.pixels)) {
                return {*ruled, {without_alpha(behind)}};
            }
        }
    }
    if (is_opaque(sheet.pixels.front())) {
        if (const std::optional<Rgb8> backdrop = backdrop_of(sheet, 0.25)) {
            guess.background = {*backdrop};
        }
    }
    const Tile art = cleared_of(sheet, guess.background);
    guess.has_figures =
        std::ranges::any_of(art.pixels, is_opaque) && !std::ranges::all_of(art.pixels, is_opaque);
    for (int axis = 0; axis < 2 && guess.has_figures; ++axis) {
        const SheetProfile profile = profile_along(art, axis);
        const AxisCells cells = cells_along(profile, cells_along(profile_along(art, 1 - axis), {}));
        (axis == 0 ? guess.grid.cell_width : guess.grid.cell_height) = cells.size;
        guess.grid.margin[axis] = cells.margin;
        guess.grid.spacing[axis] = cells.spacing;
        const std::vector<glm::ivec2> bands = bands_of(profile);
        int widest = 0;
        for (const glm::ivec2& band : bands) {
            widest = std::max(widest, band.y - band.x);
        }
        const auto figures = std::ranges::count_if(
            bands, [&](const glm::ivec2& band) { return 2 * (band.y - band.x) > widest; });
        guess.regular = guess.regular && figures <= cells.filled;
    }
    if (!guess.regular) {
        guess.grid = {sheet.width, sheet.height};
    }
    return guess;
}

}  // namespace haft::bake

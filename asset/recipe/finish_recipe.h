#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "geometry/math/math.h"

namespace haft {

struct VeinsRecipe {
    std::vector<Located<std::string>> parts;  ///< Globs. Empty: every part that is bright metal.
    std::optional<double> spacing;            ///< In metres, after `size`. Absent: from its size.
    double lift = 1;                          ///< Scales their height above the surface.
};

enum class FacesKind { kShield, kBook };

struct FacesRecipe {
    Where where;
    FacesKind kind = FacesKind::kShield;
    std::optional<Vec3> outside;  ///< A unit vector in the item frame. Absent: found by its shape.
    std::optional<Vec3> up;       ///< The same, toward the top of the pattern.
    std::vector<Located<std::string>> parts;  ///< Globs. Empty: the broad, flat parts.
};

enum class GlowShape {
    kBreath,  ///< A slow breath.
    kFade,    ///< Slower, with soft fades.
    kPulse,   ///< Dim, with faint pulses.
};

/// As recipes and outputs write it.
[[nodiscard]] constexpr const char* glow_shape_name(GlowShape shape) {
    return shape == GlowShape::kBreath ? "breath" : (shape == GlowShape::kFade ? "fade" : "pulse");
}

/// A state of wear, which changes surface and light and never shape.
struct WearState {
    std::string name;
    double worn = 0;   ///< From 0, as forged, to 1, decayed.
    double light = 1;  ///< Multiplies the gems' energy.
    GlowShape glow = GlowShape::kBreath;

    [[nodiscard]] bool is_worn() const { return worn > 0; }
    bool operator==(const WearState&) const = default;
};

struct Gem {
    Where where;
    std::optional<Located<std::string>> color;  ///< A tone. Absent: its part's own.
    double energy = 1.6;
    double depth = 0.5;  ///< The fraction of its light that it may lose.
};

/// What the images that haft makes are written as.
enum class TextureFormat {
    kJpegOrPng,  ///< Whichever is smaller at an error that cannot be seen. Every engine loads both.
    kWebp,
    kPng,  ///< Lossless.
};

/// An item's `finish`, and the gems of its paint rules.
struct FinishRecipe {
    Where where;
    std::optional<VeinsRecipe> veins;
    std::optional<FacesRecipe> faces;
    bool detail = false;
    std::vector<WearState> states;    ///< Empty: one look, with no variants.
    std::map<std::string, Gem> gems;  ///< By part.
    int texture_size = 0;    ///< The longest side of any map. 0 sizes the atlas by what it shows.
    bool glow_clips = true;  ///< The same for all of a recipe's items.
    TextureFormat textures = TextureFormat::kJpegOrPng;  ///< Likewise.
    bool finds_faces = false;  ///< Gets `faces` if it turns out to be a shield or a book.
    bool by_default = false;   ///< From `defaults`, so what does not suit the item is no fault.

    [[nodiscard]] bool wanted() const {
        return veins || faces || detail || !states.empty() || !gems.empty();
    }
};

}  // namespace haft

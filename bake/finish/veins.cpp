// Veins are the layers of a folded block, laid bare wherever the surface cuts it, as in watered
// steel. Each has a twin that strays from it and comes back, so that the two fork and join.
#include "bake/finish/veins.h"

#include <algorithm>
#include <cmath>

#include "bake/globs.h"

namespace haft {
namespace {

constexpr double kVeinsToALength = 80;
// These two are shares of the spacing.
constexpr double kVeinHalfWidth = 0.13;
constexpr double kVeinHeight = 0.008;
constexpr double kWateringBands = 3;  // From one vein to the next.
// The etched ground, as a share of the paint. It keeps more of its blue.
const Vec3 kVeinGround(0.26, 0.33, 0.45);

// How far it is over the surface from one layer to the next.
double layer_period(const Sloped& layer, const SurfacePoint& point) {
    return 1 / (glm::length(glm::cross(layer.gradient, point.normal())) + 1e-9);
}

// Where layers crowd, a crest is kept some texels wide, and then fades.
Sloped vein_crest(const Sloped& layer, const SurfacePoint& point) {
    const double period = layer_period(layer, point);
    const double half_width = std::clamp(1.7 * point.texel_size / period, kVeinHalfWidth, 0.5);
    const double off = layer.value - std::floor(layer.value + 0.5);
    const Sloped distance{std::abs(off), off < 0 ? -layer.gradient : layer.gradient};
    return smooth_step(half_width, 0, distance) *
           (resolved_share(period, point.texel_size) * std::sqrt(kVeinHalfWidth / half_width));
}

}  // namespace

Veins::Veins(const BakedItem& item, const VeinsRecipe& recipe, const Substances& substances) {
    for (std::uint32_t part = 0; part < item.parts.size(); ++part) {
        covered_.push_back(recipe.parts.empty()
                               ? substances.of(part) == Substance::kMetal
                               : any_glob_matches(recipe.parts, {&item.parts[part].name, 1}));
    }
    const Box box = bounds(item.mesh.positions);
    spacing_ = recipe.spacing.value_or(box.longest_side() / kVeinsToALength);
    height_ = spacing_ * kVeinHeight * recipe.lift;
    cell_ = cells_along(box, 2.2, 1) * spacing_;
    // Askew, so that the layers cut every side of a box.
    across_ = cells_along(box, 0.06, 0.75) / spacing_;
}

Veins::Figure Veins::figure_at(const SurfacePoint& point) const {
    const Vec3& at = point.position;
    const Sloped ripple = gradient_noise(at, cell_ * 1.3, 2);
    const Sloped layer = Sloped{glm::dot(at, across_), across_} +
                         gradient_noise(at, cell_ * 3.4, 1) * 4.2 + ripple * 0.6;
    const Sloped stray = gradient_noise(at, cell_ * 1.7, 3);
    const Sloped twin = layer + smooth_step(-0.1, 0.35, stray) * 0.5;

    const Sloped trunk = vein_crest(layer, point);
    const Sloped branch = vein_crest(twin, point) * 0.75;
    return {layer, trunk + branch + trunk * branch * -1};
}

Sloped Veins::height(const SurfacePoint& point) const {
    return figure_at(point).vein * height_;
}

void Veins::lay(const SurfacePoint& point, Swatch& swatch) const {
    const Figure figure = figure_at(point);
    const double period = layer_period(figure.layer, point) / kWateringBands;
    const double watering = resolved_share(period, point.texel_size) *
                            std::cos(2 * kPi * kWateringBands * figure.layer.value);
    const double etched = (1 - figure.vein.value) * (0.86 - 0.14 * watering);
    swatch.tone *= glm::mix(Vec3(1), kVeinGround, etched);
    swatch.roughness = std::min(1.0, swatch.roughness + 0.07 * etched);
    swatch.slope += figure.vein.gradient * height_;
}

bool Veins::lost_at(double texel_size) const {
    return resolved_share(spacing_, texel_size) < 0.9;
}

void report_idle_veins(std::span<const ItemToFinish> items, Warnings& warnings) {
    std::vector<std::string> names;
    Globs globs;
    for (const ItemToFinish& one : items) {
        for (const Part& part : one.item->parts) {
            names.push_back(part.name);
        }
        if (!one.recipe.veins) {
            continue;
        }
        for (const Name& glob : one.recipe.veins->parts) {
            if (std::ranges::find(globs, glob.value, &Name::value) == globs.end()) {
                globs.push_back(glob);
            }
        }
    }
    report_idle_globs(globs, names, "part", warnings);
}

}  // namespace haft

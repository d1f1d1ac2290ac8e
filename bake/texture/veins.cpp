// Veins are the layers of a folded block, laid bare wherever the surface cuts it, as in watered
// steel. Each has a twin that strays from it and comes back, so that the two fork and join.
#include "bake/texture/veins.h"

#include <algorithm>
#include <cmath>

#include "asset/recipe/globs.h"

namespace haft::bake {
namespace {

constexpr double kVeinsToALength = 90;
// These three are fractions of the spacing.
constexpr double kVeinHeight = 0.009;
constexpr double kVeinSwell = 0.25;  // From the crest to the foot.
constexpr double kVeinLine = 0.085;  // From the crest to where its polish ends.
constexpr double kTwinStrength = 0.7;
constexpr double kWateringBands = 3;  // From one vein to the next.
// The etched ground, as a fraction of the paint. It loses most red, which the thin film gives back.
const Vec3 kVeinGround(0.25, 0.41, 0.53);

// How far it is over the surface from one layer to the next.
double layer_period(const Sloped& layer, const SurfacePoint& point) {
    return 1 / (glm::length(glm::cross(layer.gradient, point.normal())) + 1e-9);
}

Sloped layers_off_crest(const Sloped& layer) {
    const double off = layer.value - std::floor(layer.value + 0.5);
    return {std::abs(off), off < 0 ? -layer.gradient : layer.gradient};
}

// Fades where layers crowd, and sooner than the line does, since aliasing shows badly on a mirror.
Sloped vein_swell(const Sloped& layer, const SurfacePoint& point) {
    return smooth_step(kVeinSwell, 0, layers_off_crest(layer)) *
           resolved_fraction(layer_period(layer, point) * 2 * kVeinSwell, point.texel_size);
}

// It keeps its width where the surface cuts a layer at a slant, and so never spreads to a blot.
double vein_line(const Sloped& layer, const SurfacePoint& point, double half_width) {
    const double period = layer_period(layer, point);
    const double drawn = std::min(std::max(half_width, 1.4 * point.texel_size), period / 2);
    const double line = smooth_step(drawn, 0, layers_off_crest(layer).value * period);
    return std::lerp(drawn / period, line, resolved_fraction(period, point.texel_size)) *
           std::min(1.0, std::sqrt(half_width / drawn));
}

}  // namespace

Veins::Veins(const BakedItem& item, const VeinsRecipe& recipe, const Substances& substances)
    : spares_dark_(recipe.parts.empty()) {
    for (std::uint32_t part = 0; part < item.parts.size(); ++part) {
        covered_.push_back(recipe.parts.empty()
                               ? substances.of(part) == Substance::kMetal
                               : any_glob_matches(recipe.parts, {&item.parts[part].name, 1}));
    }
    const Box box = bounds(item.mesh.positions);
    spacing_ = vein_spacing(item, recipe);
    height_ = spacing_ * kVeinHeight * recipe.lift;
    cell_ = cells_along(box, 2.6, 1) * spacing_;
    // Askew, so that the layers cut every side of a box.
    across_ = cells_along(box, 0.05, 0.9) / spacing_;
}

Veins::Layers Veins::layers_at(const Vec3& position) const {
    const Sloped trunk = Sloped{glm::dot(position, across_), across_} +
                         gradient_noise(position, cell_ * 3.4, 1) * 4.6 +
                         gradient_noise(position, cell_ * 1.2, 2) * 0.55;
    return {trunk, trunk + smooth_step(-0.1, 0.35, gradient_noise(position, cell_ * 1.9, 3)) * 0.5};
}

Sloped Veins::height_of(const Layers& layers, const SurfacePoint& point) const {
    const Sloped trunk = vein_swell(layers.trunk, point);
    const Sloped twin = vein_swell(layers.twin, point) * kTwinStrength;
    return (trunk + twin + trunk * twin * -1) * height_;
}

Sloped Veins::height(const SurfacePoint& point) const {
    return height_of(layers_at(point.position), point);
}

void Veins::lay(const SurfacePoint& point, MaterialSample& sample) const {
    const Layers layers = layers_at(point.position);
    const double half_width = kVeinLine * spacing_;
    const double watering =
        resolved_fraction(layer_period(layers.trunk, point) / kWateringBands, point.texel_size) *
        std::cos(2 * kPi * kWateringBands * layers.trunk.value);
    const double etched = (1 - vein_line(layers.trunk, point, half_width)) *
                          (1 - kTwinStrength * vein_line(layers.twin, point, half_width)) *
                          (0.88 - 0.12 * watering);
    // One part may have many colours. Grey paint is etched less deeply, or it would turn black.
    const double brightness = luminance(sample.tone);
    const double metal_from = darkest_metal(sample.tone);
    const double shown = spares_dark_ ? smooth_step(metal_from - 0.03, metal_from, brightness) : 1;
    const double depth = std::lerp(0.55, 1.0, smooth_step(0.2, 0.7, brightness));
    sample.tone *= glm::mix(Vec3(1), kVeinGround, shown * depth * etched);
    sample.roughness = std::min(1.0, sample.roughness + 0.06 * shown * etched);
    sample.slope += height_of(layers, point).gradient * shown;
}

bool Veins::lost_at(double texel_size) const {
    return resolved_fraction(spacing_, texel_size) < 0.9;
}

double item_area(const BakedItem& item) {
    double area = 0;
    for (const Triangle& triangle : item.mesh.triangles) {
        area += glm::length(area_normal(item.mesh.positions, triangle)) / 2;
    }
    return area;
}

double vein_spacing(const BakedItem& item, const VeinsRecipe& recipe) {
    return recipe.spacing.value_or(bounds(item.mesh.positions).longest_side() / kVeinsToALength);
}

void require_veined_parts(std::span<const ItemToFinish> items) {
    std::vector<std::string> names;
    Globs globs;
    for (const ItemToFinish& one : items) {
        for (const Part& part : one.item->parts) {
            names.push_back(part.name);
        }
        if (!one.recipe.veins || one.recipe.by_default) {
            continue;
        }
        for (const Name& glob : one.recipe.veins->parts) {
            if (std::ranges::find(globs, glob.value, &Name::value) == globs.end()) {
                globs.push_back(glob);
            }
        }
    }
    require_matched_globs(globs, names, "part");
}

}  // namespace haft::bake

#include "bake/texture/item_patterns.h"

#include <map>
#include <tuple>

namespace haft::bake {
namespace {

// A gem is small, and is looked at closely. Veins are finer than any other pattern.
constexpr double kGemDensity = 3;
constexpr double kVeinDensity = 1.7;

}  // namespace

ItemPatterns::ItemPatterns(const ItemToFinish& one, bool wears, const Palette& palette,
                           Warnings& warnings)
    : item_(*one.item), substances_(item_, palette), gems_(item_, one.recipe.gems, palette) {
    for (std::uint32_t part = 0; part < item_.parts.size(); ++part) {
        part_of_triangle_.insert(part_of_triangle_.end(), item_.parts[part].triangles, part);
    }
    if (one.recipe.veins) {
        veins_.emplace(item_, *one.recipe.veins, substances_);
    }
    if (one.recipe.faces && one.recipe.finds_faces) {
        // Faces that were only guessed at are laid as far as they can be.
        try {
            Warnings unasked;
            faces_.emplace(item_, *one.recipe.faces, palette, unasked);
        } catch (const InputError&) {
            faces_.reset();
        }
    } else if (one.recipe.faces) {
        faces_.emplace(item_, *one.recipe.faces, palette, warnings);
    }
    if (one.recipe.detail) {
        detail_.emplace(item_);
        FinishRecipe rest = one.recipe;
        rest.detail = false;
        only_detail_ = !rest.wanted();
    }
    if (item_.kept) {
        kept_.emplace(one);
    }
    if (wears) {
        wear_.emplace(item_);
    }
}

FaceSide ItemPatterns::side_of(std::uint32_t triangle) const {
    return faces_ && !gems_.covers(part_of_triangle_[triangle]) ? faces_->side_of(triangle)
                                                                : FaceSide::kEdge;
}

void ItemPatterns::add_chart_groups(ChartSettings& settings) const {
    std::map<std::tuple<std::uint32_t, FaceSide, double>, std::uint32_t> groups;
    for (std::uint32_t triangle = 0; triangle < part_of_triangle_.size(); ++triangle) {
        const std::uint32_t part = part_of_triangle_[triangle];
        const FaceSide side = side_of(triangle);
        const double own = kept_ ? kept_->chart_weight(triangle) : 1;
        const auto [group, is_new] =
            groups.emplace(std::tuple(part, side, own), settings.groups.size());
        if (is_new) {
            const double weight = veins_on(triangle) != nullptr ? kVeinDensity : own;
            settings.groups.push_back(
                side == FaceSide::kEdge
                    ? ChartGroup{.weight = gems_.covers(part) ? kGemDensity : weight}
                    : faces_->chart_group(side));
        }
        settings.group_of_triangle.push_back(group->second);
    }
    settings.cut_hard_edges = settings.cut_hard_edges || detail_ || kept_;
}

Vec4 ItemPatterns::vertex_color(std::uint32_t triangle, const Vec4& paint) const {
    const FaceSide side = side_of(triangle);
    return {side == FaceSide::kEdge ? Vec3(paint) : faces_->lightest(side, paint),
            kept_ && kept_->is_cut_out(triangle) ? 1 : paint.a};
}

MaterialSample ItemPatterns::at(const SurfacePoint& point) const {
    const std::uint32_t part = part_of_triangle_[point.triangle];
    MaterialSample sample{
        .tone = blended_at(item_.mesh.colors, item_.mesh.triangles[point.triangle], point.weights),
        .normal = detail_ ? detail_->at(point) : point.normal()};
    if (kept_) {
        kept_->lay(point, sample);
    }
    if (const FaceSide side = side_of(point.triangle); side != FaceSide::kEdge) {
        faces_->lay(side, point, sample);
    } else if (gems_.covers(part)) {
        gems_.lay(part, point, sample);
    } else if (veins_ && veins_->covers(part)) {
        veins_->lay(point, sample);
    } else if (!kept_ && !only_detail_) {
        substances_.lay(part, point, sample);
    }
    return sample;
}

const Veins* ItemPatterns::veins_on(std::uint32_t triangle) const {
    const std::uint32_t part = part_of_triangle_[triangle];
    const bool taken = gems_.covers(part) || side_of(triangle) != FaceSide::kEdge;
    return veins_ && veins_->covers(part) && !taken ? &*veins_ : nullptr;
}

Emission ItemPatterns::emission() const {
    return kept_ ? kept_->emission() : gems_.emission();
}

}  // namespace haft::bake

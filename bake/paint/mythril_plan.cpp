#include <algorithm>

#include "bake/grip/profile.h"
#include "bake/paint/paint_plan.h"

namespace haft::bake {
namespace {

constexpr double kWeaponSlenderness = 1.3;  // Its length over its width, at least.
constexpr double kGuardOverBlade = 1.25;    // A guard's reach over its blade's, at least.
constexpr double kBladeSlenderness = 4;     // A blade's length over its reach, at least.

PaintRule scheme_rule(const std::string& name, const std::string& tone,
                      std::optional<Range> stretch = {}) {
    return {.when = {.stretch = stretch}, .name = name, .tone = {tone, {}}};
}

// The stretches of a weapon from back to front, which between them cover all of x.
std::vector<PaintRule> weapon_stretches(const Profile& profile, const Cylinder& haft, double tip) {
    const double back = haft.from.x;
    const double front = haft.to.x;
    const double ahead = tip - front;
    const auto slice = [&](double fraction) {
        return profile.outer.begin() + profile.slice_at(front + fraction * ahead);
    };
    std::vector<double> middle(slice(0.25), slice(0.5) + 1);
    std::ranges::sort(middle);
    const double blade = middle[middle.size() / 2];
    if (ahead < 1.2 * (front - back) || ahead < kBladeSlenderness * blade) {
        return {scheme_rule("butt", "second", Range{-kInfinity, back}),
                scheme_rule("haft", "dark", Range{back, front}),
                scheme_rule("head", "plate", Range{front, kInfinity})};
    }
    std::vector<PaintRule> rules{scheme_rule("pommel", "second", Range{-kInfinity, back}),
                                 scheme_rule("grip", "dark", Range{back, front})};
    double shoulder = front;
    // Against the blade's neck, since a leaf blade may be as wide as its guard farther on.
    const auto widest = std::max_element(slice(0), slice(0.25) + 1);
    const double neck = std::min(blade, *std::min_element(widest, slice(0.25) + 1));
    if (*widest > kGuardOverBlade * neck) {
        const auto end = std::find_if(widest, profile.outer.end(), [&](double reach) {
            return reach < neck + (*widest - neck) / 3;
        });
        shoulder = profile.x_at(static_cast<int>(end - profile.outer.begin()));
        rules.push_back(scheme_rule("guard", "second", Range{front, shoulder}));
    }
    rules.push_back(scheme_rule("blade", "plate", Range{shoulder, kInfinity}));
    return rules;
}

// A shell that runs from the hand far beyond the haft is divided. Any other is painted whole.
PaintPlan weapon_plan(const std::vector<PaintRule>& stretches, const Cylinder& haft,
                      std::span<const ShellFacts> shells) {
    PaintPlan plan{.haft = haft, .is_weapon = true};
    for (const PaintRule& rule : stretches) {
        plan.rules.push_back(rule);
        plan.rules.push_back(scheme_rule(rule.name, rule.tone.value));
    }
    const double middle = (haft.from.x + haft.to.x) / 2;
    for (const ShellFacts& shell : shells) {
        const double beyond = std::max(shell.box.max.x - haft.to.x, haft.from.x - shell.box.min.x);
        const bool divided =
            shell.box.min.x < middle && shell.box.max.x > middle && beyond > haft.radius;
        std::vector<std::size_t>& rules = plan.rules_of_shell.emplace_back();
        for (std::size_t at = 0; at < stretches.size(); ++at) {
            if (divided) {
                rules.push_back(2 * at);
            } else if (stretches[at].when.stretch.value_or(Range{}).contains(
                           shell.box.centre().x)) {
                rules.push_back(2 * at + 1);
            }
        }
    }
    return plan;
}

PaintPlan plain_plan(const std::optional<Cylinder>& haft, std::span<const ShellFacts> shells) {
    PaintPlan plan{.rules = {scheme_rule("body", "plate"), scheme_rule("grip", "dark"),
                             scheme_rule("fittings", "second")},
                   .haft = haft};
    const double greatest = std::ranges::max(shells, {}, &ShellFacts::area).area;
    for (const ShellFacts& shell : shells) {
        const Vec3 centre = shell.box.centre();
        const bool held = haft && glm::distance(nearest_in(*haft, centre), centre) < haft->radius;
        plan.rules_of_shell.push_back({shell.area >= greatest / 2 ? 0U : (held ? 1U : 2U)});
    }
    return plan;
}

}  // namespace

PaintPlan mythril_plan(const Mesh& mesh, std::span<const ShellFacts> shells) {
    const Box box = bounds(mesh.positions);
    const Profile profile = profile_along_x(mesh);
    const std::optional<Cylinder> haft = find_haft(profile);
    if (!haft || box.size().x < kWeaponSlenderness * std::max(box.size().y, box.size().z)) {
        return plain_plan(haft, shells);
    }
    return weapon_plan(weapon_stretches(profile, *haft, std::max(box.max.x, haft->to.x)), *haft,
                       shells);
}

}  // namespace haft::bake

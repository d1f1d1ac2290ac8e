#include "bake/generate/bow_shot.h"

#include <algorithm>
#include <cmath>

#include "bake/generate/bow_motion.h"

namespace haft {
namespace {

constexpr int kForceDrawSpans = 48;
constexpr int kLongestShotSteps = 4 * kBowStepsPerSecond;
// The string is still once it holds this share of the work: a swing of a hundredth of the draw.
constexpr double kStillShare = 1e-4;

BowFigures static_figures(const StrungBow& bow) {
    const BowSpec& spec = bow.spec();
    const HeldDraw braced = bow.held_at(spec.brace_height);
    BowFigures figures{.limb_stiffness = bow.stiffness(),
                       .string_length = 2 * bow.half_string(),
                       .brace_tension = braced.tension,
                       .work = bow.held_at(spec.draw_length).energy - braced.energy};
    for (int at = 0; at <= kForceDrawSpans; ++at) {
        const double draw = std::lerp(spec.brace_height, spec.draw_length,
                                      static_cast<double>(at) / kForceDrawSpans);
        figures.force_draw.push_back({draw, bow.held_at(draw).force});
    }
    return figures;
}

}  // namespace

BowShot shoot(const StrungBow& bow) {
    const BowSpec& spec = bow.spec();
    BowMotion motion(bow, spec.draw_length);
    BowShot shot{static_figures(bow), {motion.shape()}};
    BowFigures& figures = shot.figures;
    const double braced_energy = bow.held_at(spec.brace_height).energy;
    for (int step = 1; step <= kLongestShotSteps; ++step) {
        const bool was_nocked = motion.is_nocked();
        motion.step();
        shot.steps.push_back(motion.shape());
        if (was_nocked) {
            figures.release_seconds = static_cast<double>(step) / kBowStepsPerSecond;
            figures.release_draw = -motion.shape().string[0].x;
        }
        figures.speed = motion.arrow_speed();
        const double arrow_energy = spec.arrow_mass * figures.speed * figures.speed / 2;
        figures.efficiency = arrow_energy / figures.work;
        if (motion.shape().arrow_tail > 0 &&
            motion.energy() - arrow_energy - braced_energy < kStillShare * figures.work) {
            break;
        }
    }
    if (!(motion.shape().arrow_tail > 0)) {
        throw spec.fault(
            "draw_force",
            "the arrow has not left the bow after 4 s; raise this, or lower the masses "
            "and the damping");
    }
    return shot;
}

}  // namespace haft

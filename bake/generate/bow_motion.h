#pragma once

#include <array>
#include <optional>

#include "bake/generate/bow_statics.h"

namespace haft {

constexpr int kBowStepsPerSecond = 2400;

/// One limb, half the string and half the arrow, moving under XPBD.
class BowMotion {
public:
    /// At rest at `draw`, with an arrow on the string. `bow` must outlive it.
    BowMotion(const StrungBow& bow, double draw);

    /// Moves on by one step. With `hand`, the nock is held that far behind the grip.
    void step(std::optional<double> hand = std::nullopt);

    [[nodiscard]] const BowShape& shape() const { return now_.shape; }
    [[nodiscard]] double arrow_speed() const { return now_.arrow_speed; }
    [[nodiscard]] bool is_nocked() const { return now_.nocked; }
    [[nodiscard]] double tension(std::size_t segment) const { return now_.tensions[segment]; }

    /// Of the whole bow and its arrow, moving and stored.
    [[nodiscard]] double energy() const;

private:
    struct State {
        BowShape shape;
        double bend_rate = 0;
        std::array<Vec2, kStringSegments> velocities{};  ///< The tip goes with the limb.
        std::array<double, kStringSegments> tensions{};
        double arrow_speed = 0;
        bool nocked = true;
    };

    [[nodiscard]] State advanced(State state, std::optional<double> hand) const;
    /// Whether the string had already settled.
    bool tighten(State& state, double nock_weight) const;

    const StrungBow& bow_;
    double node_mass_;
    double inertia_;
    double segment_;      ///< Its slack length.
    int parts_ = 1;       ///< Of each step.
    double seconds_ = 0;  ///< Of each part.
    State now_;
};

}  // namespace haft

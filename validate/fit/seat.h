#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/pairing/leeway.h"
#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"

namespace haft::validate {

/// Says which fit a recipe means.
struct SeatKey {
    std::string body;
    std::string socket;
    std::string item;
    int entry = kNone;  ///< The `used` entry, where that has a `fit` of its own for them.

    bool operator==(const SeatKey&) const = default;
};

/// One item on one socket of one body, in all the pairings that share its fit.
struct Seat {
    SeatKey key;
    std::vector<std::string> pairings;
    std::shared_ptr<const BakedItem> item;
    Mat4 bone_from_socket{1};
    std::optional<Fist> holder_fist;
    std::optional<FistHole> hole;  ///< With its centre in the socket's space. Absent on a mount.
    std::optional<Cylinder> grip;  ///< The one that the socket's own hand closes on.
    Fit original;
    Leeway leeway;
    std::vector<Vec3> drawn;  ///< The vertices of a bow at full draw.

    [[nodiscard]] bool is(const Pairing& pairing, const Attachment& attachment) const;

    /// Whether its fit could change a finding of this pairing.
    [[nodiscard]] bool bears_on(const std::string& pairing, const Finding& finding) const;

    /// Exactly what a bake with this fit gives.
    [[nodiscard]] Mat4 bone_from_item(const Fit& fit) const;

    /// How far the point of the item that moves most is from where `original` has it, in metres.
    [[nodiscard]] double movement(const Fit& fit) const;
};

/// A change of nudge, turn and scale, each as the metres by which it alone would move the item.
constexpr std::size_t kFitAxes = 7;
using FitStep = std::array<double, kFitAxes>;

/// The fits that keep a seat's hold, as docs/fitting.md lists them. The original is always one.
class FitSpace {
public:
    explicit FitSpace(const Seat& seat);

    /// An allowed fit near to `step` from the original, with what changed rounded as it is written.
    [[nodiscard]] Fit fit_at(std::span<const double> step) const;

    [[nodiscard]] FitStep step_to(const Fit& fit) const;

    /// How far along each axis it is worth looking.
    [[nodiscard]] FitStep extent() const;

    /// The leeway's origin, less any value that a person has since set beyond its reach.
    [[nodiscard]] const Fit& origin() const { return origin_; }

private:
    // Where the hole of the fist lies against the grip's axis.
    struct HolePlace {
        double along = 0;   ///< From 0 at the grip's one end to 1 at the other.
        double across = 0;  ///< Metres from its line.
        double slack = 0;   ///< Metres from the stretch between its ends.
    };

    // A point of the socket's space that the grip's axis must stay near.
    struct HoldAnchor {
        Vec3 centre{0};
        HolePlace start;
        double most_slack = 0;
    };

    [[nodiscard]] double scale_of(const Fit& fit) const;
    [[nodiscard]] Vec3 in_item(const Vec3& centre, const Fit& fit) const;
    [[nodiscard]] HolePlace place_of(const Vec3& centre, const Fit& fit) const;
    [[nodiscard]] double free_nudge() const;
    [[nodiscard]] bool allows_turn(const Fit& fit) const;
    [[nodiscard]] bool allows_size(const Fit& fit) const;
    [[nodiscard]] bool allows_nudge(const Fit& fit) const;
    [[nodiscard]] Vec3 nudge_toward(const HoldAnchor& anchor, const Fit& fit) const;
    [[nodiscard]] Vec3 nudge_into_hold(Fit fit) const;

    const Seat* seat_;
    Fit origin_;
    std::vector<HoldAnchor> anchors_;  ///< The hole first. Empty where no hand closes on a grip.
    Fist own_fist_{.width = 1};
    double ratio_ = 1;
    Vec3 rotation_levers_{kMillimetre};  ///< The item's reach from the palm, haft and knuckle axes.
    double scale_lever_ = kMillimetre;
};

}  // namespace haft::validate

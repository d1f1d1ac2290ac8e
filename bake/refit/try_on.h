#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bake/refit/cloth.h"
#include "geometry/cover/coverage.h"

namespace haft::bake::refit {

/// A face of the skin that a piece covers. Its numbers do not depend on the cloth's shape.
struct CoveredFace {
    std::uint32_t layer = 0;
    std::uint32_t face = 0;

    auto operator<=>(const CoveredFace&) const = default;
};

enum class TrialLook : std::uint8_t {
    kGlance,  ///< Only where cloth crosses skin, and one line of sight is enough.
    kProbe,   ///< That, and all that the check finds.
    /// A glance with the skin swollen by a margin, for what comes through between two poses. It
    /// does not stand for the others, since the swelling also shuts creases.
    kSwollen,
};

struct TrialPose {
    std::size_t pose = 0;  ///< The first is the rest pose.
    TrialLook look = TrialLook::kProbe;

    auto operator<=>(const TrialPose&) const = default;
};

/// The deepest point of a face that shows in a pose.
struct ShownPoint {
    CoveredFace where;
    TrialPose trial;
    MeshPoint cloth;   ///< What should be over it.
    Vec3 way{0};       ///< From there to the point, in that pose.
    BoneWeights skin;  ///< The face's.
};

struct TrialResult {
    std::vector<CoveredFace> through;  ///< Seen or not, in any of the poses. In order.
    std::vector<ShownPoint> shown;
};

/// The cloth on the body, as the check for skin that shows will see it. Lists of faces are in
/// order.
class TryOn {
public:
    /// `skin` is the prepared surface of `body`, and must have faces to dress. All the arguments
    /// must outlive it.
    TryOn(const Cloth& cloth, const Model& body, const RiggedSurface& skin, const Pose& bind,
          std::span<const double> limb_sizes);

    /// Puts the cloth on again, once its vertices have moved.
    void dress();

    [[nodiscard]] const std::vector<CoveredFace>& covered_faces() const { return covered_; }

    [[nodiscard]] std::size_t patches_on(std::span<const CoveredFace> faces) const;

    /// The covered faces that share a corner with any of `faces`.
    [[nodiscard]] std::vector<CoveredFace> around(std::span<const CoveredFace> faces) const;

    /// Those that come within about `distance` of any of these vertices of the cloth, at rest.
    [[nodiscard]] std::vector<CoveredFace> near(std::span<const std::uint32_t> vertices,
                                                double distance) const;

    /// Runs in parallel, and is quickest where each trial is like the one before it.
    [[nodiscard]] TrialResult read(std::span<const Pose> poses, std::span<const TrialPose> trials,
                                   std::span<const CoveredFace> faces) const;

private:
    [[nodiscard]] bool has_moved(std::size_t piece) const;
    [[nodiscard]] TrialResult read_run(std::span<const Pose> poses,
                                       std::span<const TrialPose> trials,
                                       std::span<const CoveredFace> faces) const;
    [[nodiscard]] ShownPoint shown_point(PosedFigure& posed, const CoveredFace& where,
                                         const Vec3& point) const;

    const Cloth& cloth_;
    const Model& body_;
    const RiggedSurface& skin_;
    const Pose& bind_;
    std::span<const double> limb_sizes_;
    std::vector<RiggedSurface> surfaces_;  ///< By the cloth's pieces.
    std::vector<std::size_t> pieces_;      ///< That of each layer after the skin.
    DressedFigure figure_;
    DressedFigure swollen_;
    Coverage coverage_;
    std::vector<CoveredFace> covered_;
    std::vector<Vec3> tried_;    ///< The cloth's vertices, when it was last put on.
    std::vector<Vec3> at_rest_;  ///< The same, in the rest pose.
};

}  // namespace haft::bake::refit

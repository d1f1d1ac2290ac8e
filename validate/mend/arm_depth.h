#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "validate/contacts/contacts.h"
#include "validate/mend/arms.h"
#include "validate/penetration/surfaces.h"

namespace haft::validate {

/// Measures how deep the arms are in the rest of the body, and in each other, at points of their
/// skin from the middle of the upper arm down. Above that, an arm is in the trunk by design.
class ArmDepth {
public:
    ArmDepth(const Model& model, const BodySurface& body, std::span<const Arm> arms,
             const Playback& played, std::optional<double> ground);

    void set_pose(const Pose& pose);

    /// A contact for each shell that each of an arm's first `probes` points is inside. Any first
    /// few points are spread evenly. The arm stands for a contact's item, and its limit is 0.
    [[nodiscard]] std::vector<Contact> contacts(int arm, std::size_t probes);

    /// The lowest of those points.
    [[nodiscard]] Contact lowest(int arm, std::size_t probes) const;

    /// How deep an arm is in the trunk, in the other arms and in the ground, by all its points.
    [[nodiscard]] Vec3 depths(int arm);

    /// The greatest of those in the clip's own keys, within a moment of a time. It changes the
    /// pose.
    [[nodiscard]] Vec3 own_depths_around(int arm, double time);

    static constexpr std::size_t kAllProbes = 480;

private:
    struct SkinProbe {
        std::vector<WeightedTerm> terms;
        int node = kNone;
        Vec3 outward{0};  ///< In the space of `node`.
    };

    [[nodiscard]] Vec3 position_of(const SkinProbe& probe) const;
    void choose_probes(const Arm& arm, std::span<const FaceId> faces);

    const Model& model_;
    std::span<const Arm> arms_;
    const Playback& played_;
    std::optional<double> ground_;
    std::map<std::pair<int, double>, Vec3> own_depths_;  ///< By arm and time.
    const std::vector<Deformer>& deformers_;
    SkinTree tree_;  ///< The body's, with each block labelled by its arm, from 1, or 0.
    PosedTree posed_;
    std::vector<std::vector<SkinProbe>> probes_;  ///< By arm.
    std::vector<std::vector<int>> shells_;     ///< By arm: the solids that are not mostly its own.
    std::vector<std::vector<int>> own_faces_;  ///< By arm, how many it has of each shell.
    std::vector<Mat4> matrices_;
    Pose pose_;
};

}  // namespace haft::validate

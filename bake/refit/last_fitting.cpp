#include "bake/refit/last_fitting.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>

#include "bake/refit/bind_pose.h"
#include "bake/refit/clearance.h"
#include "bake/refit/try_on.h"
#include "bake/refit/vectors.h"
#include "bake/texture/texels.h"
#include "geometry/surface/prepare.h"

namespace haft::bake::refit {
namespace {

constexpr int kMostAlterations = 20;
constexpr int kAlterationsForMargin = 8;  // After these, skin that only nearly shows is left.

// In all the poses of one sweep. A coarse body, or a fist in a glove, has many that cannot be seen.
constexpr std::size_t kMostProbedPatches = 2'000'000;

constexpr double kOverSkinMetres = 0.002;  // How far past the skin a first lift aims.
constexpr double kLeastLiftMetres = 0.0006;
constexpr double kLiftStepMetres = 0.008;
constexpr double kWholeLiftMetres = 0.025;  // More would be a lump, which is worse than a finding.
constexpr double kGivenUpMetres = 0.06;     // About a point that would need more.
constexpr double kLiftStiffness = 30;
constexpr double kMostFollowed = 0.3;      // Of the way to the skin's weights, at one go.
constexpr double kLeastFollowSlant = 0.3;  // A cosine. Below it, the cloth would mostly slide.

// Skin is read again where cloth within the second has moved by the first.
constexpr double kAlteredMetres = 0.0004;
constexpr double kBesideAlteredMetres = 0.025;

/// A pass over all the poses, or over a share that is spread through the clips.
struct Sweep {
    TrialLook look = TrialLook::kProbe;
    std::size_t first_pose = 0;
    std::size_t stride = 1;
    bool only_altered = false;  ///< Where a lift was needed, skin is likeliest to show again.

    [[nodiscard]] std::vector<TrialPose> trials(std::size_t poses, std::size_t patches) const {
        const std::size_t thinning =
            look == TrialLook::kProbe ? 1 + poses / stride * patches / kMostProbedPatches : 1;
        std::vector<TrialPose> all;
        for (std::size_t pose = first_pose; pose < poses; pose += stride * thinning) {
            all.push_back({pose, look});
        }
        return all;
    }
};

// The quick ones come first, so that most is mended before the others are paid for.
constexpr std::array<Sweep, 6> kSweeps{{{TrialLook::kSwollen, 3, 6},
                                        {TrialLook::kGlance, 1, 3},
                                        {TrialLook::kGlance, 2, 3},
                                        {TrialLook::kGlance, 3, 6},
                                        {TrialLook::kProbe, 1, 2, true},
                                        {TrialLook::kProbe, 0, 6}}};

std::vector<CoveredFace> faces_of_both(std::span<const CoveredFace> one,
                                       std::span<const CoveredFace> other) {
    std::vector<CoveredFace> both;
    std::ranges::set_union(one, other, std::back_inserter(both));
    return both;
}

class LastFitting {
public:
    LastFitting(Cloth& cloth, std::span<const LayerLink> links, const Model& body,
                const RiggedSurface& surface, const OuterSkin& skin,
                std::span<const double> limb_sizes, const Pose& bind, std::span<const Pose> poses)
        : cloth_(cloth),
          before_(cloth.positions),
          links_(links),
          skin_(skin),
          bind_(bind),
          poses_(poses),
          worn_(cloth, body, surface, bind, limb_sizes) {}

    void run(std::span<const std::size_t> telling) {
        // Only these poses are read all over. They find the skin that is at risk in the others.
        std::vector<TrialPose> trials;
        trials.reserve(telling.size());
        for (const std::size_t pose : telling) {
            trials.push_back({pose, TrialLook::kProbe});
        }
        std::ranges::sort(trials);
        mend(trials, worn_.covered_faces());

        std::array<std::vector<Vec3>, kSweeps.size()> when_swept;
        std::size_t clean = 0;
        for (std::size_t at = 0; clean < kSweeps.size() && alterations_ < kMostAlterations;
             at = (at + 1) % kSweeps.size()) {
            const std::vector<CoveredFace> altered =
                faces_altered_since(when_swept[at].empty() ? before_ : when_swept[at]);
            const std::vector<CoveredFace> faces =
                when_swept[at].empty() && !kSweeps[at].only_altered
                    ? faces_of_both(worn_.around(through_), altered)
                    : altered;
            when_swept[at] = cloth_.positions;
            clean = mend(kSweeps[at].trials(poses_.size(), worn_.patches_on(faces)), faces)
                        ? 0
                        : clean + 1;
        }
    }

private:
    /// Alters the cloth until the worst poses so far are clear. False if there was nothing to do.
    bool mend(const std::vector<TrialPose>& trials, std::span<const CoveredFace> faces) {
        const int at_first = alterations_;
        std::vector<Constraint> lifts = lifts_for(trials, faces);
        while (!lifts.empty()) {
            alter(lifts);
            ++alterations_;
            worn_.dress();
            lifts = lifts_for({worst_.begin(), worst_.end()},
                              worn_.around(worn_.around(lifted_faces())));
        }
        return alterations_ > at_first;
    }

    [[nodiscard]] std::vector<CoveredFace> lifted_faces() const {
        std::vector<CoveredFace> faces;
        faces.reserve(times_lifted_.size());
        for (const auto& entry : times_lifted_) {
            faces.push_back(entry.first);
        }
        return faces;
    }

    [[nodiscard]] std::vector<CoveredFace> faces_altered_since(std::span<const Vec3> then) const {
        std::vector<std::uint32_t> moved;
        for (std::uint32_t at = 0; at < then.size(); ++at) {
            if (glm::distance(then[at], cloth_.positions[at]) > kAlteredMetres * skin_.size) {
                moved.push_back(at);
            }
        }
        return worn_.near(moved, kBesideAlteredMetres * skin_.size);
    }

    /// Leaves out skin that is too far through to be covered, and the skin about it: a lump there
    /// would not even clear the finding.
    void drop_hopeless(std::vector<ShownPoint>& all) {
        const auto is_given_up = [&](const ShownPoint& shown, double within) {
            return std::ranges::any_of(given_up_, [&](const ShownPoint& other) {
                return other.where.layer == shown.where.layer &&
                       glm::distance(cloth_.position_at(other.cloth),
                                     cloth_.position_at(shown.cloth)) <
                           within * cloth_.size_at(other.cloth);
            });
        };
        for (const ShownPoint& shown : all) {
            const Vec3 so_far =
                cloth_.position_at(shown.cloth) -
                blended_at(before_, cloth_.triangles[shown.cloth.triangle], shown.cloth.weights);
            if (glm::length(so_far) + glm::length(shown.way) >
                    kWholeLiftMetres * cloth_.size_at(shown.cloth) &&
                !is_given_up(shown, kGivenUpMetres / 4)) {
                given_up_.push_back(shown);
            }
        }
        std::erase_if(all,
                      [&](const ShownPoint& shown) { return is_given_up(shown, kGivenUpMetres); });
    }

    /// How far the cloth should move. Skin that shows again is given more room than before.
    [[nodiscard]] double wanted_lift(const ShownPoint& shown) const {
        const auto earlier = times_lifted_.find(shown.where);
        const double room =
            kOverSkinMetres * (earlier == times_lifted_.end() ? 1 : 1 + earlier->second);
        return glm::length(shown.way) + room * cloth_.size_at(shown.cloth);
    }

    /// Where cloth lags behind its skin, it takes some of that skin's weights. Unlike a lift, that
    /// leaves no lump at rest.
    void follow_skin(std::span<const ShownPoint> all) {
        const std::vector<bool> rigid = rigid_vertices(cloth_);
        std::map<std::uint32_t, std::pair<double, const ShownPoint*>> shares;
        for (const ShownPoint& shown : all) {
            const std::vector<Mat4> motion = motion_between(bind_, poses_[shown.trial.pose]);
            for (const std::uint32_t vertex : cloth_.triangles[shown.cloth.triangle]) {
                const Vec3 lag = transform_point(blended_matrix(shown.skin, motion) -
                                                     blended_matrix(cloth_.weights[vertex], motion),
                                                 cloth_.positions[vertex]);
                const double gain = glm::dot(lag, unit_or_zero(shown.way));
                if (!rigid[vertex] && gain > kLeastFollowSlant * glm::length(lag)) {
                    const double share = std::min(wanted_lift(shown) / gain, kMostFollowed);
                    if (auto& most = shares[vertex]; share > most.first) {
                        most = {share, &shown};
                    }
                }
            }
        }
        for (const auto& [vertex, most] : shares) {
            BoneWeights blend;
            add_weights(blend, cloth_.weights[vertex], 1 - most.first);
            add_weights(blend, most.second->skin, most.first);
            cloth_.weights[vertex] = strongest_weights(blend);
        }
    }

    /// What is still wanted, now that the cloth's weights are no longer those that were `tried`.
    [[nodiscard]] Constraint lift_for(const ShownPoint& shown,
                                      std::span<const BoneWeights> tried) const {
        const std::vector<Mat4> motion = motion_between(bind_, poses_[shown.trial.pose]);
        const double size = cloth_.size_at(shown.cloth);
        Constraint lift = push_at(cloth_, shown.cloth, unit_or_zero(shown.way), wanted_lift(shown),
                                  kLiftStiffness);
        double leverage = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = lift.vertices[corner];
            const Mat4 now = blended_matrix(cloth_.weights[vertex], motion);
            lift.least -= glm::dot(lift.directions[corner],
                                   transform_point(now - blended_matrix(tried[vertex], motion),
                                                   cloth_.positions[vertex]));
            lift.directions[corner] = lift.directions[corner] * Mat3(now);
            leverage += glm::length(lift.directions[corner]);
        }
        // A twisted limb shrinks what is done at rest, and the step is meant at rest.
        lift.least = std::min(std::max(lift.least, kLeastLiftMetres * size),
                              leverage * kLiftStepMetres * size);
        return lift;
    }

    /// Also notes the faces that they are for, and the worst pose of each.
    std::vector<Constraint> lifts_for(std::vector<TrialPose> trials,
                                      std::span<const CoveredFace> faces) {
        if (alterations_ == kMostAlterations) {
            return {};
        }
        if (alterations_ >= kAlterationsForMargin) {
            std::erase_if(trials,
                          [](const TrialPose& trial) { return trial.look == TrialLook::kSwollen; });
        }
        auto [through, all] = worn_.read(poses_, trials, faces);
        through_ = faces_of_both(through_, through);
        drop_hopeless(all);
        const std::vector<BoneWeights> tried = cloth_.weights;
        follow_skin(all);
        std::vector<Constraint> lifts;
        std::map<CoveredFace, ShownPoint> deepest;
        for (const ShownPoint& shown : all) {
            lifts.push_back(lift_for(shown, tried));
            ShownPoint& worst = deepest[shown.where];
            worst = glm::length(shown.way) >= glm::length(worst.way) ? shown : worst;
        }
        for (const auto& [face, shown] : deepest) {
            ++times_lifted_[face];
            worst_.insert(
                {{shown.trial.pose, TrialLook::kProbe}, {shown.trial.pose, TrialLook::kSwollen}});
        }
        return lifts;
    }

    void alter(std::span<const Constraint> lifts) {
        // These only keep what holds already, so that cloth far from a lift stays as it was read,
        // and a lift for one pose does not undo that for another.
        std::vector<Constraint> constraints = keep_clear(cloth_, skin_);
        add_constraints(constraints, keep_layers(cloth_, links_, skin_.size));
        add_constraints(constraints, earlier_lifts_);
        for (Constraint& hold : constraints) {
            hold.least = hold.exact ? 0 : std::min(hold.least, 0.0);
        }
        add_constraints(constraints, lifts);
        const std::vector<Vec3> was = cloth_.positions;
        DisplacementField(cloth_, DisplacementField::Spread::kLocal).displace(cloth_, constraints);
        add_constraints(earlier_lifts_, lifts);
        for (Constraint& lift : earlier_lifts_) {
            for (int corner = 0; corner < 3; ++corner) {
                const std::uint32_t vertex = lift.vertices[corner];
                lift.least -=
                    glm::dot(lift.directions[corner], cloth_.positions[vertex] - was[vertex]);
            }
        }
    }

    Cloth& cloth_;
    std::vector<Vec3> before_;
    std::span<const LayerLink> links_;
    const OuterSkin& skin_;
    const Pose& bind_;
    std::span<const Pose> poses_;
    TryOn worn_;
    std::vector<CoveredFace> through_;  // In any trial so far. Skin beside these is at risk.
    std::map<CoveredFace, int> times_lifted_;
    std::vector<ShownPoint> given_up_;
    std::set<TrialPose> worst_;
    std::vector<Constraint> earlier_lifts_;  // Each asks for what it still lacks.
    int alterations_ = 0;
};

}  // namespace

void cover_shown_skin(Cloth& cloth, std::span<const LayerLink> links, const Body& wearer,
                      const OuterSkin& skin, std::span<const double> limb_sizes, const Pose& bind,
                      const ClosePoses& close) {
    const RiggedSurface surface = prepare_surface(wearer.model, wearer.closures);
    if (has_faces_to_dress(surface, true)) {
        LastFitting(cloth, links, wearer.model, surface, skin, limb_sizes, bind, close.poses)
            .run(close.telling);
    }
}

}  // namespace haft::bake::refit

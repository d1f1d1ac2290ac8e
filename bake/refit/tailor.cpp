#include "bake/refit/tailor.h"

#include "bake/refit/clearance.h"
#include "bake/refit/last_fitting.h"
#include "bake/refit/lids.h"
#include "bake/refit/motion.h"
#include "bake/refit/rigid_parts.h"
#include "bake/refit/take_in.h"
#include "bake/refit/weight_transfer.h"

namespace haft::bake::refit {
namespace {

// Constraints are linear and the field gives a little, so each stage is repeated.
constexpr int kGirthRounds = 2;
constexpr int kClearRounds = 2;
constexpr int kMotionRounds = 3;

}  // namespace

void tailor(Cloth& cloth, std::span<const Vec3> as_made, const Body& wearer, const Pose& bind,
            std::span<const int> clips) {
    const Model& body = wearer.model;
    const OuterSkin skin = outer_skin(body, bind);
    const std::vector<BoneAxis> axes = bone_axes(body, bind, skin);
    const std::vector<double> sizes = limb_sizes(body, skin, axes);
    for (const BoneWeights& weights : cloth.weights) {
        double& size = cloth.sizes.emplace_back();
        for (const auto& [node, weight] : weights) {
            size += sizes[node] * weight;
        }
    }
    point_outward(cloth, axes);
    enlarge_ends(cloth, skin, axes);
    enlarge_girths(cloth, skin);
    point_outward(cloth, axes);
    cloth.lids = find_lids(cloth, skin, axes);
    std::vector<LayerLink> links = find_layers(cloth, skin.size);
    const std::vector<HardPart> hard = find_hard_parts(cloth, as_made, links, skin.size);
    const std::vector<PlateSeat> seats = plate_seats(cloth, skin, hard, links);
    const auto alter = [&](std::vector<Constraint> constraints) {
        add_constraints(constraints, keep_layers(cloth, links, skin.size));
        DisplacementField(cloth).displace(cloth, constraints);
        point_outward(cloth, axes);
    };

    for (int round = 0; round < kGirthRounds; ++round) {
        alter(let_out(cloth, skin, axes));
    }
    alter(take_in(cloth, skin, axes));
    for (int round = 0; round < kClearRounds; ++round) {
        std::vector<Constraint> constraints = keep_clear(cloth, skin);
        add_constraints(constraints, keep_seated(cloth, skin, seats));
        alter(std::move(constraints));
    }
    restore_hard_parts(cloth, hard, as_made);
    point_outward(cloth, axes);
    links = realigned(cloth, links, skin.size);
    alter(keep_clear(cloth, skin));

    const std::vector<BoneWeights> before = cloth.weights;
    cloth.weights = transfer_weights(cloth, skin, link_edges(cloth, links));
    // Twice: a stud follows its plate, and is then made rigid itself.
    weigh_hard_parts(cloth, hard, before);
    follow_layers(cloth, links);
    weigh_hard_parts(cloth, hard, before);

    const std::vector<Pose> poses = telling_poses(body, clips, bind, cloth);
    for (int round = 0; round < kMotionRounds; ++round) {
        std::vector<Constraint> constraints = keep_clear(cloth, skin);
        add_constraints(constraints, clear_in_poses(cloth, links, body, skin, bind, poses));
        alter(std::move(constraints));
    }
    cover_shown_skin(cloth, links, wearer, skin, sizes, bind,
                     close_poses(body, clips, bind, cloth));
}

}  // namespace haft::bake::refit

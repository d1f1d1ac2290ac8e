#include "bake/garment/bone_guess.h"

#include "geometry/animation/pose.h"

namespace haft::bake {

std::vector<int> guess_garment_bones(const Model& body, const Model& garment,
                                     std::vector<int> bound) {
    const Pose own = rest_pose(garment);
    const Pose theirs = rest_pose(body);
    for (std::size_t node = 0; node < bound.size(); ++node) {
        double least = bound[node] == kNone ? kInfinity : 0;
        for (int bone = 0; bone < std::ssize(body.nodes); ++bone) {
            const double distance =
                glm::distance(own.world_from_node[node][3], theirs.world_from_node[bone][3]);
            if (distance < least) {
                least = distance;
                bound[node] = bone;
            }
        }
    }
    return bound;
}

}  // namespace haft::bake

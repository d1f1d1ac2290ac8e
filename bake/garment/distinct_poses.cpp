#include "bake/garment/distinct_poses.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/matrix.hpp>

#include "geometry/animation/frame_rate.h"

namespace haft::bake {
namespace {

/// Where one joint or morph target stands, as points whose distances compare with the step.
using PoseMark = std::array<Vec3, 3>;

std::vector<PoseMark> pose_marks(const Model& model, const std::vector<bool>& matters,
                                 const Pose& rest, const Pose& pose, double reach) {
    const auto motion = [&](int node) {
        return pose.world_from_node[node] * glm::inverse(rest.world_from_node[node]);
    };
    std::vector<PoseMark> marks;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        for (const double weight : pose.morph_weights[node]) {
            marks.push_back({Vec3(weight, 0, 0), Vec3(0), Vec3(0)});
        }
        int above = model.nodes[node].parent;
        while (above != kNone && !matters[above]) {
            above = model.nodes[above].parent;
        }
        if (!matters[node]) {
            continue;
        }
        // The first node carries all the rest, unless the body has several roots.
        const int base = above != kNone
                             ? above
                             : static_cast<int>(std::ranges::find(matters, true) - matters.begin());
        const Mat4 own = glm::inverse(motion(base)) * motion(node);
        PoseMark& mark = marks.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3 point = Vec3(rest.world_from_node[node][3]) + Mat3(reach)[axis];
            mark[axis] = transform_point(own, point) / reach;
        }
    }
    return marks;
}

// A node at a scale of 0 has no place, and so is near to any.
bool are_near_marks(const PoseMark& one, const PoseMark& other, double step) {
    return !(glm::distance(one[0], other[0]) > step || glm::distance(one[1], other[1]) > step ||
             glm::distance(one[2], other[2]) > step);
}

}  // namespace

std::vector<Pose> distinct_poses(const Model& model, const std::vector<bool>& matters,
                                 std::span<const Playback> played, double reach, double step) {
    const Pose rest = rest_pose(model);
    std::vector<Pose> poses{rest};
    std::vector<std::vector<PoseMark>> known{pose_marks(model, matters, rest, rest, reach)};
    for (const Playback& stretch : played) {
        const double seconds = stretch.to - stretch.from;
        const int frames =
            std::max(1, static_cast<int>(std::lround(seconds * frame_rate(*stretch.keys))));
        for (int frame = 0; frame <= frames; ++frame) {
            Pose pose = pose_at(model, *stretch.keys, stretch.from + seconds * frame / frames);
            std::vector<PoseMark> marks = pose_marks(model, matters, rest, pose, reach);
            bool is_new = false;
            for (std::size_t at = 0; at < marks.size() && !is_new; ++at) {
                is_new = std::ranges::none_of(known, [&](const std::vector<PoseMark>& other) {
                    return are_near_marks(marks[at], other[at], step);
                });
            }
            if (is_new) {
                poses.push_back(std::move(pose));
                known.push_back(std::move(marks));
            }
        }
    }
    return poses;
}

}  // namespace haft::bake

#include "tests/validate/arms/figure.h"

#include <gtest/gtest.h>

#include <cmath>

#include "geometry/animation/pose.h"

namespace haft::test {

Figure::Figure() : chest(add_node("chest", kRoot, {0, 1.3, 0})) {
    add_piece("trunk", box_mesh({-0.15, -1.3, -0.1}, {0.15, 0.4, 0.1}), chest);
    for (FigureArm* arm : {&right, &left}) {
        const std::string side = arm == &right ? ".R" : ".L";
        arm->shoulder = add_node("shoulder" + side, chest, {arm == &right ? -0.25 : 0.25, 0, 0});
        arm->elbow = add_node("elbow" + side, arm->shoulder, {0, -0.3, 0});
        arm->wrist = add_node("wrist" + side, arm->elbow, {0, 0, 0.28});
        arm->slot = add_node("slot" + side, arm->wrist, {0, 0, 0.07});
        add_piece("upper" + side, box_mesh({-0.03, -0.3, -0.03}, {0.03, 0, 0.03}), arm->shoulder);
        add_piece("fore" + side, box_mesh({-0.025, -0.025, 0}, {0.025, 0.025, 0.27}), arm->elbow);
        add_piece("fist" + side, box_mesh({-0.04, -0.04, 0.03}, {0.04, 0.04, 0.11}), arm->wrist);
    }
    hold_rod(right, {-0.01, -0.1, -0.01}, {0.01, 0.8, 0.01});
}

Attachment& Figure::hold_rod(const FigureArm& arm, const Vec3& from, const Vec3& to) {
    Attachment& held = hold({{"rod", box_mesh(from, to)}}, arm.slot);
    held.hand = arm.wrist;
    held.grips = {{{{0, -0.1, 0}, {0, 0.1, 0}, 0.1}, arm.wrist}};
    return held;
}

int Figure::add_block(const Vec3& centre, double half) {
    const int node = add_node("block" + std::to_string(body.model.nodes.size()), kRoot, centre);
    body.model.primitives.push_back({.node = node, .mesh = box_mesh(Vec3(-half), Vec3(half))});
    return node;
}

int Figure::add_block_on_rod(double depth) {
    return add_block({-0.26 - 0.1 + depth, 1.69, 0.35}, 0.1);
}

void Figure::play(const std::string& name, double seconds, std::vector<Channel> channels) {
    channels.push_back(keyed(kSocket, Property::kTranslation, Interpolation::kLinear, {0, seconds},
                             {Vec4(0), Vec4(0)}));
    add_clip(std::move(channels));
    body.model.clips.back().name = name;
}

validate::ArmMend Figure::mend(const MendLimits& limits) const {
    std::vector<Pairing> pairings{pairing()};
    const validate::SurfaceCache prepared;
    const validate::Surfaces surfaces(pairings, prepared);
    validate::ArmMend made =
        validate::mend_arms(pairings[0], whole_clip(pairings[0].body->model, 0), limits, surfaces);
    EXPECT_FALSE(made.before.empty());
    if (made.keys) {
        Scene mended = *this;
        mended.body.model.clips[0] = *made.keys;
        EXPECT_TRUE(mended.check().passed());
    }
    return made;
}

double Figure::turn_at(const validate::ArmMend& mend, int node, double time) const {
    const auto local = [&](const Clip& keys) {
        const Pose pose = pose_at(body.model, keys, time);
        return Mat3(glm::inverse(pose.world_from_node[body.model.nodes[node].parent]) *
                    pose.world_from_node[node]);
    };
    // A rotation by an angle is this far from the identity, in the Frobenius norm.
    const Mat3 change = local(*mend.keys) * glm::inverse(local(own_keys())) - Mat3(1);
    return degrees(2 * std::asin(glm::length(axis_scales(Mat4(change))) / std::sqrt(8.0)));
}

Vec3 Figure::place_in(const Clip& keys, double time, int node, const Vec3& point) const {
    return transform_point(pose_at(body.model, keys, time).world_from_node[node], point);
}

Channel swing_of(int node, const Vec3& axis, double seconds,
                 const std::vector<double>& angles_degrees) {
    Channel channel{.node = node, .property = Property::kRotation};
    for (const double angle : angles_degrees) {
        channel.times.push_back(seconds * static_cast<double>(channel.times.size()) /
                                static_cast<double>(angles_degrees.size() - 1));
        channel.values.push_back(rotation_key(axis, angle));
    }
    return channel;
}

}  // namespace haft::test

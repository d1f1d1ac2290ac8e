#include "bake/pairing/socket.h"

#include <fmt/core.h>

#include <algorithm>

#include "asset/pairing/fist.h"
#include "asset/pairing/fist_hole.h"
#include "bake/pairing/lookup.h"
#include "bake/pairing/trunk.h"
#include "geometry/math/shear.h"

namespace haft::bake {
namespace {

constexpr double kUnevenBoneScale = 1.01;
// The most that a scale as uneven as that can shear.
constexpr double kMostSocketShear = 0.01;
// Keys are stored as floats, so a clip's end can fall just short of the time that was meant.
constexpr double kClipEndSlack = 1e-3;

// An uneven scale can be undone only along its own axes, by a child that is not rotated off them.
Mat4 socket_without_rest_scale(const Mat4& world_from_bone, const SocketRecipe& recipe) {
    const Vec3 scale = axis_scales(world_from_bone);
    const auto [least, most] = std::minmax({scale.x, scale.y, scale.z});
    const auto fault = [&](const char* rest) {
        return InputError(recipe.bone.where,
                          fmt::format("\"{}\" has a rest scale of ({:.4g}, {:.4g}, {:.4g}), which "
                                      "would distort an item{}",
                                      recipe.bone.value, scale.x, scale.y, scale.z, rest));
    };
    if (!(least > 0) ||
        (most > least * kUnevenBoneScale && shear_of(world_from_bone) > kMostSocketShear)) {
        throw fault("; apply the scale in the model, or choose another bone");
    }
    const Mat4 bone_from_socket = scale_matrix(1.0 / scale) * outer_from_frame(recipe.frame);
    if (shear_of(bone_from_socket) > kMostSocketShear) {
        throw fault(
            " that is not along its axes; give the socket a \"frame\" along them, or apply the "
            "scale in the model");
    }
    return bone_from_socket;
}

bool moves_any_skin(const Model& model, int bone) {
    return std::ranges::any_of(model.primitives, [&](const Primitive& primitive) {
        return std::ranges::any_of(weight_under(model, primitive, bone),
                                   [](double weight) { return weight > 0; });
    });
}

int find_hand(const SocketRecipe& recipe, const Body& body, int bone, Warnings& warnings) {
    const Model& model = body.model;
    const int named = recipe.hand ? find_bone(body, *recipe.hand) : bone;
    int hand = named;
    while (hand != kNone && !moves_any_skin(model, hand)) {
        hand = model.nodes[hand].parent;
    }
    if (hand == kNone) {
        warnings.push_back({recipe.where, fmt::format("no skin moves with \"{}\", so there is no "
                                                      "hand; name a \"hand\", or set \"mount\"",
                                                      model.nodes[named].name)});
        return kNone;
    }
    if (is_trunk(model, hand)) {
        warnings.push_back(
            {recipe.hand ? recipe.hand->where : recipe.where,
             fmt::format(
                 R"(its hand would be "{}", which is the trunk, so no contact is excused; name the "hand" that holds the item, or set "mount")",
                 model.nodes[hand].name)});
        return kNone;
    }
    if (recipe.hand && hand != named) {
        warnings.push_back(
            {recipe.hand->where, fmt::format(R"("{}" moves no skin, so the hand is "{}")",
                                             recipe.hand->value, model.nodes[hand].name)});
    }
    return hand;
}

Instant named_instant(const FistPose& pose, const Body& body) {
    const std::vector<Clip>& clips = body.model.clips;
    int clip = index_named(clips, pose.clip.value);
    for (int at = 0; clip == kNone && at < std::ssize(clips); ++at) {
        clip = clip_matches(pose.clip.value, clips[at]) ? at : kNone;
    }
    if (clip == kNone) {
        throw InputError(pose.clip.where, no_such_clip(body, pose.clip.value));
    }
    if (pose.time.value < clips[clip].start - kClipEndSlack) {
        throw InputError(pose.time.where,
                         fmt::format("\"{}\" starts at {:.3f} s; give a time in seconds from that",
                                     clips[clip].name, clips[clip].start));
    }
    if (pose.time.value > clips[clip].duration + kClipEndSlack) {
        throw InputError(pose.time.where,
                         fmt::format("\"{}\" ends at {:.3f} s; give a time in seconds up to that",
                                     clips[clip].name, clips[clip].duration));
    }
    return {clip, pose.time.value};
}

void measure_socket_fist(Socket& socket, const SocketRecipe& recipe, const Model& model,
                         const Instant& instant) {
    const HandSocket hand{socket.bone, socket.hand, socket.bone_from_socket};
    socket.fist = measure_fist(model, hand, pose_at(model, instant));
    if (!socket.fist || !(socket.fist->width > 0)) {
        throw InputError(recipe.where,
                         "there is no hand here to measure a fist on; name its bone "
                         "as \"hand\", or give the \"fist\" a \"width\"");
    }
    if (!recipe.fist_pose) {
        const std::string when = instant.clip == kNone
                                     ? "at rest"
                                     : fmt::format("in \"{}\" at {:.2f} s",
                                                   model.clips[instant.clip].name, instant.time);
        socket.assumption = fmt::format(
            R"({} has no "fist", so it was measured {}: {{"width": {:.4f}, "middle": {:.4f}}})",
            socket.name, when, socket.fist->width, socket.fist->middle);
    }
}

}  // namespace

Transform placement_on(const Socket& socket, const Mat4& socket_from_item, const Where& where) {
    const Mat4 bone_from_item = socket.bone_from_socket * socket_from_item;
    if (shear_of(bone_from_item) > kMostSocketShear) {
        throw InputError(
            where, fmt::format("the bone of socket \"{}\" has an uneven rest scale, which would "
                               "distort an item that is turned off its axes; turn it by whole "
                               "quarters, or apply the scale in the model",
                               socket.name));
    }
    return decompose(bone_from_item);
}

Socket prepare_socket(const SocketRecipe& recipe, const Body& body, bool needs_fist,
                      Warnings& warnings) {
    Socket socket{.name = recipe.name, .frame = recipe.frame, .fist = recipe.fist};
    socket.bone = find_bone(body, recipe.bone);
    socket.world_from_bone = rest_pose(body.model).world_from_node[socket.bone];
    socket.bone_from_socket = socket_without_rest_scale(socket.world_from_bone, recipe);
    socket.hand = recipe.mount ? kNone : find_hand(recipe, body, socket.bone, warnings);
    if (recipe.mount) {
        return socket;
    }
    const HandSocket hand{socket.bone, socket.hand, socket.bone_from_socket};
    const Instant instant = recipe.fist_pose ? named_instant(*recipe.fist_pose, body)
                                             : most_closed_instant(body.model, hand);
    if (recipe.fist_pose || (needs_fist && !recipe.fist)) {
        measure_socket_fist(socket, recipe, body.model, instant);
    }
    if (socket.hand != kNone) {
        const Pose closed = pose_at(body.model, instant);
        if (const auto fist = socket.fist ? socket.fist : measure_fist(body.model, hand, closed)) {
            socket.hand_width = fist->width;
        }
        socket.hole = measure_hole(
            body.model, hand,
            recipe.fist_pose ? closed : pose_at(body.model, most_curled_instant(body.model, hand)));
        if (socket.hole) {
            socket.hole->width = socket.hand_width.value_or(0);
        }
    }
    return socket;
}

}  // namespace haft::bake

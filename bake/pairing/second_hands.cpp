#include "bake/pairing/second_hands.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <glm/gtc/quaternion.hpp>

#include "asset/pairing/fist_hole.h"
#include "asset/pairing/hold.h"
#include "bake/pairing/lookup.h"

namespace haft::bake {
namespace {

constexpr int kPlacePosesPerClip = 16;

// A hand without a socket has no known haft direction, so its fist is taken at its narrowest.
std::optional<FistHole> hole_of_bare_hand(const Model& model, int hand) {
    const Vec3 scale = axis_scales(rest_pose(model).world_from_node[hand]);
    const Pose closed = pose_at(model, most_curled_instant(model, {hand, hand}));
    std::optional<FistHole> hole = measure_hole(model, {hand, hand}, closed);
    std::vector<double> widths;
    for (const Frame& frame :
         {Frame{{1, 0, 0}, {0, 1, 0}}, Frame{{0, 1, 0}, {0, 0, 1}}, Frame{{0, 0, 1}, {1, 0, 0}}}) {
        const HandSocket socket{hand, hand, scale_matrix(1.0 / scale) * outer_from_frame(frame)};
        widths.push_back(measure_fist(model, socket, closed).value_or(Fist{}).width);
    }
    if (hole) {
        hole->width = std::ranges::min(widths);
    }
    return hole;
}

// The hand as its clips have it when it is nearest, then turned and moved onto the grip's axis.
Mat4 place_of_hand(const Model& model, const Attachment& held, const SecondHand& second,
                   const Socket* socket) {
    Pose best = rest_pose(model);
    double least = kInfinity;
    for (std::size_t index = 0; index < model.clips.size(); ++index) {
        const Clip& clip = model.clips[index];
        for (int step = 0; second.clips[index] && step <= kPlacePosesPerClip; ++step) {
            Pose pose = pose_at(
                model, clip, glm::mix(clip.start, clip.duration, 1.0 * step / kPlacePosesPerClip));
            const double slack = slack_at(held, second, pose).distance;
            if (slack < least && !is_put_away(held, pose)) {
                least = slack;
                best = std::move(pose);
            }
        }
    }
    const Mat4 item_from_world = glm::inverse(world_from_item(held, best));
    Mat4 place = item_from_world * best.world_from_node[second.hole.hand];
    if (socket != nullptr) {
        const Vec3 haft = glm::normalize(Vec3(
            (item_from_world * best.world_from_node[socket->bone] * socket->bone_from_socket)[0]));
        const Vec3 axis = glm::normalize(second.grip.to - second.grip.from);
        place = glm::mat4_cast(Quat(haft, glm::dot(haft, axis) < 0 ? -axis : axis)) * place;
    }
    const Vec3 on_axis = transform_point(item_from_world, slack_at(held, second, best).on_item);
    return translation_matrix(on_axis - transform_point(place, second.hole.centre)) * place;
}

}  // namespace

int hand_named(const Holder& holder, const Name& name) {
    const int socket = index_named(holder.sockets, name.value);
    if (socket != kNone && bones_named(holder.body->model, name.value).empty()) {
        return holder.sockets[socket].hand;
    }
    return find_bone(*holder.body, name);
}

std::vector<SecondHand> second_hands_of(const Attachment& held, const Holder& holder) {
    const Body& body = *holder.body;
    std::vector<SecondHand> hands;
    for (const Grip& grip : held.item->grips) {
        if (held.hand == kNone || !grip.hand || grip.clips.empty()) {
            continue;
        }
        const int hand = hand_named(holder, *grip.hand);
        // Held in the hand that the grip names, the item has no second one.
        if (is_under(body.model, hand, held.hand) || is_under(body.model, held.hand, hand)) {
            continue;
        }
        const auto socket = std::ranges::find_if(holder.sockets, [&](const Socket& one) {
            return one.hole && (one.hand == hand || one.hole->hand == hand);
        });
        const bool has_socket = socket != holder.sockets.end();
        const std::optional<FistHole> hole =
            has_socket ? socket->hole
                       : (hand == kNone ? std::nullopt : hole_of_bare_hand(body.model, hand));
        if (!hole) {
            throw InputError(grip.hand->where,
                             fmt::format(R"("{}" moves no skin of {}, so it cannot hold {}; name )"
                                         "the bone of the hand, or a socket that has one",
                                         grip.hand->value, body.name, held.item->name));
        }
        SecondHand second{.socket = has_socket ? socket->name : "",
                          .hole = *hole,
                          .grip = grip.cylinder,
                          .clips = match_clips(body, grip.clips),
                          .limit_mm = held.limits.slack_mm < kInfinity
                                          ? held.limits.slack_mm
                                          : std::ceil(kUsualSlack * hole->width / kMillimetre)};
        if (std::ranges::count(second.clips, true) > 0) {
            second.item_from_hand =
                place_of_hand(body.model, held, second, has_socket ? &*socket : nullptr);
            hands.push_back(std::move(second));
        }
    }
    return hands;
}

}  // namespace haft::bake

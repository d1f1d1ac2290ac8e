#include "validate/fit/seat.h"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

namespace haft::validate {
namespace {

constexpr double kNudgeSteps = 1e4;  // To a metre, a degree and a whole multiplier.
constexpr double kRotationSteps = 100;
constexpr double kMultiplierSteps = 1e3;
constexpr double kNudgeMargin = 1 / kNudgeSteps;  // More than rounding a nudge can undo.
constexpr double kNudgeOnMount = 0.1;
constexpr double kGripEnd = 0.2;  // Of its length. The fist stays off each end.
// A limit is kept by this much, so that it also holds in a manifest's rounded numbers.
constexpr double kWithinLimit = 0.999;

double rounded_if_changed(double value, double original, double steps) {
    return std::abs(value - original) * steps < 0.5 ? original
                                                    : std::round(value * steps) / steps + 0.0;
}

Vec3 in_fit_order(const Vec3& xyz) {
    return {xyz.z, xyz.x, xyz.y};
}

// No direction in the item, such as its edge's or its muzzle's, turns by more.
double degrees_between_turns(const Vec3& turn, const Vec3& other) {
    const auto rotation = [](const Vec3& angles) {
        return decompose(socket_from_item({.turn = angles}, std::nullopt, std::nullopt)).rotation;
    };
    const double cosine = std::abs(glm::dot(rotation(turn), rotation(other)));
    return turn == other ? 0 : degrees(2 * std::acos(std::min(cosine, 1.0)));
}

// The fit that `at` gives for the greatest fraction up to 1 that is allowed. 0 must be.
template <typename At, typename Allows>
Fit furthest_allowed(const At& at, const Allows& allows) {
    if (allows(at(1.0))) {
        return at(1.0);
    }
    double good = 0;
    for (int halvings = 1; halvings <= 10; ++halvings) {
        const double next = good + std::ldexp(1.0, -halvings);
        good = allows(at(next)) ? next : good;
    }
    return at(good);
}

}  // namespace

bool Seat::is(const Pairing& pairing, const Attachment& attachment) const {
    // A swing is baked from the socket alone, so no fit moves it.
    return !attachment.worn && !attachment.shape.is_swing() && attachment.socket == key.socket &&
           attachment.item->name == key.item && std::ranges::count(pairings, pairing.name) > 0;
}

bool Seat::bears_on(const std::string& pairing, const Finding& finding) const {
    const auto is_own = [&](const AttachmentId& id) {
        return id.socket == key.socket && id.item == key.item && !id.shape.is_swing();
    };
    return (is_own({finding.socket, finding.item, finding.subject.shape}) ||
            (finding.subject.other && is_own(*finding.subject.other))) &&
           std::ranges::count(pairings, pairing) > 0;
}

Mat4 Seat::bone_from_item(const Fit& fit) const {
    return to_matrix(decompose(bone_from_socket * socket_from_item(fit, item->fist, holder_fist)));
}

double Seat::movement(const Fit& fit) const {
    const Mat4 change = socket_from_item(fit, item->fist, holder_fist) -
                        socket_from_item(original, item->fist, holder_fist);
    double most = 0;
    for (const std::vector<Vec3>* shape : {&item->mesh.positions, &drawn}) {
        for (const Vec3& position : *shape) {
            const Vec3 moved = transform_point(change, position);
            most = std::max(most, glm::dot(moved, moved));
        }
    }
    return std::sqrt(most);
}

FitSpace::FitSpace(const Seat& seat) : seat_(&seat), origin_(seat.leeway.origin) {
    const Fit& original = seat.original;
    if (seat.item->fist && seat.holder_fist) {
        own_fist_ = *seat.item->fist;
        ratio_ = seat.holder_fist->width / own_fist_.width;
    }
    const Mat3 linear(socket_from_item(original, seat.item->fist, seat.holder_fist));
    for (const Vec3& position : seat.item->mesh.positions) {
        const Vec3 arm = position - Vec3(own_fist_.middle, 0, 0);
        const Vec3 at = in_fit_order(linear * arm);
        rotation_levers_ =
            glm::max(rotation_levers_,
                     Vec3(std::hypot(at.y, at.z), std::hypot(at.x, at.z), std::hypot(at.x, at.y)));
        scale_lever_ = std::max(scale_lever_, glm::length(arm));
    }
    if (degrees_between_turns(original.turn, origin_.turn) > seat.leeway.turn) {
        origin_.turn = original.turn;
    }
    if (std::abs(scale_of(original) / scale_of(origin_) - 1) > seat.leeway.resize) {
        origin_.multiplier = original.multiplier;
    }
    if (seat.grip && seat.hole) {
        const auto add_anchor = [&](const Vec3& centre) {
            const HolePlace start = place_of(centre, original);
            anchors_.push_back({centre, start, std::max(kWithinLimit * free_nudge(), start.slack)});
        };
        const Vec3& hole = seat.hole->centre;
        add_anchor(hole);
        // A hole is measured only to a few millimetres, so a socket that was put in it counts too.
        if (std::hypot(hole.y, hole.z) < free_nudge()) {
            add_anchor({hole.x, 0, 0});
        }
    } else if (glm::distance(original.nudge, origin_.nudge) > free_nudge()) {
        origin_.nudge = original.nudge;
    }
}

double FitSpace::scale_of(const Fit& fit) const {
    return std::clamp(ratio_ * fit.multiplier, fit.smallest, fit.largest);
}

double FitSpace::free_nudge() const {
    return seat_->hole ? seat_->leeway.shift * seat_->hole->width : kNudgeOnMount;
}

Vec3 FitSpace::in_item(const Vec3& centre, const Fit& fit) const {
    return transform_point(
        glm::inverse(socket_from_item(fit, seat_->item->fist, seat_->holder_fist)), centre);
}

FitSpace::HolePlace FitSpace::place_of(const Vec3& centre, const Fit& fit) const {
    const Vec3 hole = in_item(centre, fit) - seat_->grip->from;
    const Vec3 axis = seat_->grip->to - seat_->grip->from;
    const double along = glm::dot(hole, axis) / glm::dot(axis, axis);
    return {along, scale_of(fit) * glm::distance(hole, along * axis),
            scale_of(fit) * glm::distance(hole, std::clamp(along, 0.0, 1.0) * axis)};
}

// It stays near what a person chose and near what it was. If it was far from no turn at all, it may
// only come nearer. The size goes by the same rule.
bool FitSpace::allows_turn(const Fit& fit) const {
    const Vec3& start = seat_->original.turn;
    const double most = kWithinLimit * seat_->leeway.turn;
    return fit.turn == start || (degrees_between_turns(fit.turn, origin_.turn) <= most &&
                                 degrees_between_turns(fit.turn, start) <= most &&
                                 degrees_between_turns(fit.turn, Vec3(0)) <=
                                     std::max(most, degrees_between_turns(start, Vec3(0))));
}

bool FitSpace::allows_size(const Fit& fit) const {
    const double scale = scale_of(fit);
    const double start = scale_of(seat_->original);
    const double plain = scale_of({1, fit.smallest, fit.largest});
    const double most = kWithinLimit * seat_->leeway.resize;
    return scale == start ||
           (std::abs(scale / scale_of(origin_) - 1) <= most &&
            std::abs(scale / start - 1) <= most &&
            std::abs(scale / plain - 1) <= std::max(most, std::abs(start / plain - 1)));
}

bool FitSpace::allows_nudge(const Fit& fit) const {
    if (anchors_.empty()) {
        return glm::distance(fit.nudge, origin_.nudge) <= free_nudge();
    }
    return std::ranges::all_of(anchors_, [&](const HoldAnchor& anchor) {
        const HolePlace place = place_of(anchor.centre, fit);
        return place.slack <= anchor.most_slack &&
               place.along >= std::min(kGripEnd, anchor.start.along) &&
               place.along <= std::max(1 - kGripEnd, anchor.start.along);
    });
}

Vec3 FitSpace::nudge_toward(const HoldAnchor& anchor, const Fit& fit) const {
    const auto& [centre, start, most_slack] = anchor;
    const Cylinder& grip = *seat_->grip;
    const double scale = scale_of(fit);
    const double end = std::min(kNudgeMargin / scale / glm::distance(grip.from, grip.to), 0.25);
    const double radius = start.slack > start.across + kNudgeMargin ? start.across : most_slack;
    const Cylinder allowed{glm::mix(grip.from, grip.to, std::min(kGripEnd, start.along) + end),
                           glm::mix(grip.from, grip.to, std::max(1 - kGripEnd, start.along) - end),
                           std::max(radius - kNudgeMargin, 0.0) / scale};
    const Mat3 linear(socket_from_item(fit, seat_->item->fist, seat_->holder_fist));
    const Vec3 hole = in_item(centre, fit);
    return fit.nudge + in_fit_order(linear * (hole - nearest_in(allowed, hole)));
}

Vec3 FitSpace::nudge_into_hold(Fit fit) const {
    if (anchors_.empty()) {
        const Vec3 change = glm::normalize(fit.nudge - origin_.nudge);
        return origin_.nudge + change * std::max(free_nudge() - kNudgeMargin, 0.0);
    }
    // Going to each anchor in turn closes in on where both are kept.
    for (std::size_t turn = 0; turn < 8 * anchors_.size(); ++turn) {
        fit.nudge = nudge_toward(anchors_[turn % anchors_.size()], fit);
    }
    return fit.nudge;
}

Fit FitSpace::fit_at(std::span<const double> step) const {
    const Fit& original = seat_->original;
    const auto resized = [&](double fraction) {
        Fit fit = original;
        const double scale = std::clamp(scale_of(original) + fraction * step[6] / scale_lever_,
                                        fit.smallest, fit.largest);
        if (std::abs(scale - scale_of(original)) / ratio_ * kMultiplierSteps >= 0.5) {
            fit.multiplier =
                std::max(std::round(scale / ratio_ * kMultiplierSteps), 1.0) / kMultiplierSteps;
        }
        return fit;
    };
    const Fit sized = furthest_allowed(resized, [&](const Fit& fit) { return allows_size(fit); });
    const auto turned = [&](double fraction) {
        Fit fit = sized;
        for (int axis = 0; axis < 3; ++axis) {
            const double angle =
                std::clamp(degrees(step[3 + axis] / rotation_levers_[axis]), -180.0, 180.0);
            fit.turn[axis] = rounded_if_changed(fit.turn[axis] + fraction * angle, fit.turn[axis],
                                                kRotationSteps);
        }
        return fit;
    };
    Fit fit = furthest_allowed(turned, [&](const Fit& one) { return allows_turn(one); });
    const auto nudge_to = [&](const Vec3& nudge) {
        for (int axis = 0; axis < 3; ++axis) {
            fit.nudge[axis] = rounded_if_changed(nudge[axis], original.nudge[axis], kNudgeSteps);
        }
        return allows_nudge(fit);
    };
    return nudge_to(original.nudge + Vec3(step[0], step[1], step[2])) ||
                   nudge_to(nudge_into_hold(fit))
               ? fit
               : original;
}

FitStep FitSpace::step_to(const Fit& fit) const {
    const Fit& original = seat_->original;
    FitStep step{};
    for (int axis = 0; axis < 3; ++axis) {
        step[axis] = fit.nudge[axis] - original.nudge[axis];
        step[3 + axis] = radians(fit.turn[axis] - original.turn[axis]) * rotation_levers_[axis];
    }
    step[6] = (scale_of(fit) - scale_of(original)) * scale_lever_;
    return step;
}

FitStep FitSpace::extent() const {
    const std::optional<Cylinder>& grip = seat_->grip;
    const double scale = scale_of(seat_->original);
    const double across =
        0.6 * std::max(anchors_.empty() ? free_nudge() : anchors_.front().most_slack, kMillimetre);
    const double along =
        anchors_.empty() ? across : 0.3 * glm::distance(grip->from, grip->to) * scale + across;
    const Vec3 turns = rotation_levers_ * radians(std::min(seat_->leeway.turn / 2, 60.0));
    return {across,
            along,
            across,
            turns[0],
            turns[1],
            turns[2],
            scale * scale_lever_ * std::min(seat_->leeway.resize * 0.6, 1.0 / 3)};
}

}  // namespace haft::validate

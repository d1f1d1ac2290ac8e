#include "bake/guess/placement.h"

#include <array>
#include <cmath>

#include <fmt/core.h>

#include "asset/pairing/fit.h"
#include "bake/seat/helmet.h"
#include "bake/seat/pauldron.h"

namespace haft::bake {
namespace {

constexpr double kPersonHeight = 1.75;
constexpr double kHumanFist = 0.058;  // Its width along a haft, over the height.
// As multiples of the fist's width.
constexpr double kFistRoom = 1.15;  // The length of handle that a fist needs.
constexpr double kFattestHandle = 0.5;
constexpr double kCrampedHilt = 0.8;
constexpr double kNearTheAxis = 0.25;
constexpr double kSecondHandPlay = 0.28;

constexpr const char* kGripOnHandle = "its handle";

/// Lengths are fractions of the holder's height.
struct KindFacts {
    const char* phrase;
    const char* hold;
    double usual;
    double least;  // Between these, the model's own size is kept.
    double most;
    double by_fist;  // From 0 to 1: how far its size goes by the hand rather than the height.
};

// In the order of ItemKind.
constexpr std::array<KindFacts, 22> kKindFacts{{
    {"a sword", "held under its guard", 0.52, 0.36, 0.68, 0.2},
    {"a greatsword", "held under its guard", 0.75, 0.55, 0.95, 0.2},
    {"a dagger", "held under its guard", 0.23, 0.11, 0.33, 0.7},
    {"an axe", "held near its butt", 0.38, 0.18, 0.58, 0.3},
    {"a two-handed axe or hammer", "held low on its haft", 0.62, 0.42, 0.95, 0.2},
    {"a hammer", "held near its butt", 0.4, 0.15, 0.62, 0.3},
    {"a club", "held near its butt", 0.42, 0.18, 0.62, 0.3},
    {"a spear", "held below its middle", 1.15, 0.95, 1.7, 0},
    {"a polearm", "held below its middle", 1.02, 0.8, 1.4, 0},
    {"a staff", "held at its middle", 0.95, 0.68, 1.25, 0},
    {"a wand", "held near its butt", 0.2, 0.12, 0.35, 0.7},
    {"a bow", "held at its middle", 0.72, 0.5, 1.1, 0},
    {"a crossbow", "held by its grip, and pointing along +y", 0.45, 0.28, 0.6, 0.3},
    {"a pistol", "held by its grip, and pointing along +y", 0.135, 0.09, 0.2, 1},
    {"a long gun", "held by its grip, and pointing along +y", 0.55, 0.3, 0.85, 0.4},
    {"a gun", "", 0, 0, 0, 0},
    {"a shield", "held from behind", 0.37, 0.16, 0.56, 0.1},
    {"a book", "held by its edge", 0.18, 0.09, 0.28, 0.7},
    {"a helmet", "worn on the head", 0.15, 0.1, 0.2, 0},
    {"a hat", "worn on the head", 0.2, 0.1, 0.3, 0},
    {"shoulder armour", "worn on the shoulders", 0.35, 0.2, 0.5, 0},
    {"of no kind that haft knows", "held by its middle", 0, 0, 0.35, 0},
}};

const KindFacts& facts_of(ItemKind kind) {
    return kKindFacts.at(static_cast<std::size_t>(kind));
}

bool is_hafted(ItemKind kind) {
    return kind <= ItemKind::kWand;
}

bool has_blade(ItemKind kind) {
    return kind <= ItemKind::kDagger;
}

double handle_length(const Grasp& grasp) {
    return glm::distance(grasp.handle->from, grasp.handle->to);
}

Vec3 nearest_on_axis(const Cylinder& cylinder, const Vec3& point) {
    return nearest_in({cylinder.from, cylinder.to, 0}, point);
}

Cylinder moved_cylinder(const Cylinder& cylinder, const Mat4& matrix) {
    return {transform_point(matrix, cylinder.from), transform_point(matrix, cylinder.to),
            cylinder.radius};
}

/// The sizes at which a model may have been meant: as its body is, in metres, in cm or in mm.
std::array<double, 4> meant_sizes(const Wielder& wielder) {
    return {wielder.rescale, 1, 0.01, 0.001};
}

/// The file's origin in the grasp's frame, if its author put that where the hand goes.
std::optional<Vec3> origin_on_grip(const Grasp& grasp) {
    const Vec3 origin(glm::inverse(outer_from_frame(grasp.frame))[3]);
    const double length = grasp.box.longest_side();
    const Vec3 nearest = grasp.handle ? nearest_on_axis(*grasp.handle, origin) : Vec3(0);
    const bool is_near = glm::distance(nearest, origin) <
                         (grasp.muzzle ? 0.12 * length : std::max(grasp.handle_girth / 2, 1e-9));
    const bool is_incidental = origin.x < grasp.box.min.x + 0.03 * length ||
                               glm::distance(origin, grasp.box.centre()) < 0.015 * length;
    return is_near && !is_incidental ? std::optional(origin) : std::nullopt;
}

/// The length in fists at which a thing shows. A squat one lies against the palm, in full view.
double least_in_sight(const Grasp& grasp) {
    return grasp.box.size().x > 1.6 * grasp.box.size().z ? 1.2 : 0.7;
}

bool suits_at(double size, const Grasp& grasp, const Wielder& wielder, const GuessedHand& hand) {
    const KindFacts& facts = facts_of(grasp.kind);
    const double height = wielder.figure.height;
    const double length = size * grasp.box.longest_side();
    if (grasp.kind == ItemKind::kOther) {
        return length > least_in_sight(grasp) * hand.span && length < facts.most * height &&
               size * std::min(grasp.box.size().y, grasp.box.size().z) < 1.6 * hand.span;
    }
    const double build = std::pow(std::max(hand.span / height / kHumanFist, 1.0), facts.by_fist);
    double least = std::max(facts.least * height, 1.7 * hand.span);
    // A body that needed a unit says nothing about the style of things in metres.
    double most = facts.most * height * (size == wielder.rescale ? build : 1);
    if (size != wielder.rescale && size != 1) {
        // Most models suit in one unit or another by chance, so that must suit well.
        least = std::max(least, 0.7 * facts.usual * height);
    }
    if (is_hafted(grasp.kind)) {
        const double girth = size * grasp.handle_girth / hand.span;
        if (girth > 0.62 || girth < 0.08 || size * handle_length(grasp) < 0.65 * hand.span) {
            return false;
        }
        if (!grasp.named && facts.usual < 0.8 && size >= std::min(wielder.rescale, 1.0)) {
            // A dagger and a greatsword differ in little but size, so the size is believed.
            least = std::max(0.12 * height, 1.7 * hand.span);
            most = std::max(most, 0.85 * height);
        }
        if (hand.bones.has_slot && girth > 0.3 && origin_on_grip(grasp)) {
            // Made for such a slot, and in a style of large hands and larger weapons.
            least = std::min(least, 0.7 * facts.usual * height);
            most = std::max(most, std::min(2.6 * facts.usual, 1.08) * height);
        }
    }
    return length >= least && length <= most;
}

double size_by_kind(const Grasp& grasp, double height, double fist) {
    const KindFacts& facts = facts_of(grasp.kind);
    const double length = grasp.box.longest_side();
    if (grasp.kind == ItemKind::kOther) {
        const double across = std::min(grasp.box.size().y, grasp.box.size().z);
        return std::min(std::max(0.58 * fist / across, 1.4 * least_in_sight(grasp) * fist / length),
                        0.4 * height / length);
    }
    const double build = std::pow(std::clamp(fist / height / kHumanFist, 0.8, 3.0), facts.by_fist);
    const double usual = facts.usual * height * build / length;
    if (!is_hafted(grasp.kind)) {
        return usual;
    }
    // Within reason, the handle should be as long as the fist and no thicker than it can close on.
    const double roomy = std::clamp(fist / handle_length(grasp), usual, 1.15 * usual);
    return std::clamp(kFattestHandle * fist / grasp.handle_girth, 0.8 * usual, roomy);
}

/// Where the middle of a fist of that width goes, in the grasp's frame.
Vec3 seat_of_fist(const Grasp& grasp, double fist, double back) {
    Vec3 seat(0);
    if (grasp.handle) {
        const Vec3 axis = (grasp.handle->to - grasp.handle->from) / handle_length(grasp);
        const double margin = std::min(fist * kFistRoom, handle_length(grasp)) / 2;
        const double from = glm::dot(grasp.handle->from, axis) + margin;
        seat = axis * std::min(std::max(0.0, from), glm::dot(grasp.handle->to, axis) - margin);
    }
    if (grasp.board) {
        seat.z = std::min(seat.z, *grasp.board - back);
    } else if (grasp.kind == ItemKind::kOther) {
        seat.z = -std::max(grasp.box.size().z / 2 - 0.25 * fist, 0.0);  // Against the right palm.
    }
    return seat;
}

/// The file's own axes that are nearest to the grasp's, at the file's origin.
Frame squared_to_file(const Frame& frame) {
    const bool is_square =
        std::ranges::max({std::abs(frame.x.x), std::abs(frame.x.y), std::abs(frame.x.z)}) > 0.95 &&
        std::ranges::max({std::abs(frame.y.x), std::abs(frame.y.y), std::abs(frame.y.z)}) > 0.95;
    return is_square ? Frame{glm::round(frame.x), glm::round(frame.y)} : Frame{frame.x, frame.y};
}

/// Brings all that a grasp knows into the item's frame. `fist` is in the model's units. The
/// handle is the grip only if it passes well within `slack_mm` of the origin.
void take_from_grasp(FirstItem& item, const Grasp& grasp, double fist) {
    const Mat4 item_from_grasp =
        glm::inverse(outer_from_frame(item.frame)) * outer_from_frame(grasp.frame);
    for (FirstPart part : grasp.parts) {
        const Vec3 along(item_from_grasp[part.axis]);
        part.axis =
            std::ranges::max({0, 1, 2}, {}, [&](int axis) { return std::abs(along[axis]); });
        const double sign = along[part.axis] < 0 ? -1 : 1;
        const double shift = item_from_grasp[3][part.axis];
        std::tie(part.min, part.max) =
            std::minmax({part.min * sign + shift, part.max * sign + shift});
        item.parts.push_back(std::move(part));
    }
    if (grasp.muzzle) {
        item.muzzle = transform_point(item_from_grasp, *grasp.muzzle);
    }
    if (!item.worn_on.empty()) {
        return;
    }
    if (grasp.handle) {
        item.grip = moved_cylinder(*grasp.handle, item_from_grasp);
        item.grip_guess = kGripOnHandle;
    }
    if (!item.grip || glm::length(nearest_on_axis(*item.grip, Vec3(0))) > kNearTheAxis * fist) {
        item.grip = Cylinder{{-0.6 * fist, 0, 0}, {0.6 * fist, 0, 0}, 0.7 * fist};
        item.grip_guess =
            "it has no handle that goes through the fist, so this is as large as that";
    }
}

/// The clips that keep the left fist on the item from start to end.
std::optional<FirstSecondGrip> second_grip_of(const FirstItem& item, const Grasp& grasp,
                                              const GuessedFigure& figure) {
    const double fist = figure.hands[0].span / item.size;
    FirstSecondGrip grip{
        moved_cylinder(*grasp.second_handle,
                       glm::inverse(outer_from_frame(item.frame)) * outer_from_frame(grasp.frame)),
        "hand_l"};
    for (const HandTrack& track : figure.left_hand) {
        if (std::ranges::all_of(track.places, [&](const Vec3& place) {
                const Vec3 own = place / item.size;
                return glm::length(own) > 0.5 * fist &&
                       glm::distance(own, track.places[0] / item.size) < 3 * fist &&
                       glm::distance(own, nearest_on_axis(grip.cylinder, own)) <
                           kSecondHandPlay * fist;
            })) {
            grip.clips.push_back(track.clip);
        }
    }
    return grip.clips.empty() ? std::nullopt : std::optional(grip);
}

/// Nothing where it is not gear, or the body has no place for it.
std::optional<Placement> place_on_body(const Grasp& grasp, const Mounts& mounts) {
    const Wearer& wearer = mounts.wearer;
    const Mat4 file_from_item = outer_from_frame(grasp.frame);
    Placement placed;
    if (grasp.helmet && wearer.head) {
        placed.socket = "head";
        placed.socket_from_worn =
            seat_helmet(*grasp.helmet, Mat3(file_from_item), *wearer.head) * file_from_item;
    } else if (grasp.pauldron && wearer.shoulders) {
        const bool is_pair = grasp.pauldron->is_pair;
        placed.socket = is_pair ? "shoulders" : "shoulder_l";
        placed.socket_from_worn =
            glm::inverse((is_pair ? mounts.shoulders : mounts.shoulder).world_from_mount) *
            seat_pauldron(*grasp.pauldron, wearer, 1) * file_from_item;
    } else {
        return std::nullopt;
    }
    FirstItem& item = placed.item;
    item.size = fit_of_piece(placed.socket_from_worn).multiplier;
    item.size_guess = grasp.helmet ? "to go on the head" : "to go on the shoulders";
    item.worn_on = placed.socket;
    item.frame = grasp.frame;
    return placed;
}

Placement place_in_hand(const Grasp& grasp, const Wielder& wielder,
                        const std::optional<AuthoredPlace>& authored) {
    const GuessedFigure& figure = wielder.figure;
    const bool off_hand =
        authored ? authored->left : grasp.kind == ItemKind::kShield || grasp.kind == ItemKind::kBow;
    const GuessedHand& hand = off_hand ? figure.hands.back() : figure.hands.front();
    Placement placed{.socket = hand.bones.left ? "hand_l" : "hand_r", .fist = hand.span};
    FirstItem& item = placed.item;
    const std::array sizes = meant_sizes(wielder);
    const auto* const meant = std::ranges::find_if(
        sizes, [&](double size) { return suits_at(size, grasp, wielder, hand); });
    item.size = meant != sizes.end() ? *meant : size_by_kind(grasp, figure.height, hand.span);
    item.size_guess =
        fmt::format("it is {:.3g} m long in its file, and {:.2g} m suits a holder of {:.3g} m",
                    grasp.box.longest_side(), grasp.box.longest_side() * item.size, figure.height);
    if (authored) {
        item.frame = authored->frame;
        item.size = authored->size;
    } else if (hand.bones.has_slot && meant == sizes.begin() && origin_on_grip(grasp) &&
               (!grasp.handle || grasp.muzzle ||
                grasp.handle_girth * item.size > 0.3 * hand.span)) {
        item.frame = squared_to_file(grasp.frame);
    } else {
        item.frame = grasp.frame;
        item.frame.origin =
            transform_point(outer_from_frame(grasp.frame),
                            seat_of_fist(grasp, hand.span / item.size, hand.back / item.size));
        item.make_room =
            has_blade(grasp.kind) && item.size * handle_length(grasp) < kCrampedHilt * hand.span;
    }
    if (grasp.second_handle && !hand.bones.left) {
        item.second_grip = second_grip_of(item, grasp, figure);
    }
    return placed;
}

}  // namespace

const char* kind_phrase(ItemKind kind) {
    return facts_of(kind).phrase;
}

Placement place_item(const Grasp& grasp, const Wielder& wielder,
                     const std::optional<AuthoredPlace>& authored) {
    const bool is_gear = grasp.helmet || grasp.pauldron;
    const std::optional<Placement> worn =
        authored ? std::nullopt : place_on_body(grasp, wielder.figure.mounts);
    Placement placed = worn ? *worn : place_in_hand(grasp, wielder, authored);
    FirstItem& item = placed.item;
    item.kind = grasp.kind;
    const char* hold =
        is_gear && !worn ? "held, as there is no head to wear it" : facts_of(grasp.kind).hold;
    item.frame_guess = fmt::format("{}, {}", kind_phrase(grasp.kind),
                                   authored ? "held as the body's own file holds it" : hold);
    take_from_grasp(item, grasp, placed.fist / item.size);
    const Mat4 item_from_grasp =
        glm::inverse(outer_from_frame(item.frame)) * outer_from_frame(grasp.frame);
    placed.box.add(transform_point(item_from_grasp, grasp.box.min));
    placed.box.add(transform_point(item_from_grasp, grasp.box.max));
    return placed;
}

Placement place_unheld(const Grasp& grasp, bool for_a_person) {
    const double usual = facts_of(grasp.kind).usual;
    GuessedFigure figure{.height = for_a_person
                                       ? kPersonHeight
                                       : grasp.box.longest_side() / (usual > 0 ? usual : 0.1)};
    const double fist = kHumanFist * figure.height;
    figure.hands.push_back({.span = fist, .back = 0.4 * fist});
    Placement placed = place_item(grasp, {figure}, std::nullopt);
    placed.item.size = for_a_person ? placed.item.size : 1;
    placed.item.make_room = false;
    return placed;
}

std::optional<FirstPairing> carried(const Placement& placement, const Mesh& mesh, double scale,
                                    const Mounts& mounts) {
    const ItemKind kind = placement.item.kind;
    if (mounts.back.bone == kNone || !placement.item.worn_on.empty() || kind >= ItemKind::kBook) {
        return std::nullopt;
    }
    const Box& box = placement.box;
    const bool is_short = facts_of(kind).usual < 0.53 && kind != ItemKind::kShield &&
                          kind != ItemKind::kCrossbow &&
                          scale * box.longest_side() < 1.05 * mounts.hip_room;
    FirstPairing pairing{.socket = is_short ? "hip" : "back", .offered = true};
    // Blades and barrels point down, heads are uppermost, a prod lies flat, and a shield stands up.
    const bool head_up = !placement.item.muzzle && !has_blade(kind);
    if (placement.item.muzzle) {
        pairing.turn = {-90, kind == ItemKind::kCrossbow ? -90 : 0, 0};
    } else if (head_up) {
        pairing.turn.x = kind == ItemKind::kShield ? mounts.back_lean - 180 : 180;
    }
    const Mat4 turn = socket_from_item({.turn = pairing.turn}, std::nullopt, std::nullopt);
    Vec3 anchor = transform_point(turn, box.centre());
    if (is_short) {
        anchor = transform_point(turn, {(head_up ? 0.7 : 0.08) * box.max.x, 0, 0});
    }
    anchor.z = std::min(transform_point(turn, box.min).z, transform_point(turn, box.max).z);
    Vec3 shift = -scale * anchor;
    // The two boxes now touch, but a club's head or a hollow back can leave the surfaces far apart.
    const Mat4 mount_from_file = translation_matrix(shift) * scale_matrix(Vec3(scale)) * turn *
                                 glm::inverse(outer_from_frame(placement.item.frame));
    shift.z -= way_to_body(mounts, is_short ? mounts.hip : mounts.back,
                           transformed(mesh, mount_from_file));
    pairing.nudge = {shift.z, shift.x, shift.y};
    return pairing;
}

void guess_prop_grip(FirstItem& item, const Mesh& mesh, double fist) {
    const Grasp grasp = guess_grasp(mesh, item.node);
    item.kind = grasp.kind;
    take_from_grasp(item, grasp, fist);
    if (item.grip_guess != kGripOnHandle) {
        item.grip->radius = fist / 2;  // Nothing is known of how its author meant it to be held.
    }
}

}  // namespace haft::bake

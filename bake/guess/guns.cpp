// Guns and crossbows, which are judged from the side: x toward the muzzle and y up.

#include <cmath>

#include "bake/guess/grasp.h"

namespace haft::bake {
namespace {

constexpr double kSureOfGun = 2.5;
constexpr double kLeastBore = 0.4;

bool is_gun_kind(ItemKind kind) {
    return kind == ItemKind::kGun || kind == ItemKind::kPistol || kind == ItemKind::kRifle;
}

Box muzzle_end(const LyingMesh& side) {
    return box_between(side.slices, 0.985, 1);
}

/// How deep the hollow in the end at +x is, over that end's thickness.
double depth_of_bore(const LyingMesh& side) {
    const Box end = muzzle_end(side);
    const double calibre = thickness(end);
    const std::vector<SurfaceHit> bore =
        side.hits({side.box.max.x + calibre, end.max.y - calibre / 2, end.centre().z}, {-1, 0, 0});
    return bore.empty() || !(calibre > 0) ? 0 : bore.front().along / calibre - 1;
}

/// The muzzle is at the end with less hanging from it, and above the middle and the butt. A bore at
/// only one end outweighs that.
LyingMesh seen_from_the_side(const LyingMesh& lying) {
    const Vec3 size = lying.box.size();
    const Box back = box_between(lying.slices, 0, 0.25);
    const Box front = box_between(lying.slices, 0.75, 1);
    const double ends =
        box_between(lying.slices, 0, 0.04).size().y - box_between(lying.slices, 0.96, 1).size().y;
    const bool forward = (back.size().y - front.size().y + 3 * ends) / size.y +
                             2 * (lying.box.centre().x - lying.centroid().x) / size.x >=
                         0;
    const Box tip =
        forward ? box_between(lying.slices, 0.95, 1) : box_between(lying.slices, 0, 0.05);
    const Box butt =
        forward ? box_between(lying.slices, 0, 0.1) : box_between(lying.slices, 0.9, 1);
    const double above = (2 * tip.centre().y - lying.box.centre().y - butt.centre().y) / size.y +
                         0.15 * lying.file_up().y;
    const LyingMesh side = lying.turned({forward ? 1 : -1, 0, 0}, {0, above < 0 ? -1 : 1, 0});
    const LyingMesh reversed = side.turned({-1, 0, 0}, {0, 1, 0});
    return depth_of_bore(reversed) > kLeastBore && depth_of_bore(side) < kLeastBore / 4 ? reversed
                                                                                        : side;
}

/// The gaps that can be seen right through, and that are closed all round.
std::vector<Box> holes_in_outline(const LyingMesh& side) {
    std::vector<Box> holes;
    std::vector<Box> last_gaps;  // Of each hole.
    std::vector<bool> leaks;
    const auto overlap = [](const Box& a, const Box& b) {
        return a.min.y < b.max.y && b.min.y < a.max.y;
    };
    for (int at = 1; at + 1 < kSlices; ++at) {
        const std::vector<Box>& pieces = side.slices[at].pieces;
        for (std::size_t piece = 1; piece < pieces.size(); ++piece) {
            const Box gap{{side.x_at(1.0 * at / kSlices), pieces[piece - 1].max.y, 0},
                          {side.x_at((at + 1.0) / kSlices), pieces[piece].min.y, 0}};
            std::size_t hole = 0;
            while (hole < holes.size() &&
                   !(last_gaps[hole].max.x >= gap.min.x && overlap(last_gaps[hole], gap))) {
                ++hole;
            }
            if (hole == holes.size()) {
                holes.push_back(gap);
                last_gaps.emplace_back();
                leaks.push_back(false);
            }
            holes[hole].add(gap.min);
            holes[hole].add(gap.max);
            last_gaps[hole] = gap;
            for (const Box& beside : {side.slices[at - 1].whole, side.slices[at + 1].whole}) {
                leaks[hole] = leaks[hole] || gap.min.y < beside.min.y || gap.max.y > beside.max.y;
            }
        }
    }
    std::vector<Box> closed;
    for (std::size_t hole = 0; hole < holes.size(); ++hole) {
        if (!leaks[hole]) {
            closed.push_back(holes[hole]);
        }
    }
    return closed;
}

/// The opening of the trigger guard, or an empty box. It has only a thin strip below it.
Box trigger_hole(const LyingMesh& side) {
    Box best;
    const std::vector<Box> holes = holes_in_outline(side);
    for (const Box& hole : holes) {
        const Vec3 size = hole.size() / side.length();
        const double place = (hole.centre().x - side.box.min.x) / side.length();
        if (size.x > 0.015 &&
            size.x < std::min(0.3, 0.05 + 0.45 * side.box.size().y / side.length()) &&
            size.y > 0.01 && size.y < 2 * size.x && size.x < 4 * size.y && place > 0.15 &&
            place < 0.7 && hole.centre().y < muzzle_end(side).centre().y &&
            hole.min.y - side.slice_at(hole.centre().x).whole.min.y < 0.7 * hole.size().y &&
            (best.empty() || hole.size().y > best.size().y)) {
            best = hole;
        }
    }
    // The trigger may cut it in two.
    for (const Box& hole : holes) {
        if (!best.empty() && hole.min.y < best.centre().y && hole.max.y > best.centre().y &&
            hole.max.x > best.min.x - best.size().y / 2 && hole.size().x < best.size().x &&
            hole.min.x < best.min.x) {
            best.min.x = hole.min.x;
        }
    }
    return best;
}

/// Something that hangs below a gun, as its pieces from the bottom up.
using Lobe = std::vector<Box>;

Lobe lobe_from(const LyingMesh& upright, int first, const Box& tip) {
    const double length = upright.box.size().y;
    Lobe lobe{tip};
    double settled = kInfinity;  // Its width, once it is higher than it is wide.
    for (int at = first + 1; at < kSlices; ++at) {
        const Box last = lobe.back();
        const auto next = std::ranges::find_if(upright.slices[at].pieces, [&](const Box& piece) {
            return piece.min.y < last.centre().y && piece.max.y > last.centre().y;
        });
        if (next == upright.slices[at].pieces.end() ||
            (lobe.size() > 3 && next->size().y > 1.2 * last.size().y + 0.015 * length) ||
            next->size().y > std::min(1.5 * settled, 0.45 * length)) {
            break;
        }
        if (next->max.x - tip.min.x > 0.8 * next->size().y && lobe.size() > 3) {
            settled = std::min(settled, std::max(next->size().y, 0.03 * length));
        }
        lobe.push_back(*next);
    }
    return lobe;
}

/// The lobe that is a pistol grip, or none. `upright` has x up and y toward the muzzle, and
/// `trigger` is as seen from the side.
Lobe pistol_grip(const LyingMesh& upright, const Box& trigger) {
    const double length = upright.box.size().y;
    const bool has_no_stock = upright.length() > 0.42 * length;
    Lobe best;
    for (int at = 0; at < kSlices * 3 / 4; ++at) {
        for (const Box& tip : upright.slices[at].pieces) {
            if (at > 0 && std::ranges::any_of(upright.slices[at - 1].pieces, [&](const Box& below) {
                    return below.min.y <= tip.max.y && below.max.y >= tip.min.y;
                })) {
                continue;
            }
            const Lobe lobe = lobe_from(upright, at, tip);
            const Box& top = lobe.back();
            const double width = lobe[lobe.size() / 2].size().y;
            const double place = (tip.centre().y - upright.box.min.y) / length;
            const bool is_placed =
                trigger.empty() ? place < 0.6 && (has_no_stock || place > 0.1)
                                : top.centre().y < trigger.min.x && width < 3 * trigger.size().x &&
                                      top.max.y > trigger.min.x - trigger.size().x;
            if (is_placed && width > 0.025 * length && top.max.x - tip.min.x > 0.6 * width &&
                (best.empty() || top.centre().y < best.back().centre().y)) {
                best = lobe;
            }
        }
    }
    return best;
}

/// The x of the stock's wrist: behind the trigger, or else where it is slenderest.
double wrist_of_stock(const LyingMesh& side, const Box& trigger) {
    if (!trigger.empty()) {
        return trigger.min.x - 0.04 * side.length();
    }
    const auto slenderest = std::ranges::min_element(
        side.slices.begin() + kSlices * 15 / 100, side.slices.begin() + kSlices * 35 / 100, {},
        [](const Slice& slice) { return slice.core.empty() ? kInfinity : girth(slice.core); });
    return side.x_at(static_cast<double>(slenderest - side.slices.begin()) / kSlices);
}

Grasp grasp_of_gun(const LyingMesh& side, ItemKind kind) {
    const LyingMesh upright = side.turned({0, 1, 0}, {1, 0, 0});
    const auto stood = [](const Vec3& point) { return Vec3(point.y, point.x, -point.z); };
    const Box trigger = trigger_hole(side);
    const Lobe grip = pistol_grip(upright, trigger);
    const Box& wrist = side.slice_at(wrist_of_stock(side, trigger)).core;
    Vec3 origin = wrist.empty() ? upright.box.centre() : stood(wrist.centre());
    std::optional<Cylinder> handle;
    if (!grip.empty()) {
        const Box& low = grip[grip.size() / 2];
        const Box& high = grip[grip.size() * 9 / 10];
        const Vec3 rake = (high.centre() - low.centre()) / std::max(high.max.x - low.min.x, 1e-12);
        const auto on_axis = [&](double x) {
            return low.centre() + Vec3(1, rake.y, 0) * (x - low.centre().x);
        };
        // The first finger is inside the guard, above where the grip joins it.
        origin = on_axis(std::max(grip.back().max.x, trigger.max.y));
        handle = Cylinder{on_axis(grip.front().min.x) - origin, Vec3(0), 0.75 * girth(low)};
    }
    if (kind == ItemKind::kGun) {
        const double butt = grip.empty() ? kInfinity : grip[grip.size() / 2].min.y - side.box.min.x;
        kind = butt < 0.17 * side.length() && upright.length() > 0.36 * side.length()
                   ? ItemKind::kPistol
                   : ItemKind::kRifle;
    }
    Grasp grasp(kind, upright, {.origin = origin});
    grasp.handle = handle;
    grasp.handle_girth = grip.empty() ? 0 : thickness(grip[grip.size() / 2]);
    // A pistol's spring guide lies under its barrel, which is as high as the end is wide.
    const Box end = muzzle_end(side);
    grasp.muzzle = stood({end.max.x, end.max.y - thickness(end) / 2, end.centre().z}) - origin;
    const double ahead = grasp.muzzle->y;
    if (kind != ItemKind::kPistol) {
        const Box& fore = side.slice_at(origin.y + ahead / 2).core;
        const double level = fore.empty() ? grasp.muzzle->x : fore.centre().y - origin.x;
        grasp.second_handle =
            Cylinder{{level, 0.2 * ahead, 0}, {level, 0.75 * ahead, 0}, 0.06 * side.length()};
        grasp.parts.push_back({"stock", 1, -kInfinity, -0.08 * side.length()});
    }
    grasp.parts.push_back(
        {kind == ItemKind::kCrossbow ? "prod" : "barrel", 1, 0.45 * ahead, kInfinity});
    if (handle) {
        grasp.parts.push_back({"grip", 0, -kInfinity, 0});
    }
    grasp.parts.push_back({"body"});
    return grasp;
}

/// No one sign is sure: a musket has the outline of an oar, and a pistol that of a hatchet.
double signs_of_a_gun(const LyingMesh& side) {
    const Box end = muzzle_end(side);
    const bool is_hollow = depth_of_bore(side) > kLeastBore;

    Box lowest;
    for (const Vec3& sample : side.surface->samples) {
        if (const Vec3 own = side.from_file(sample);
            own.y < side.box.min.y + 0.12 * side.box.size().y) {
            lowest.add(own);
        }
    }
    const double usual = usual_core(side.slices, thickness, 0.5, 1);
    const bool has_edge = lowest.empty() || lowest.size().z < 0.55 * usual;

    // A hatchet's head is far wider than its haft, and a pistol's grip is about as wide as its
    // barrel.
    const Lobe grip = pistol_grip(side.turned({0, 1, 0}, {1, 0, 0}), {});
    const bool has_grip =
        !grip.empty() &&
        grip[grip.size() / 2].size().y < 1.6 * usual_core(side.slices, girth, 0.5, 1) &&
        side.box.max.y - end.max.y < 0.6 * (end.min.y - side.box.min.y);
    const bool has_bare_haft =
        usual_core(side.slices, girth, 0.4, 0.97, 0.9) < 1.35 * usual && side.length() > 9 * usual;
    const Vec3 up = side.file_up();
    const double by_outline = (has_edge ? -2 : 1) + (has_grip ? 2 : 0) - (has_bare_haft ? 1.5 : 0);
    return (trigger_hole(side).empty() ? by_outline : 3 + std::max(by_outline, 0.0)) +
           (is_hollow ? 1.5 : 0) + (up.y > 0.99 ? 1.5 : 0) - (std::abs(up.x) > 0.99 ? 0.5 : 0);
}

}  // namespace

std::optional<Grasp> as_gun(const LyingMesh& lying, ItemKind hint) {
    const bool named = is_gun_kind(hint);
    if (lying.box.size().z > (named ? 0.5 : 0.35) * lying.length() || lying.coverage() > 0.8 ||
        lying.asymmetry(1) < (named ? 0.001 : 0.003)) {
        return std::nullopt;
    }
    const LyingMesh side = seen_from_the_side(lying);
    if (!named && signs_of_a_gun(side) < kSureOfGun + (hint == ItemKind::kOther ? 0 : 2)) {
        return std::nullopt;
    }
    return grasp_of_gun(side, named ? hint : ItemKind::kGun);
}

std::optional<Grasp> as_crossbow(const LyingMesh& lying, ItemKind hint) {
    const Vec3 size = lying.box.size() / lying.length();
    if (size.y < 0.35 || lying.coverage() > 0.55) {
        return std::nullopt;
    }
    // A pick or a double axe is a cross too, but it is the same from either face.
    const Vec3 asymmetry(lying.asymmetry(0), lying.asymmetry(1), lying.asymmetry(2));
    const int across = asymmetry.x < asymmetry.y ? 0 : 1;
    if (hint != ItemKind::kCrossbow &&
        (asymmetry.z < 0.008 || asymmetry[across] > 0.5 * asymmetry.z || size.z > 0.5)) {
        return std::nullopt;
    }
    const LyingMesh above = lying.turned(Mat3(1)[1 - across], Mat3(1)[across]);
    const Box back = box_between(above.slices, 0, 0.3);
    const Box front = box_between(above.slices, 0.7, 1);
    const bool forward = front.size().y > back.size().y;
    if (hint != ItemKind::kCrossbow &&
        std::min(front.size().y, back.size().y) > 0.4 * above.box.size().y) {
        return std::nullopt;
    }
    const double rise = (front.centre().z - back.centre().z) * (forward ? 1 : -1);
    const bool upright = rise / above.box.size().z + 0.2 * above.file_up().z >= 0;
    return grasp_of_gun(above.turned({forward ? 1 : -1, 0, 0}, {0, 0, upright ? 1 : -1}),
                        ItemKind::kCrossbow);
}

}  // namespace haft::bake

// Whatever has a handle along its length: blades, axes, poles and bows.

#include <cmath>

#include "bake/guess/grasp.h"

namespace haft::bake {
namespace {

constexpr double kFlatBlade = 0.55;      // A roundness below this is a blade's.
constexpr double kHiltSwell = 1.45;      // What is thicker by more is a guard or a pommel.
constexpr double kHaftSwell = 1.8;       // A haft has wraps and ferrules.
constexpr double kThinnestHaft = 0.004;  // As a fraction of the length. Less is a string.
constexpr double kStraightDegrees = 3;   // Nearer than this, the model's own axis was meant.
constexpr double kGripSlack = 1.05;      // Simplifying moves a handle's surface a little.

/// Slices `first` to `last`.
struct HandleRun {
    int first = 0;
    int last = -1;
    double girth = 0;

    [[nodiscard]] double from() const { return static_cast<double>(first) / kSlices; }
    [[nodiscard]] double to() const { return (last + 1.0) / kSlices; }
    [[nodiscard]] double share() const { return to() - from(); }
};

LyingMesh end_for_end(const LyingMesh& lying) {
    return lying.turned({-1, 0, 0}, {0, 1, 0});
}

bool is_blade_kind(ItemKind kind) {
    return kind == ItemKind::kSword || kind == ItemKind::kGreatsword || kind == ItemKind::kDagger;
}

/// The longest stretch that is thin and round, within a fraction `end` of the length from -x.
HandleRun thin_round_run(const LyingMesh& lying, double end, double swell) {
    const double round = 0.6 * usual_core(lying.slices, roundness, 0, end, 0.85);
    const auto count = static_cast<int>(std::lround(end * kSlices));
    std::vector<double> girths(count);
    std::vector<double> of_round;
    for (int at = 0; at < count; ++at) {
        const Box& core = lying.slices[at].core;
        if (roundness(core) >= round && girth(core) > kThinnestHaft * lying.length()) {
            of_round.push_back(girths[at] = girth(core));
        }
    }
    const double thin = quantile(of_round, 0.3);
    HandleRun best;
    HandleRun run{0, -kSlices};
    for (int at = 0; at < count; ++at) {
        if (girths[at] > thin / 2 && girths[at] < thin * swell) {
            run = {at - run.last > 3 ? at : run.first, at};  // A ring does not end it.
            best = run.share() > best.share() ? run : best;
        }
    }
    best.girth = usual_core(lying.slices, girth, best.from(), best.to());
    return best;
}

/// Holds a run at a fraction `place` of the length. The axis is the line through the middles of
/// the slices near there, since a hilt may be skewed and a haft bent.
Grasp grasp_on_run(ItemKind kind, const LyingMesh& lying, const HandleRun& run, double place) {
    place = std::clamp(place, run.from(), run.to());
    const double near = is_blade_kind(kind) ? 1 : 0.12;
    std::vector<Vec3> middles;
    for (int at = run.first; at <= run.last; ++at) {
        if (const Box& core = lying.slices[at].core;
            !core.empty() && std::abs(static_cast<double>(at) / kSlices - place) <= near) {
            middles.push_back(core.centre());
        }
    }
    // Medians, so that a pommel's neck or a stud does not pull the line.
    const auto median = [](std::span<const Vec3> points) {
        Vec3 middle(0);
        for (int axis = 0; axis < 3; ++axis) {
            std::vector<double> values;
            for (const Vec3& point : points) {
                values.push_back(point[axis]);
            }
            middle[axis] = quantile(std::move(values), 0.5);
        }
        return middle;
    };
    const Vec3 back = median(std::span(middles).first((middles.size() + 1) / 2));
    const Vec3 front = median(std::span(middles).subspan(middles.size() / 2));
    Vec3 x = front.x > back.x ? glm::normalize(front - back) : Vec3(1, 0, 0);
    if (x.x > std::cos(radians(kStraightDegrees))) {
        x = {1, 0, 0};
    }
    const Vec3 middle = (back + front) / 2.0;
    const auto on_axis = [&](double at) { return middle + x * ((at - middle.x) / x.x); };
    const auto reach = [&](int at) {
        const Box& core = lying.slices[at].core;
        return core.empty()
                   ? 0
                   : glm::distance(core.centre(), on_axis(core.centre().x)) + girth(core) / 2;
    };
    HandleRun straight{std::clamp(static_cast<int>(place * kSlices), run.first, run.last)};
    straight.last = straight.first;
    while (straight.first > run.first && reach(straight.first - 1) < 1.2 * run.girth) {
        --straight.first;
    }
    while (straight.last < run.last && reach(straight.last + 1) < 1.2 * run.girth) {
        ++straight.last;
    }
    double radius = 0;
    for (int at = straight.first; at <= straight.last; ++at) {
        radius = std::max(radius, reach(at));
    }
    Grasp grasp(kind, lying, {x, {0, 1, 0}, on_axis(lying.x_at(place))});
    const double scale = lying.length() / x.x;
    grasp.handle = Cylinder{{(straight.from() - place) * scale, 0, 0},
                            {(straight.to() - place) * scale, 0, 0},
                            std::max(radius, 0.7 * run.girth) * kGripSlack};
    grasp.second_handle = grasp.handle;
    grasp.handle_girth = run.girth;
    return grasp;
}

FirstPart part_below(const char* name, double x) {
    return {name, 0, -kInfinity, x};
}

/// Whether the +x end comes to a point.
bool is_pointed(const LyingMesh& lying) {
    return girth(lying.slices[kSlices - 2].whole) <
           0.5 * usual_core(lying.slices, girth, 0.8, 0.96, 0.8);
}

/// Positive where a blade's edge is at +y: its thinner side, or else the outside of its curve.
double edge_side(const LyingMesh& lying, double shoulder) {
    std::array<double, 2> depths{0, 0};
    for (const double along : {0.3, 0.45, 0.6, 0.75}) {
        const Box& core = lying.slice_at(lying.x_at(glm::mix(shoulder, 1.0, along))).core;
        for (int side = 0; side < 2 && !core.empty(); ++side) {
            const Vec3 from(core.centre().x, glm::mix(core.min.y, core.max.y, 0.12 + 0.76 * side),
                            lying.box.min.z - lying.length());
            const std::vector<SurfaceHit> hits = lying.hits(from, {0, 0, 1});
            depths.at(side) += hits.empty() ? 0 : hits.back().along - hits.front().along;
        }
    }
    if (std::max(depths[0], depths[1]) > 1.5 * std::min(depths[0], depths[1])) {
        return depths[0] - depths[1];
    }
    const auto middle = [&](double along) {
        const Box& core = lying.slice_at(lying.x_at(glm::mix(shoulder, 1.0, along))).core;
        return core.empty() ? 0 : core.centre().y;
    };
    const double bulge = middle(0.6) - glm::mix(middle(0.2), middle(1), 0.5);
    return std::abs(bulge) > 0.004 * lying.length() ? bulge : 0;
}

ItemKind kind_of_blade(const HandleRun& hilt, double length, ItemKind hint) {
    if (is_blade_kind(hint)) {
        return hint;
    }
    return hilt.to() > 0.29 && hilt.share() * length < 6 * hilt.girth ? ItemKind::kDagger
                                                                      : ItemKind::kSword;
}

/// `lying` has its point at +x.
Grasp grasp_of_blade(LyingMesh lying, HandleRun hilt, ItemKind hint) {
    // A small guard may stand out only from the hilt's flat sides.
    const double usual = usual_core(lying.slices, thickness, hilt.from(), hilt.to());
    for (int at = hilt.last; at > (hilt.first + hilt.last) / 2; --at) {
        hilt.last = thickness(lying.slices[at].core) > kHiltSwell * usual ? at - 1 : hilt.last;
    }
    const auto wide = [](const Box& box) { return box.empty() ? 0 : box.size().y - box.size().z; };
    if (usual_core(lying.slices, wide, 0.5, 0.9) <
        -0.2 * usual_core(lying.slices, girth, 0.5, 0.9)) {
        lying = lying.turned({1, 0, 0}, {0, 0, 1});
    }
    if (edge_side(lying, hilt.to()) < 0) {
        lying = lying.turned({1, 0, 0}, {0, -1, 0});
    }
    Grasp grasp = grasp_on_run(kind_of_blade(hilt, lying.length(), hint), lying, hilt, 1);
    // The guard ends after the last slice near the hilt that stands out from the blade.
    const double width = usual_core(lying.slices, girth, hilt.to(), hilt.to() + 0.3, 0.6);
    int shoulder = hilt.last;
    for (int at = hilt.last + 1; at < hilt.last + kSlices / 7; ++at) {
        shoulder = girth(lying.slices[at].core) > 1.25 * width ? at : shoulder;
    }
    if (hilt.first > 1) {
        grasp.parts.push_back(part_below("pommel", grasp.handle->from.x));
    }
    grasp.parts.push_back(part_below("grip", 0));
    if (shoulder > hilt.last) {
        grasp.parts.push_back(
            part_below("guard", lying.length() * (shoulder - hilt.last) / kSlices));
    }
    grasp.parts.push_back({"blade"});
    return grasp;
}

/// The hilt of a flat blade that points to +x, or an empty run.
HandleRun hilt_of_flat_blade(const LyingMesh& lying) {
    const double flatness = usual_core(lying.slices, roundness, 0.52, 0.9, 0.75);
    if (flatness > kFlatBlade || girth(box_between(lying.slices, 0.55, 1)) > 0.3 * lying.length()) {
        return {};
    }
    // Up to where the blade begins, so that it is not taken for the usual thickness.
    int end = kSlices / 2;
    while (end > kSlices / 10 && roundness(lying.slices[end].core) < kFlatBlade) {
        --end;
    }
    const HandleRun hilt = thin_round_run(lying, (end + 1.0) / kSlices, kHiltSwell);
    const bool thinner = usual_core(lying.slices, thickness, 0.55, 0.9) <
                         0.8 * usual_core(lying.slices, thickness, hilt.from(), hilt.to());
    const bool is_hilt =
        hilt.share() >= 0.05 && (thinner || is_pointed(lying)) &&
        usual_core(lying.slices, roundness, hilt.from(), hilt.to()) > 1.2 * flatness;
    return is_hilt ? hilt : HandleRun{};
}

/// The hilt behind a guard, whatever the blade at +x is like, or an empty run.
HandleRun hilt_behind_guard(const LyingMesh& lying) {
    const auto core_girth = [](const Slice& slice) {
        return std::max(girth(slice.core), thickness(slice.whole));
    };
    const auto guard =
        std::ranges::max_element(lying.slices.begin() + kSlices / 10,
                                 lying.slices.begin() + kSlices * 2 / 5, {}, core_girth);
    const double place = static_cast<double>(guard - lying.slices.begin()) / kSlices;
    const HandleRun hilt = thin_round_run(lying, place, kHiltSwell);
    const bool is_hilt =
        hilt.share() >= 0.06 && place - hilt.to() < 0.08 && hilt.from() < 0.12 &&
        core_girth(*guard) > kHiltSwell * hilt.girth &&
        girth(box_between(lying.slices, 0, place + 0.08)) < 0.33 * lying.length() &&
        usual_core(lying.slices, girth, place + 0.08, 1, 0.95) < 0.85 * core_girth(*guard) &&
        usual_core(lying.slices, thickness, place + 0.08, 1) < 1.35 * hilt.girth &&
        usual_core(lying.slices, roundness, hilt.from(), hilt.to()) > kFlatBlade &&
        usual_core(lying.slices, girth, hilt.from(), hilt.from() + hilt.share() / 4) >
            0.75 * hilt.girth;
    return is_hilt ? hilt : HandleRun{};
}

std::optional<Grasp> as_blade(const LyingMesh& lying, ItemKind hint,
                              HandleRun (*find_hilt)(const LyingMesh&)) {
    const LyingMesh reversed = end_for_end(lying);
    const HandleRun ahead = find_hilt(lying);
    const HandleRun behind = find_hilt(reversed);
    if (ahead.share() == 0 && behind.share() == 0) {
        return std::nullopt;
    }
    return ahead.share() >= behind.share() ? grasp_of_blade(lying, ahead, hint)
                                           : grasp_of_blade(reversed, behind, hint);
}

/// Positive where the head is at +x: the end that is bulkier, or flat like a spear's.
double head_end(const LyingMesh& lying, const HandleRun& haft) {
    double balance = 0;
    for (int at = 0; at < kSlices; ++at) {
        const Slice& slice = lying.slices[at];
        const double bulk = std::max(girth(slice.whole) / haft.girth - 1, 0.0) +
                            (roundness(slice.core) < kFlatBlade ? 1 : 0);
        balance += bulk * (2 * (at + 0.5) / kSlices - 1) / kSlices;
    }
    // Artists put the origin where the hand goes, which tells a wand's handle from its tip.
    const double origin = -lying.box.min.x / lying.length();
    const Box& core = lying.slice_at(0).core;
    if (std::abs(origin - 0.5) > 0.15 && std::abs(origin - 0.5) < 0.47 && !core.empty() &&
        std::hypot(core.centre().y, core.centre().z) < girth(core) / 4 &&
        girth(core) < kHaftSwell * haft.girth) {
        balance += origin < 0.5 ? 0.15 : -0.15;
    }
    return balance + 0.01 * lying.file_up().x;  // A plain rod stands as it does in its file.
}

ItemKind kind_of_hafted(const LyingMesh& lying, const HandleRun& haft, ItemKind hint) {
    using enum ItemKind;
    for (const ItemKind kind : {kAxe, kGreataxe, kHammer, kClub, kSpear, kPolearm, kStaff, kWand,
                                kSword, kGreatsword, kDagger}) {
        if (hint == kind) {
            return hint;
        }
    }
    const double slenderness = lying.length() / haft.girth;
    const Box head = box_between(lying.slices, 0.6, 1);
    const bool flat = usual_core(lying.slices, roundness, 0.85, 0.99, 0.3) < kFlatBlade;
    // A stout staff differs from a mace in little but where its author put the hand.
    const double origin = -lying.box.min.x / lying.length();
    if (origin > 0.36 && origin < 0.6 && std::abs(origin - 0.5) > 0.02 && slenderness > 14 &&
        roundness(head) > 0.45 && girth(head) > 0.08 * lying.length() &&
        girth(head) < 0.3 * lying.length()) {
        return kStaff;
    }
    if (girth(head) > 0.15 * lying.length() && roundness(head) < 0.7 &&
        (flat || roundness(head) < 0.45)) {
        if (slenderness > 32) {
            return kPolearm;
        }
        if (slenderness > 21) {
            return kGreataxe;
        }
        return roundness(head) < 0.3 ? kAxe : kHammer;
    }
    const double swell = girth(head) / haft.girth;
    if (slenderness > 20 && (flat || (slenderness > 38 && is_pointed(lying)))) {
        return kSpear;
    }
    return slenderness > (swell > 1.7 ? 36 : 24) ? kStaff : kClub;
}

/// As a fraction of the length from the butt.
double place_on_haft(const LyingMesh& lying, ItemKind kind) {
    using enum ItemKind;
    const double origin = -lying.box.min.x / lying.length();
    if (kind == kStaff) {
        return origin > 0.36 && origin < 0.7 ? origin : 0.55;  // Artists put it at the wrap.
    }
    if (kind == kSpear || kind == kPolearm) {
        return 0.4;
    }
    return kind == kGreataxe ? 0.27 : 0.18;
}

/// The place on a haft near `wanted` where no thick ring or wrap would swallow the fingers.
double off_the_rings(const LyingMesh& lying, const HandleRun& haft, double wanted) {
    constexpr double kHalfFist = 0.04;
    double best = std::clamp(wanted, haft.from(), haft.to());
    const double thin = usual_core(lying.slices, girth, haft.from(), haft.to(), 0.2);
    double least = kInfinity;
    for (int step = -15; step <= 15; ++step) {
        const double place = wanted + step * 0.01;
        if (place - kHalfFist >= haft.from() && place + kHalfFist <= haft.to()) {
            const double swell =
                usual_core(lying.slices, girth, place - kHalfFist, place + kHalfFist, 0.8) / thin;
            const double cost = std::max(swell, 1.1) + std::abs(place - wanted);
            best = cost < least ? place : best;
            least = std::min(least, cost);
        }
    }
    return best;
}

}  // namespace

std::optional<Grasp> as_flat_blade(const LyingMesh& lying, ItemKind hint) {
    return as_blade(lying, hint, hilt_of_flat_blade);
}

std::optional<Grasp> as_round_blade(const LyingMesh& lying, ItemKind hint) {
    if (hint != ItemKind::kOther && !is_blade_kind(hint)) {
        return std::nullopt;  // A collar on a staff or a spear is much like a guard.
    }
    return as_blade(lying, hint, hilt_behind_guard);
}

std::optional<Grasp> as_hafted(const LyingMesh& given, ItemKind hint) {
    HandleRun haft = thin_round_run(given, 1, kHaftSwell);
    if (haft.share() < 0.12 || haft.girth > 0.2 * given.length()) {
        return std::nullopt;
    }
    LyingMesh lying = head_end(given, haft) < 0 ? end_for_end(given) : given;
    // A bottle's neck is no haft, and nor is a mug's handle.
    if (hint == ItemKind::kOther &&
        lying.box.size().z > (lying.file_up().x < -0.9 ? 0.22 : 0.5) * lying.length()) {
        return std::nullopt;
    }
    haft = thin_round_run(lying, 1, kHaftSwell);
    // An axe's edge faces the way the knuckles do.
    const Box& neck = lying.slices[(haft.first + haft.last) / 2].core;
    const double lean = lying.centroid().y + lying.box.centre().y - 2 * neck.centre().y;
    if (lean < -haft.girth / 2) {
        lying = lying.turned({1, 0, 0}, {0, -1, 0});
    }
    const ItemKind kind = kind_of_hafted(lying, haft, hint);
    const double place = off_the_rings(lying, haft, place_on_haft(lying, kind));
    Grasp grasp = grasp_on_run(kind, lying, haft, place);
    if (haft.to() < 0.98) {
        grasp.parts = {part_below("haft", (haft.to() - place) * lying.length()), {"head"}};
    } else {
        grasp.parts = {{"haft"}};
    }
    // The beard of an axe hangs beside its haft.
    if (grasp.box.max.y > 3 * haft.girth && kind <= ItemKind::kGreataxe &&
        grasp.box.size().z < 0.3 * grasp.box.size().y) {
        grasp.parts.insert(grasp.parts.begin(), {"edge", 1, 2 * haft.girth, kInfinity});
    }
    return grasp;
}

std::optional<Grasp> as_bow(const LyingMesh& given, ItemKind hint) {
    const bool named = hint == ItemKind::kBow;
    const Vec3 size = given.box.size() / given.length();
    const Box& middle = given.slices[kSlices / 2].core;
    if (middle.empty() || size.z > (named ? 0.3 : 0.15) || girth(middle) > 0.15 * given.length()) {
        return std::nullopt;
    }
    const double bottom = box_between(given.slices, 0, 0.06).centre().y - middle.centre().y;
    const double top = box_between(given.slices, 0.94, 1).centre().y - middle.centre().y;
    const double bend = bottom * top > 0 ? std::min(std::abs(bottom), std::abs(top)) : 0;
    if (named ? bend == 0
              : (bend < 0.05 * given.length() || size.y > 0.5 || given.asymmetry(0) > 0.012)) {
        return std::nullopt;
    }
    // The knuckles face away from the string.
    const LyingMesh lying =
        given.turned({given.file_up().x < -0.5 ? -1 : 1, 0, 0}, {0, top > 0 ? -1 : 1, 0});
    const HandleRun riser{kSlices * 44 / 100, kSlices * 56 / 100 - 1,
                          usual_core(lying.slices, girth, 0.47, 0.53)};
    Grasp grasp(ItemKind::kBow, lying, {.origin = lying.slices[kSlices / 2].core.centre()});
    const double half = riser.share() * lying.length() / 2;
    grasp.handle = Cylinder{{-half, 0, 0}, {half, 0, 0}, riser.girth};
    grasp.handle_girth = usual_core(lying.slices, thickness, 0.47, 0.53);
    grasp.parts = {{"grip", 0, -half, half}, part_below("lower limb", 0), {"upper limb"}};
    return grasp;
}

}  // namespace haft::bake

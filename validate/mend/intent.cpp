#include "validate/mend/intent.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string_view>

#include "asset/pairing/hold.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "geometry/math/noise.h"

namespace haft::validate {
namespace {

constexpr double kIntentRate = 30;
// Exporters often leave a frame's motion between the ends of a loop.
constexpr double kClosedDegrees = 2;
constexpr double kNamedLoopDegrees = 15;
// A tip that goes this many of the body's heights in a second is striking, whatever the clip's
// name.
constexpr double kStrikeSpeed = 4;
// A blow has hit something if it falls to this share of its speed within kImpactSeconds, and is
// still kImpactReach of the way out. A slower stop, or one by the body, is its follow-through.
constexpr double kImpactSpeed = 0.2;
constexpr double kImpactSeconds = 0.11;
constexpr double kImpactReach = 0.75;
// A thrust moves along the blade by this share of its speed, and by this much of the body's height.
constexpr double kThrustAlong = 0.75;
constexpr double kThrustLength = 0.1;
// A tip dwells where it landed until it is this much of the body's height away.
constexpr double kDwellDistance = 0.12;
// These are fractions of an arm's reach: 8 cm, 9 mm and 4 mm on a human.
constexpr double kPalmOnItem = 0.12;
constexpr double kTiedSlip = 0.014;
constexpr double kHandoverShift = 0.006;
constexpr double kLeastTiedSeconds = 0.25;
// Likewise: a hand that slips 3 cm has left its item, and one that lies may be raised by 6 cm.
constexpr double kLostSlip = 0.05;
constexpr double kLyingLift = 0.1;
constexpr double kFallenFraction = 0.45;  // Of the height that the head has at rest.
// An item that is this many times as wide as it is thick has an edge.
constexpr double kEdgedWidth = 1.5;

// Whether a word of the name starts with one of `stems`. "2H_MeleeAttack" has three words.
bool has_word(std::string_view name, std::initializer_list<std::string_view> stems) {
    std::string words = " ";
    for (std::size_t at = 0; at < name.size(); ++at) {
        const auto letter = static_cast<unsigned char>(name[at]);
        if (at > 0 && std::isupper(letter) != 0 &&
            std::islower(static_cast<unsigned char>(name[at - 1])) != 0) {
            words += ' ';
        }
        words += std::isalpha(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    }
    words += ' ';
    return std::ranges::any_of(stems, [&](std::string_view stem) {
        return words.find(std::string(" ").append(stem)) != std::string::npos;
    });
}

// The clip at even times.
struct SampledClip {
    std::string name;
    std::vector<double> times;
    std::vector<Pose> poses;
    double height = 0;

    [[nodiscard]] double step() const { return times.size() > 1 ? times[1] - times[0] : 1; }
};

Vec4 rotation_change(const Channel& channel, double from, double to) {
    const Vec4 first = sample(channel, from);
    const Vec4 last = sample(channel, to);
    const Quat change = Quat(last.w, last.x, last.y, last.z) *
                        glm::conjugate(Quat(first.w, first.x, first.y, first.z));
    return Vec4(change.x, change.y, change.z, 0) * (change.w < 0 ? -2.0 : 2.0);
}

// An attack comes to rest in the pose that it left. A cycle goes through that pose at full speed.
void read_loop(const Clip& keys, const SampledClip& clip, ClipIntent& intent) {
    const std::vector<double>& times = clip.times;
    double widest = 0;
    double across_seam = 0;
    double usual = 0;
    for (const Channel& channel : keys.channels) {
        if (channel.property != Property::kRotation || times.size() < 3) {
            continue;
        }
        widest = std::max(widest, glm::length(rotation_change(channel, times[0], times.back())));
        across_seam += glm::dot(rotation_change(channel, times[0], times[1]),
                                rotation_change(channel, times[times.size() - 2], times.back()));
        for (std::size_t at = 1; at < times.size(); ++at) {
            const Vec4 change = rotation_change(channel, times[at - 1], times[at]);
            usual += glm::dot(change, change) / static_cast<double>(times.size() - 1);
        }
    }
    const bool named = has_word(clip.name, {"loop", "cycle", "walk", "run ", "running", "jog",
                                            "sprint", "strafe", "idle", "swim", "march"}) &&
                       !has_word(clip.name, {"start", "stop", "enter", "exit", "to ", "attack"});
    intent.closed = degrees(widest) < (named ? kNamedLoopDegrees : kClosedDegrees);
    intent.cyclic = intent.closed && (named || across_seam > 0.25 * usual);
}

std::optional<Vec3> barrel_of(const BakedItem& item) {
    const auto muzzle = item.points.find("muzzle");
    if (muzzle == item.points.end() &&
        !has_word(item.name, {"gun", "handgun", "shotgun", "pistol", "revolver", "rifle", "musket",
                              "crossbow", "blaster", "launcher", "smg"})) {
        return std::nullopt;
    }
    const Vec3 end = muzzle != item.points.end() ? muzzle->second : tip_of(item);
    const Vec3 size = glm::abs(end);
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    Vec3 direction(0);
    direction[axis] = end[axis] < 0 ? -1 : 1;
    return direction;
}

// A gun is aimed all through a clip that is named so, and elsewhere while it is held up, level and
// still.
void read_aim(AimedBarrel barrel, const Arm& arm, const SampledClip& clip, ClipIntent& intent) {
    const bool named = has_word(clip.name, {"aim", "shoot", "shot", "fire", "firing"});
    for (std::size_t at = 0; at < clip.times.size(); ++at) {
        const Pose& pose = clip.poses[at];
        const Vec3 direction = barrel.direction_at(pose);
        const double speed =
            glm::distance(barrel.direction_at(clip.poses[at > 0 ? at - 1 : clip.times.size() > 1]),
                          direction) /
            clip.step();
        const double drop = node_origin(pose, arm.shoulder).y - palm_at(arm, pose).y;
        if (named || (speed < radians(30) && std::abs(direction.y) < 0.5 && drop < arm.reach / 2)) {
            if (barrel.ranges.empty() || barrel.ranges.back().to != clip.times[at - 1]) {
                barrel.ranges.push_back({clip.times[at], 0});
            }
            barrel.ranges.back().to = clip.times[at];
        }
    }
    std::erase_if(barrel.ranges, [&](const TimeRange& range) {
        return range.to - range.from < std::min(0.2, clip.times.back() - clip.times[0]);
    });
    intent.barrels.push_back(std::move(barrel));
}

struct StrikePath {
    Landmark tip;
    Vec3 blade{0};  // A unit vector from the fist to the tip, in the node's space. Zero in a punch.
    int trunk = kNone;
    std::vector<Vec3> places;  // By sample.
    std::vector<double> speeds;
    double top_speed = 0;
};

// The blow lands at one sample, and must stay for `firm_seconds`. For as long as the tip then
// dwells there, it should stay.
void add_landing(Landmark tip, int landing, double firm_seconds, const StrikePath& path,
                 const SampledClip& clip, ClipIntent& intent) {
    for (int at = landing;
         at < std::ssize(clip.times) &&
         glm::distance(path.places[at], path.places[landing]) < kDwellDistance * clip.height;
         ++at) {
        tip.time = clip.times[at];
        if (tip.time > clip.times[landing] + firm_seconds) {
            tip.tolerance = kInfinity;
        }
        intent.landmarks.push_back(tip);
    }
}

// A thrust lands where the tip stops going along the blade, however fast the wind-up was.
void add_thrusts(const StrikePath& path, const SampledClip& clip, ClipIntent& intent) {
    double length = 0;
    double fastest = 0;
    for (int at = 0; at < std::ssize(clip.times); ++at) {
        const Vec3 move =
            path.places[std::min<std::size_t>(at + 1, clip.times.size() - 1)] - path.places[at];
        const double along = glm::dot(move, node_axes(clip.poses[at], path.tip.node) * path.blade);
        if (along > kThrustAlong * glm::length(move) && along > kImpactSpeed * fastest) {
            length += along;
            fastest = std::max(fastest, along);
            continue;
        }
        if (length > kThrustLength * clip.height && fastest / clip.step() > 0.4 * path.top_speed) {
            Landmark tip = path.tip;
            tip.line = path.blade;
            add_landing(tip, at, 0, path, clip, intent);
        }
        length = 0;
        fastest = 0;
    }
}

// A swing lands where the tip is fastest and where it is furthest out just after that, and a chop
// where it stops dead.
void add_strikes(const StrikePath& path, const SampledClip& clip, ClipIntent& intent) {
    const auto count = static_cast<int>(clip.times.size());
    const int near = static_cast<int>(0.25 / clip.step()) + 1;
    for (int at = 0; at < count; ++at) {
        const auto around = std::ranges::subrange(path.speeds.begin() + std::max(at - near, 0),
                                                  path.speeds.begin() + std::min(at + near, count));
        if (path.speeds[at] < 0.8 * path.top_speed ||
            std::ranges::max_element(around) != path.speeds.begin() + at) {
            continue;
        }
        const auto out_at = [&](int index) {
            const Vec3 out = path.places[index] - node_origin(clip.poses[index], path.trunk);
            return std::hypot(out.x, out.z);
        };
        int furthest = at;
        while (furthest + 1 < std::min(at + near, count) &&
               out_at(furthest + 1) > out_at(furthest)) {
            ++furthest;
        }
        int stop = at;
        while (stop + 1 < count && path.speeds[stop] > kImpactSpeed * path.speeds[at]) {
            ++stop;
        }
        const bool hits = clip.times[stop] - clip.times[at] < kImpactSeconds &&
                          out_at(stop) > kImpactReach * out_at(furthest);
        for (int index = std::max(at - near, 0); index < std::min(at + near, count); ++index) {
            if ((hits && index == stop) ||
                (index != furthest && path.speeds[index] < 0.92 * path.speeds[at])) {
                continue;
            }
            intent.landmarks.push_back(path.tip);
            intent.landmarks.back().time = clip.times[index];
        }
        if (hits) {
            add_landing(path.tip, stop, kImpactSeconds, path, clip, intent);
        }
    }
}

void read_strikes(std::vector<StrikePath> paths, const SampledClip& clip, ClipIntent& intent) {
    const bool named = has_word(clip.name, {"attack", "strike", "slash", "slice", "stab", "chop",
                                            "swing", "thrust", "punch", "bash", "smash"});
    if (!named &&
        (intent.cyclic ||
         has_word(clip.name, {"jump", "dodge", "roll",  "death",  "die",      "hit",  "fall",
                              "sit",  "lie",   "cheer", "reload", "pick",     "use",  "throw",
                              "cast", "spell", "aim",   "shoot",  "interact", "block"}))) {
        return;
    }
    double fastest = 0;
    for (StrikePath& path : paths) {
        for (const Pose& pose : clip.poses) {
            path.places.push_back(
                transform_point(pose.world_from_node[path.tip.node], path.tip.point));
        }
        for (std::size_t at = 0; at < clip.times.size(); ++at) {
            const std::size_t from = at > 0 ? at - 1 : 0;
            const std::size_t to = std::min(at + 1, clip.times.size() - 1);
            path.speeds.push_back(glm::distance(path.places[from], path.places[to]) /
                                  (2 * clip.step()));
        }
        path.top_speed = std::ranges::max(path.speeds);
        fastest = std::max(fastest, path.top_speed);
    }
    // A shield that is only carried along is much slower than the sword.
    for (const StrikePath& path : paths) {
        if (path.top_speed > std::max(0.6 * fastest, (named ? 0.3 : kStrikeSpeed) * clip.height)) {
            add_strikes(path, clip, intent);
            add_thrusts(path, clip, intent);
        }
    }
}

double palm_gap(const HandTie& tie, const Arm& arm, const Pose& pose) {
    const Mat4 placed = world_from_item(*tie.item, pose);
    const Vec3 palm = palm_at(arm, pose);
    const Vec3 nearest = nearest_in(tie.grip, transform_point(glm::inverse(placed), palm));
    const double gap = glm::distance(palm, transform_point(placed, nearest));
    return std::isfinite(gap) ? gap : kInfinity;
}

void read_ties(const Pairing& pairing, int source, const Attachment& item,
               std::span<const Arm> arms, std::span<const Finding> findings,
               const SampledClip& clip, ClipIntent& intent) {
    const Model& model = pairing.body->model;
    const auto has_finding = [&](const auto& matches) {
        return std::ranges::any_of(findings, [&](const Finding& finding) {
            return finding.socket == item.socket && matches(finding);
        });
    };
    const bool adrift =
        has_finding([](const Finding& finding) { return finding.anchor == Anchor::kSecondHand; });
    std::vector<bool> reaching(arms.size(), false);
    for (const SecondHand& second : item.second_hands) {
        const int arm = arm_of_node(model, arms, second.hole.hand);
        if (arm != kNone && source != kNone && second.clips[source]) {
            intent.reaches.push_back({&item, &second, adrift});
            reaching[arm] = adrift;
        }
    }
    for (int arm = 0; arm < std::ssize(arms); ++arm) {
        const auto is_on_arm = [&](int node) { return arm_of_node(model, arms, node) == arm; };
        if (reaching[arm] || std::ranges::any_of(pairing.attachments, [&](const Attachment& held) {
                return is_wielded(held, source) && is_on_arm(held.bone);
            })) {
            continue;
        }
        auto grip = std::ranges::find_if(item.grips, is_on_arm, &HeldGrip::hand);
        const bool meant = grip != item.grips.end();
        const Box box = bounds(item.item->mesh.positions);
        const HandTie tie{.item = &item,
                          .arm = arm,
                          .grip = item.grips.empty()
                                      ? Cylinder{{box.min.x, 0, 0}, {box.max.x + 1e-6, 0, 0}, 0}
                                      : (meant ? *grip : item.grips[0]).cylinder,
                          .firm = meant || !has_finding([&](const Finding& finding) {
                                      return is_on_arm(node_of_finding(model, finding));
                                  })};
        const auto on_item = std::ranges::count_if(clip.poses, [&](const Pose& pose) {
            return palm_gap(tie, arms[arm], pose) < kPalmOnItem * arms[arm].reach;
        });
        if (on_item == std::ssize(clip.poses) ||
            static_cast<double>(on_item) * clip.step() >= kLeastTiedSeconds) {
            intent.ties.push_back(tie);
        }
    }
}

void read_lying(const Model& model, std::span<const Arm> arms, const SampledClip& clip,
                ClipIntent& intent) {
    if (!is_down_in_any(model, {&clip.poses.back(), 1})) {
        return;
    }
    for (int arm = 0; arm < std::ssize(arms); ++arm) {
        const double lift = kLyingLift * arms[arm].reach;
        const Vec3 last = palm_at(arms[arm], clip.poses.back());
        std::size_t at = clip.poses.size() - 1;
        while (at > 0 && glm::distance(palm_at(arms[arm], clip.poses[at - 1]), last) < lift) {
            --at;
        }
        intent.lying.push_back({arm, clip.times[at], lift});
    }
}

// In its bone's space. Zero for a round item, which may roll as it likes.
Vec3 flat_of_blade(const Attachment& item) {
    const Vec3 size = bounds(item.item->mesh.positions).size();
    if (std::max(size.y, size.z) < kEdgedWidth * std::min(size.y, size.z)) {
        return Vec3(0);
    }
    return glm::normalize(Vec3(item.bone_from_item[size.y > size.z ? 2 : 1]));
}

}  // namespace

bool is_down_in_any(const Model& model, std::span<const Pose> poses) {
    const Pose rest = rest_pose(model);
    const auto height = [](const Pose& pose, int node) { return node_origin(pose, node).y; };
    int head = kNone;
    double floor = kInfinity;
    for (const Skin& skin : model.skins) {
        for (const int joint : skin.joints) {
            head = head == kNone || height(rest, joint) > height(rest, head) ? joint : head;
            floor = std::min(floor, height(rest, joint));
        }
    }
    return head != kNone && std::ranges::any_of(poses, [&](const Pose& pose) {
               return height(pose, head) - floor < kFallenFraction * (height(rest, head) - floor);
           });
}

bool AimedBarrel::is_aimed_at(double time) const {
    return std::ranges::any_of(
        ranges, [time](const TimeRange& range) { return range.from <= time && time <= range.to; });
}

Vec3 AimedBarrel::direction_at(const Pose& pose) const {
    const Vec3 world = Mat3(world_from_item(*item, pose)) * direction;
    return world / (glm::length(world) + 1e-30);
}

Vec3 tip_of(const BakedItem& item) {
    return std::ranges::max(item.mesh.positions, {},
                            [](const Vec3& point) { return glm::dot(point, point); });
}

int node_of_finding(const Model& model, const Finding& finding) {
    const auto found = std::ranges::find(model.nodes, finding.bone, &Node::name);
    return found == model.nodes.end() ? kNone : static_cast<int>(found - model.nodes.begin());
}

bool is_wielded(const Attachment& attachment, int clip) {
    return attachment.hand != kNone && !attachment.worn && attachment.shape.is_base() &&
           is_there_in(attachment, clip);
}

TiedPlace tied_place(const HandTie& tie, const Arm& arm, const Pose& before, const Pose& after) {
    const double beyond = palm_gap(tie, arm, before) - kPalmOnItem * arm.reach;
    if (!(beyond < 2 * kPalmOnItem * arm.reach)) {
        return {.place = palm_at(arm, after), .tolerance = kInfinity};
    }
    const Mat4 moved =
        world_from_item(*tie.item, after) * glm::inverse(world_from_item(*tie.item, before));
    return {.place = transform_point(moved, palm_at(arm, before)),
            .tolerance = tie.firm ? kTiedSlip * arm.reach + std::max(beyond, 0.0) : kInfinity,
            .closeness = smooth_step(kPalmOnItem * arm.reach, 0, beyond)};
}

ClipIntent read_intent(const Pairing& pairing, const Playback& played, std::span<const Arm> arms,
                       std::span<const Finding> findings, const MendLimits& limits) {
    const Model& model = pairing.body->model;
    const Box rest = body_bounds(model, rest_pose(model));
    SampledClip clip{.name = played.source == kNone ? "" : model.clips[played.source].name,
                     .height = rest.size().y};
    const int steps = static_cast<int>(std::ceil((played.to - played.from) * kIntentRate - 0.01));
    for (int step = 0; step <= steps; ++step) {
        clip.times.push_back(glm::mix(played.from, played.to, steps > 0 ? 1.0 * step / steps : 0));
        clip.poses.push_back(pose_at(model, *played.keys, clip.times.back()));
    }
    ClipIntent intent;
    read_loop(*played.keys, clip, intent);
    if (has_ground(model, *played.keys)) {
        intent.ground = rest.min.y;
    }
    const bool swims = intent.ground && has_word(clip.name, {"swim"});
    if (intent.ground && !swims) {
        read_lying(model, arms, clip, intent);
    }
    const bool bare_handed = has_word(clip.name, {"punch", "kick", "unarmed"});
    std::vector<StrikePath> paths;
    for (const Attachment& item : pairing.attachments) {
        const int arm = arm_of_node(model, arms, item.bone);
        if (arm == kNone || !is_wielded(item, played.source)) {
            continue;
        }
        // A swimmer has no floor to mind, and need only keep above the lowest that the item went.
        for (std::size_t at = 0;
             at < clip.poses.size() && swims && item.limits.ground_mm == kInfinity; ++at) {
            const Gap sunk = depth_under_ground(*intent.ground, item.item->mesh.positions,
                                                world_from_item(item, clip.poses[at]));
            *intent.ground -= std::max(sunk.distance, 0.0);
        }
        read_ties(pairing, played.source, item, arms, findings, clip, intent);
        if (const std::optional<Vec3> barrel = barrel_of(*item.item)) {
            read_aim({&item, *barrel}, arms[arm], clip, intent);
        }
        const Vec3 tip = bare_handed ? Vec3(0) : tip_of(*item.item);
        paths.push_back(
            {.tip = {.node = item.bone,
                     .point = transform_point(item.bone_from_item, tip),
                     .tolerance = limits.max_strike_shift * clip.height,
                     .flat = bare_handed ? Vec3(0) : flat_of_blade(item)},
             .blade = bare_handed ? Vec3(0) : glm::normalize(Mat3(item.bone_from_item) * tip),
             .trunk = model.nodes[arms[arm].shoulder].parent});
        for (const ClipSpan& stay : item.stays) {
            for (const double time : {stay.from, stay.to}) {
                if (stay.clip == played.source && played.from < time && time < played.to) {
                    intent.landmarks.push_back({time, item.bone, Vec3(item.bone_from_item[3]),
                                                kHandoverShift * arms[arm].reach});
                }
            }
        }
    }
    read_strikes(std::move(paths), clip, intent);
    return intent;
}

std::vector<LostHand> lost_hands(const Pairing& pairing, int clip, const Clip& mended) {
    const Model& model = pairing.body->model;
    const std::vector<Arm> arms = find_arms(pairing);
    const Playback played = whole_clip(model, clip);
    const ClipIntent intent = read_intent(pairing, played, arms, {}, {});
    std::vector<LostHand> lost;
    for (const HandTie& tie : intent.ties) {
        const Arm& arm = arms[tie.arm];
        if (std::ranges::any_of(tie.item->grips, [&](const HeldGrip& grip) {
                return arm_of_node(model, arms, grip.hand) == tie.arm;
            })) {
            continue;
        }
        double most = 0;
        for (int step = 0; step <= (played.to - played.from) * kIntentRate; ++step) {
            const double time = played.from + step / kIntentRate;
            const Pose before = pose_at(model, *played.keys, time);
            if (palm_gap(tie, arm, before) < kPalmOnItem * arm.reach) {
                const Pose after = pose_at(model, mended, time);
                most = std::max(most, glm::distance(tied_place(tie, arm, before, after).place,
                                                    palm_at(arm, after)));
            }
        }
        if (most > kLostSlip * arm.reach) {
            lost.push_back({tie.item, arm.fist, most});
        }
    }
    return lost;
}

}  // namespace haft::validate

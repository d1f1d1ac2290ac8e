#include "validate/rank/severity.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>

#include "asset/pairing/hold.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/posing.h"
#include "asset/pairing/shapes.h"
#include "core/hash.h"
#include "core/packing.h"
#include "geometry/animation/frame_rate.h"
#include "validate/rank/finding_items.h"

// A finding's prominence is the product of three fractions: its depth against the size of what it
// enters, how long it lasts, and from how many sides it can be seen.

namespace haft::validate {
namespace {

constexpr double kGlaringProminence = 0.25;
constexpr double kVisibleProminence = 0.06;

// As fractions of the body's height. Nobody sees a finger from close enough to judge a depth by it,
// and a blade need not be near the middle of a large head to look wrong.
constexpr double kLeastJudgedSize = 0.06;
constexpr double kMostJudgedSize = 0.15;

constexpr double kNoticedSeconds = 0.25;  // What lasts this long is seen in full.
constexpr std::size_t kSightLines = 32;
constexpr double kOpenSightLines = 0.4;  // Of them, about as many as leave a bare limb.

// The hand, what lies below it, and the bones above it up to where the arm meets the trunk.
bool is_on_arm(const Model& model, int hand, const std::string& bone) {
    int top = hand;
    // A trunk has limbs of its own. Twist bones and thumbs are too short to count as such.
    const auto has_other_limb = [&](int parent) {
        int others = 0;
        for (int node = parent + 1; node < std::ssize(model.nodes); ++node) {
            others += is_under(model, node, parent) && !is_under(model, node, top) ? 1 : 0;
        }
        int own = 0;
        for (int node = top; node < std::ssize(model.nodes); ++node) {
            own += is_under(model, node, top) ? 1 : 0;
        }
        return others >= own;
    };
    while (model.nodes[top].parent != kNone && !has_other_limb(model.nodes[top].parent)) {
        top = model.nodes[top].parent;
    }
    for (int node = top; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].name == bone && is_under(model, node, top)) {
            return true;
        }
    }
    return false;
}

// The least side of the box of the skin that follows a bone most, on that bone's axes.
double thickness_at(const Model& model, const Pose& rest, const std::string& bone) {
    const auto found = std::ranges::find(model.nodes, bone, &Node::name);
    if (found == model.nodes.end()) {
        return kInfinity;
    }
    const auto node = static_cast<int>(found - model.nodes.begin());
    Box box;
    for (const Primitive& primitive : model.primitives) {
        const std::size_t count = primitive.influences_per_vertex;
        for (std::size_t vertex = 0; vertex < primitive.mesh.positions.size(); ++vertex) {
            const Vec3& point = primitive.mesh.positions[vertex];
            if (primitive.skin == kNone && primitive.node == node) {
                box.add(point);
            }
            for (std::size_t at = vertex * count; at < (vertex + 1) * count; ++at) {
                const Skin& skin = model.skins[primitive.skin];
                const auto [joint, weight] = primitive.influences[at];
                if (weight >= 0.5F && skin.joints[joint] == node) {
                    box.add(transform_point(skin.joint_from_mesh[joint], point));
                }
            }
        }
    }
    const Vec3 size = box.size() * axis_scales(rest.world_from_node[node]);
    return box.empty() ? kInfinity : std::min({size.x, size.y, size.z});
}

/// Lines from a buried point, spread evenly over a sphere. A surface within `reach` is the one that
/// the item goes into, and any further off hides it.
class SightLines {
public:
    SightLines(const Vec3& point, double reach) : point_(point), reach_(reach) {}

    void block(std::vector<Vec3> positions, std::span<const Triangle> triangles) {
        static const std::array<Planes, 2> planes{planes_through_lines(true),
                                                  planes_through_lines(false)};
        std::vector<std::array<std::uint32_t, 2>> sides;
        sides.reserve(positions.size());
        for (Vec3& position : positions) {
            position -= point_;
            sides.push_back({planes[0].sides_of(position), planes[1].sides_of(position)});
        }
        for (const auto& [i, j, k] : triangles) {
            // A line can meet only a triangle that has corners at both sides of both its planes.
            std::uint32_t left = open_;
            for (std::size_t at = 0; at < planes.size(); ++at) {
                left &= (sides[i][at] ^ sides[j][at]) | (sides[i][at] ^ sides[k][at]);
            }
            for (; left != 0; left &= left - 1) {
                const int line = std::countr_zero(left);
                if (is_hidden_by(lines()[line], positions[i], positions[j], positions[k])) {
                    open_ &= ~(1U << line);
                }
            }
        }
    }

    [[nodiscard]] double open_fraction() const {
        return static_cast<double>(std::popcount(open_)) / kSightLines;
    }

private:
    // From the top down, at even steps in y.
    static const std::array<Vec3, kSightLines>& lines() {
        static const std::array<Vec3, kSightLines> all = [] {
            std::array<Vec3, kSightLines> made;
            for (std::size_t at = 0; at < kSightLines; ++at) {
                const double height = 1 - (2.0 * static_cast<double>(at) + 1) / kSightLines;
                const double angle = static_cast<double>(at) * kPi * (3 - std::sqrt(5.0));
                const double across = std::sqrt(1 - height * height);
                made[at] = {across * std::cos(angle), height, across * std::sin(angle)};
            }
            return made;
        }();
        return all;
    }

    /// One plane through each line, laid out for vector instructions.
    struct Planes {
        std::array<std::array<float, kSightLines>, 3> normals{};
        std::array<std::uint32_t, kSightLines> bits{};

        [[nodiscard]] std::uint32_t sides_of(const glm::vec3& point) const {
            std::uint32_t sides = 0;
            for (std::size_t at = 0; at < kSightLines; ++at) {
                const float height =
                    normals[0][at] * point.x + normals[1][at] * point.y + normals[2][at] * point.z;
                sides |= bits[at] & (height > 0 ? ~0U : 0U);
            }
            return sides;
        }
    };

    // The upright ones, or those at right angles to them.
    static Planes planes_through_lines(bool upright) {
        Planes planes;
        for (std::size_t at = 0; at < kSightLines; ++at) {
            const Vec3 level = glm::cross(lines()[at], Vec3(0, 1, 0));
            const glm::vec3 normal = upright ? level : glm::cross(lines()[at], level);
            for (int axis = 0; axis < 3; ++axis) {
                planes.normals[axis][at] = normal[axis];
            }
            planes.bits[at] = 1U << at;
        }
        return planes;
    }

    // A line passes through the triangle if it is a sum of the corners with no weight below 0. It
    // does so at the distance of one over the sum of those weights.
    [[nodiscard]] bool is_hidden_by(const Vec3& line, const Vec3& a, const Vec3& b,
                                    const Vec3& c) const {
        const Mat3 edges(glm::cross(b, c), glm::cross(c, a), glm::cross(a, b));
        const double volume = glm::dot(a, edges[0]);
        const Vec3 weights = line * edges * volume;
        return std::min({weights.x, weights.y, weights.z}) >= 0 &&
               volume * volume > reach_ * (weights.x + weights.y + weights.z);
    }

    Vec3 point_;
    double reach_;
    std::uint32_t open_ = ~0U;  // A bit for each line.
};

double exposure_of(const Pairing& pairing, const Finding& finding, double height) {
    const Model& model = pairing.body->model;
    const Pose pose = pose_at(model, *whole_clip(pairing, finding.subject.clip).keys, finding.time);
    SightLines lines(finding.point, 2 * finding.depth_mm * kMillimetre + 0.02 * height);
    for (const Primitive& primitive : model.primitives) {
        lines.block(posed_positions(model, primitive, pose), primitive.mesh.triangles);
    }
    for (const Attachment& other : pairing.attachments) {
        if (other.shape.is_base() && is_there_at(other, finding.subject.clip, finding.time) &&
            (other.socket != finding.socket || other.item->name != finding.item)) {
            lines.block(posed_positions(other, pose), other.item->mesh.triangles);
        }
    }
    return std::min(1.0, lines.open_fraction() / kOpenSightLines);
}

// `thickness` is the body's at the finding's bone.
Severity severity_of(const Pairing& pairing, const Finding& finding, const Pose& rest,
                     double height, double thickness, double shortest) {
    double size = finding.anchor == Anchor::kGround ? kInfinity : 0;
    const Attachment* hit = other_item_of(pairing, finding);
    // A garment is as thick as the limb in it.
    if (hit != nullptr && !hit->skinning) {
        const Vec3 sides =
            bounds(hit->item->mesh.positions).size() * axis_scales(world_from_item(*hit, rest));
        size = std::min({sides.x, sides.y, sides.z});
    } else if (!finding.anchor) {
        size = thickness;
    }
    size = std::clamp(size, kLeastJudgedSize * height, kMostJudgedSize * height);

    const Playback clip = whole_clip(pairing, finding.subject.clip);
    double seconds = 0;
    for (const TimeRange& range : finding.ranges) {
        seconds += range.to - range.from + shortest;
    }
    // A pose, or a clip of one frame, is held for as long as the game likes.
    const double lasting =
        seconds >= clip.to - clip.from ? 1 : std::sqrt(std::min(1.0, seconds / kNoticedSeconds));
    // Skin that shows was seen, and is noticed by its width, however shallow it is.
    if (finding.kind == ContactKind::kShows) {
        const double width =
            std::sqrt(finding.area_mm2) * kMillimetre / (kLeastJudgedSize * height);
        return std::min(1.0, width) * lasting >= kGlaringProminence ? Severity::kGlaring
                                                                    : Severity::kVisible;
    }
    // Gear is meant to sink in, so only what is over its limit shows.
    const double depth =
        (finding.depth_mm - (finding.subject.worn && !finding.anchor ? finding.limit_mm : 0)) *
        kMillimetre;
    double prominence = std::min(1.0, depth / size) * lasting;
    if (!finding.anchor && prominence >= kVisibleProminence) {
        prominence *= exposure_of(pairing, finding, height);
    }
    if (prominence >= kGlaringProminence) {
        return Severity::kGlaring;
    }
    return prominence >= kVisibleProminence ? Severity::kVisible : Severity::kHidden;
}

std::vector<std::string> names_of_findings(const Pairing& pairing,
                                           std::span<const Finding> findings) {
    std::map<int, std::string> hash_of_keys;
    std::vector<std::string> names;
    PlainSink sink;
    for (const Finding& finding : findings) {
        std::string& keys = hash_of_keys[finding.subject.clip];
        if (keys.empty()) {
            sink.bytes.clear();
            pack(sink, *whole_clip(pairing, finding.subject.clip).keys);
            keys = hash_bytes(sink.bytes);
        }
        sink.bytes = keys;
        pack(sink, finding);
        names.push_back(hash_bytes(sink.bytes));
    }
    return names;
}

}  // namespace

void rank_findings(const Pairing& pairing, std::optional<double> fps, PairingResult& result,
                   Severities* known) {
    const Model& model = pairing.body->model;
    result.rates.clear();
    for (const std::string& name : result.clips) {
        result.rates.push_back(frame_rate(*std::ranges::find(model.clips, name, &Clip::name)));
    }
    const Pose rest = rest_pose(model);
    const double height = body_bounds(model, rest).size().y;
    std::map<std::string, double> thickness;
    const auto measure = [&](const Finding& finding) {
        if (!thickness.contains(finding.bone)) {
            thickness[finding.bone] = thickness_at(model, rest, finding.bone);
        }
    };
    std::ranges::for_each(result.findings, measure);
    const auto rank = [&](Finding& finding, std::optional<Severity> severity) {
        if (finding.clip) {
            const auto at = std::ranges::find(result.clips, *finding.clip) - result.clips.begin();
            finding.frame = static_cast<int>(std::lround(finding.time * result.rates.at(at)));
        }
        const Attachment& held =
            pairing.attachments.at(index_of_item(pairing, finding.socket, finding.item));
        finding.subject.on_mount = held.hand == kNone && !held.worn;
        const Attachment* hit = other_item_of(pairing, finding);
        finding.subject.on_holding_arm = held.hand != kNone && (hit == nullptr || hit->skinning) &&
                                         is_on_arm(model, held.hand, finding.bone);
        finding.severity = severity ? *severity
                                    : severity_of(pairing, finding, rest, height,
                                                  thickness.at(finding.bone), fps ? 1 / *fps : 0);
    };
    std::vector<std::string> names(result.findings.size());
    if (known != nullptr) {
        names = names_of_findings(pairing, result.findings);
    }
    tbb::parallel_for(std::size_t{0}, result.findings.size(), [&](std::size_t at) {
        const bool is_known = known != nullptr && known->contains(names[at]);
        rank(result.findings[at], is_known ? std::optional(known->at(names[at])) : std::nullopt);
    });
    if (known != nullptr) {
        known->clear();
        for (std::size_t at = 0; at < names.size(); ++at) {
            known->emplace(names[at], result.findings[at].severity);
        }
    }
    if (result.deepest) {
        measure(*result.deepest);
        rank(*result.deepest, std::nullopt);
    }
    std::ranges::stable_sort(result.findings, std::greater(), &Finding::severity);
}

}  // namespace haft::validate

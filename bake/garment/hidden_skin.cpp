#include "bake/garment/hidden_skin.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <optional>

#include <tbb/parallel_for.h>

#include "asset/pairing/posing.h"
#include "bake/garment/distinct_poses.h"
#include "geometry/math/direction.h"
#include "geometry/query/point_tree.h"
#include "geometry/query/triangle_tree.h"

namespace haft::bake {
namespace {

// Lengths are fractions of the body's longest side, so the margin is 36 mm on a person.
constexpr double kHiddenMargin = 0.02;
constexpr double kSightSpacing = 0.015;  // A larger triangle than this gets more rays.
constexpr double kSightStart = 1e-6;
constexpr double kSightNear = 0.03;  // Most rays end by here, and a short one is cheap.
constexpr double kPoseReach = 0.1;
constexpr double kPoseStep = 0.15;  // 9 degrees.

constexpr double kMostSightCells = 144;
// Sight reaches under cloth from an opening, so most rays go to the skin beside what is seen. Those
// of a triangle are shared out among the poses, within these bounds.
constexpr int kRaysBesideSeen = 400;
constexpr int kMostRaysInPose = 48;
constexpr int kLeastRaysInPose = 6;

bool is_opaque(const std::vector<Material>& materials, int material) {
    return material == kNone || materials[material].alpha_mode == AlphaMode::kOpaque;
}

/// A body with what it wears, at rest until it is posed.
class SightScene {
public:
    SightScene(const Model& body, std::span<const Attachment> covering, double size)
        : body_(body), covering_(covering), size_(size) {
        const Pose rest = rest_pose(body);
        for (const Primitive& primitive : body.primitives) {
            add_surface(posed_mesh(body, primitive, rest),
                        [&](std::size_t) { return is_opaque(body.materials, primitive.material); });
        }
        for (const Attachment& piece : covering) {
            const KeptMaterials* kept = piece.item->kept.get();
            add_surface(posed_mesh(piece, piece.item->mesh, rest), [&](std::size_t at) {
                return kept == nullptr ||
                       is_opaque(kept->materials, static_cast<int>(kept->material_of_triangle[at]));
            });
        }
        if (!opaque_.empty()) {
            tree_.emplace(all_.positions, opaque_);
        }
    }

    void move_to(const Pose& pose) {
        auto next = all_.positions.begin();
        for (const Primitive& primitive : body_.primitives) {
            next = std::ranges::copy(posed_positions(body_, primitive, pose), next).out;
        }
        for (const Attachment& piece : covering_) {
            next = std::ranges::copy(posed_positions(piece, pose), next).out;
        }
        if (tree_) {
            tree_->move_to(all_.positions, opaque_);
        }
    }

    /// All the body's primitives in order, then the pieces.
    [[nodiscard]] const Mesh& mesh() const { return all_; }

    /// Whether any ray from a triangle gets away, of `rays` for a small one. Each `round` takes
    /// other points and rays. `side` is -1 for its back.
    [[nodiscard]] bool can_be_seen(std::size_t triangle, double side, int rays,
                                   std::size_t round) const {
        const Triangle& corners = all_.triangles[triangle];
        const Vec3 normal = side * unit_or_zero(area_normal(all_.positions, corners));
        if (normal == Vec3(0)) {
            return false;
        }
        const Vec3& origin = all_.positions[corners[0]];
        const Vec3 first = all_.positions[corners[1]] - origin;
        const Vec3 second = all_.positions[corners[2]] - origin;
        const Vec3 across = glm::normalize(first);
        const Vec3 along = glm::cross(normal, across);
        const double spacing = kSightSpacing * size_;
        const double cells = glm::length(glm::cross(first, second)) / 2 / (spacing * spacing);
        const auto count = static_cast<int>(rays * std::clamp(cells, 1.0, kMostSightCells));
        // Roberts's sequence of low discrepancy, in four dimensions.
        const Vec4 stride(0.8566748839, 0.7338918566, 0.6287067210, 0.5385972572);
        const double start = static_cast<double>(round * count + triangle);
        for (int ray = 0; ray < count; ++ray) {
            const Vec4 draw = glm::fract(stride * (start + ray));
            const Vec2 point = draw.x + draw.y > 1 ? 1.0 - Vec2(draw) : Vec2(draw);
            // Low rays are favoured, since they are the ones that get out at a cuff.
            const double rise = draw.z * draw.z;
            const double turn = 2 * std::numbers::pi * draw.w;
            const Vec3 direction =
                normal * rise +
                (across * std::cos(turn) + along * std::sin(turn)) * std::sqrt(1 - rise * rise);
            const Vec3 from =
                origin + first * point.x + second * point.y + normal * (kSightStart * size_);
            if (!is_blocked(from, direction, 0, kSightNear * size_) &&
                !is_blocked(from, direction, kSightNear * size_, 2 * size_)) {
                return true;
            }
        }
        return false;
    }

private:
    template <typename IsOpaque>
    void add_surface(Mesh mesh, const IsOpaque& blocks) {
        const std::size_t first = all_.triangles.size();
        append(all_, {std::move(mesh.positions), std::move(mesh.triangles)});
        for (std::size_t at = first; at < all_.triangles.size(); ++at) {
            if (blocks(at - first)) {
                opaque_.push_back(all_.triangles[at]);
            }
        }
    }

    // An engine may cull a face that looks away from the eye, so only the others count.
    [[nodiscard]] bool is_blocked(const Vec3& from, const Vec3& direction, double least,
                                  double most) const {
        const auto faces_eye = [&](std::uint32_t triangle) {
            return glm::dot(area_normal(all_.positions, opaque_[triangle]), direction) > 0;
        };
        const std::optional<std::uint32_t> any =
            tree_ ? tree_->any_hit(from, direction, least, most) : std::nullopt;
        return tree_ && any &&
               (faces_eye(tree_->given_number(*any)) ||
                std::ranges::any_of(
                    tree_->line_hits(from, direction, least, most),
                    [&](const LineHit& hit) { return faces_eye(hit.point.triangle); }));
    }

    const Model& body_;
    std::span<const Attachment> covering_;
    double size_;
    Mesh all_;
    std::vector<Triangle> opaque_;
    std::optional<TriangleTree> tree_;
};

enum class Sight : std::uint8_t {
    kInside,  ///< Not seen even on the bare body, as in a mouth.
    kHidden,
    kBesideSeen,
    kSeen
};

/// How many rays a small triangle gets in one pose.
struct RayBudget {
    int beside_seen = 0;
    int elsewhere = 0;
};

/// What is known so far of each triangle of a body.
class SkinSurvey {
public:
    SkinSurvey(const Model& body, double size)
        : bare_(body, {}, size),
          points_(bare_.mesh().positions),
          margin_(kHiddenMargin * size),
          sights_(bare_.mesh().triangles.size(), Sight::kInside),
          shows_back_(sights_.size()),
          triangles_at_(bare_.mesh().positions.size()),
          has_margin_(bare_.mesh().positions.size()) {
        std::vector<bool> two_sided;
        for (const Primitive& primitive : body.primitives) {
            two_sided.insert(
                two_sided.end(), primitive.mesh.triangles.size(),
                primitive.material != kNone && body.materials[primitive.material].double_sided);
        }
        for (std::uint32_t triangle = 0; triangle < sights_.size(); ++triangle) {
            for (const std::uint32_t vertex : bare_.mesh().triangles[triangle]) {
                triangles_at_[vertex].push_back(triangle);
            }
        }
        tbb::parallel_for(std::size_t{0}, sights_.size(), [&](std::size_t triangle) {
            const bool back =
                two_sided[triangle] && bare_.can_be_seen(triangle, -1, kLeastRaysInPose, 0);
            shows_back_[triangle] = static_cast<std::uint8_t>(back);
            if (back || bare_.can_be_seen(triangle, 1, kMostRaysInPose, 0)) {
                sights_[triangle] = Sight::kHidden;
            }
        });
    }

    [[nodiscard]] const std::vector<Sight>& sights() const { return sights_; }

    /// Marks what can be seen in one more pose, following it in from each opening.
    void look_at(const SightScene& scene, std::size_t round, const RayBudget& budget) {
        std::vector<std::uint32_t> waiting;
        for (std::uint32_t triangle = 0; triangle < sights_.size(); ++triangle) {
            if (sights_[triangle] == Sight::kHidden || sights_[triangle] == Sight::kBesideSeen) {
                waiting.push_back(triangle);
            }
        }
        while (!waiting.empty()) {
            const std::vector<std::uint32_t> seen = seen_among(waiting, scene, round, budget);
            waiting.clear();
            for (const std::uint32_t triangle : seen) {
                sights_[triangle] = Sight::kSeen;
            }
            for (const std::uint32_t triangle : seen) {
                add_margin(triangle, waiting);
            }
        }
    }

private:
    [[nodiscard]] std::vector<std::uint32_t> seen_among(const std::vector<std::uint32_t>& triangles,
                                                        const SightScene& scene, std::size_t round,
                                                        const RayBudget& budget) const {
        std::vector<std::uint8_t> is_seen(triangles.size());
        tbb::parallel_for(std::size_t{0}, triangles.size(), [&](std::size_t at) {
            const std::uint32_t triangle = triangles[at];
            const int rays =
                sights_[triangle] == Sight::kBesideSeen ? budget.beside_seen : budget.elsewhere;
            is_seen[at] = static_cast<std::uint8_t>(
                scene.can_be_seen(triangle, 1, rays, round) ||
                (shows_back_[triangle] != 0 && scene.can_be_seen(triangle, -1, rays, round)));
        });
        std::vector<std::uint32_t> seen;
        for (std::size_t at = 0; at < triangles.size(); ++at) {
            if (is_seen[at] != 0) {
                seen.push_back(triangles[at]);
            }
        }
        return seen;
    }

    void add_margin(std::uint32_t seen, std::vector<std::uint32_t>& added) {
        std::vector<std::uint32_t> near;
        for (const std::uint32_t corner : bare_.mesh().triangles[seen]) {
            if (has_margin_[corner]) {
                continue;
            }
            has_margin_[corner] = true;
            const Vec3& position = bare_.mesh().positions[corner];
            points_.find_near(position, position, margin_, near);
            for (const std::uint32_t vertex : near) {
                for (const std::uint32_t triangle : triangles_at_[vertex]) {
                    if (sights_[triangle] == Sight::kHidden) {
                        sights_[triangle] = Sight::kBesideSeen;
                        added.push_back(triangle);
                    }
                }
            }
        }
    }

    SightScene bare_;
    PointTree points_;
    double margin_;
    std::vector<Sight> sights_;
    std::vector<std::uint8_t> shows_back_;                  ///< As a cape does, on the bare body.
    std::vector<std::vector<std::uint32_t>> triangles_at_;  ///< By vertex.
    std::vector<bool> has_margin_;                          ///< By vertex.
};

// The nodes that move a piece, or skin that it may hide.
std::vector<bool> nodes_near_cover(const Model& body, std::span<const Attachment> covering,
                                   const std::vector<Sight>& sights) {
    std::vector<bool> matters(body.nodes.size());
    const auto mark = [&](const Skin& skin, std::span<const Influence> influences) {
        for (const Influence& influence : influences) {
            if (influence.weight > 0) {
                matters[skin.joints[influence.joint]] = true;
            }
        }
    };
    for (const Attachment& piece : covering) {
        if (piece.skinning) {
            mark(piece.skinning->skin, piece.skinning->influences);
        } else {
            matters[piece.bone] = true;
        }
    }
    auto sight = sights.begin();
    for (const Primitive& primitive : body.primitives) {
        const std::size_t each = primitive.influences_per_vertex;
        for (const Triangle& triangle : primitive.mesh.triangles) {
            if (const Sight own = *sight++; own == Sight::kSeen || own == Sight::kInside) {
                continue;
            }
            if (primitive.skin == kNone) {
                matters[primitive.node] = true;
                continue;
            }
            for (const std::uint32_t vertex : triangle) {
                mark(body.skins[primitive.skin],
                     std::span(primitive.influences).subspan(vertex * each, each));
            }
        }
    }
    return matters;
}

std::vector<HiddenSkin> hidden_runs(const Model& body, const std::vector<Sight>& sights) {
    std::vector<HiddenSkin> hidden;
    std::map<int, int> primitives_of_node;
    auto sight = sights.begin();
    for (const Primitive& primitive : body.primitives) {
        HiddenSkin own{primitive.node, primitives_of_node[primitive.node]++};
        for (std::uint32_t at = 0; at < primitive.mesh.triangles.size(); ++at) {
            if (*sight++ != Sight::kHidden) {
                continue;
            }
            if (own.runs.empty() || own.runs.back()[0] + own.runs.back()[1] != at) {
                own.runs.push_back({at, 0});
            }
            ++own.runs.back()[1];
        }
        if (!own.runs.empty()) {
            hidden.push_back(std::move(own));
        }
    }
    return hidden;
}

}  // namespace

std::vector<HiddenSkin> find_hidden_skin(const Model& body, std::span<const Attachment> covering,
                                         std::span<const Playback> played) {
    const Pose rest = rest_pose(body);
    std::vector<Vec3> points;
    for (const Primitive& primitive : body.primitives) {
        std::ranges::copy(posed_positions(body, primitive, rest), std::back_inserter(points));
    }
    const double size = bounds(points).longest_side();
    SkinSurvey survey(body, size);
    SightScene scene(body, covering, size);
    survey.look_at(scene, 0, {kMostRaysInPose, kLeastRaysInPose});
    const std::vector<Pose> poses =
        distinct_poses(body, nodes_near_cover(body, covering, survey.sights()), played,
                       kPoseReach * size, kPoseStep);
    const int rays = std::clamp(kRaysBesideSeen / static_cast<int>(poses.size()), kLeastRaysInPose,
                                kMostRaysInPose);
    for (std::size_t at = 1;
         at < poses.size() && std::ranges::count(survey.sights(), Sight::kHidden) > 0; ++at) {
        scene.move_to(poses[at]);
        survey.look_at(scene, at, {rays, rays / kLeastRaysInPose});
    }
    return hidden_runs(body, survey.sights());
}

}  // namespace haft::bake

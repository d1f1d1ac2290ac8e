#include "bake/seat/wearer.h"

#include <algorithm>
#include <cmath>

#include "bake/guess/hand_frame.h"
#include "bake/guess/lying_mesh.h"
#include "bake/guess/words.h"
#include "bake/seat/directions.h"
#include "geometry/mesh/components.h"

namespace haft::bake {
namespace {

constexpr int kHeadSamples = 6000;
constexpr int kShoulderSamples = 3000;

// How far a helmet goes round what sticks out of the skull, in the skull's half sizes. That takes
// in a person's ears and nose.
constexpr Vec3 kHeldWithinMin{-1.25, -kInfinity, -1.25};
constexpr Vec3 kHeldWithinMax{1.25, 1.15, 1.45};
constexpr double kRootDegrees = 20;  // What lies this near to a long ear is its root.

// Of the height from chin to crown, as on a person.
constexpr double kUsualEyeLevel = 0.52;
constexpr double kBrowOverEyes = 0.09;

/// The triangles that `wanted` accepts, without any other vertex.
template <typename Wanted>
Mesh triangles_where(const Mesh& mesh, const Wanted& wanted) {
    Mesh kept;
    for (const Triangle& triangle : mesh.triangles) {
        if (wanted(triangle) && glm::length(area_normal(mesh.positions, triangle)) > 0) {
            const auto first = static_cast<std::uint32_t>(kept.positions.size());
            kept.triangles.push_back({first, first + 1, first + 2});
            for (const std::uint32_t corner : triangle) {
                kept.positions.push_back(mesh.positions[corner]);
            }
        }
    }
    return kept;
}

/// The bone's own axes in the order of the figure's, for a head that is cocked at rest.
Mat3 axes_of_bone_like(const Flesh& flesh, int bone, const Mat3& figure) {
    const Mat3 own(world_from_unscaled_bone(flesh.rest, bone));
    const auto nearest = [&](const Vec3& wanted) {
        const Vec3 axis = std::ranges::max({own[0], own[1], own[2]}, {}, [&](const Vec3& one) {
            return std::abs(glm::dot(one, wanted));
        });
        return glm::dot(axis, wanted) < 0 ? -axis : axis;
    };
    const Vec3 left = nearest(figure[0]);
    const Vec3 up = nearest(figure[1]);
    const bool cocked = glm::dot(left, figure[0]) < std::cos(radians(5));
    return cocked && std::abs(glm::dot(left, up)) < 0.5 ? Mat3(outer_from_frame({left, up}))
                                                        : figure;
}

/// Sets the head's mesh, in the world, and its hats: meshes named so, or rigid and with a brim.
void gather_head(Head& head, const Model& body, const Flesh& flesh) {
    const Vec3 own = flesh.own[head.bone].size();
    Mesh hats;
    for (const Primitive& primitive : body.primitives) {
        const std::vector<double> weights = weight_under(body, primitive, head.bone);
        const auto on_head = [&](const Triangle& corners) {
            return weights[corners[0]] + weights[corners[1]] + weights[corners[2]] > 1.2;
        };
        if (std::ranges::none_of(primitive.mesh.triangles, on_head)) {
            continue;
        }
        const Mesh part = triangles_where(
            {posed_positions(body, primitive, flesh.rest), primitive.mesh.triangles}, on_head);
        const std::string& name = body.nodes[primitive.node].name;
        const Vec3 size = bounds(part.positions).size();
        const bool is_hat =
            has_word(name, {"hat", "helm", "helmet", "hood", "cap", "crown", "headgear"}) ||
            (primitive.skin == kNone && size.x > 1.4 * own.x && size.z > 1.4 * own.z);
        append(is_hat ? hats : head.mesh, part);
        if (is_hat && std::ranges::count(head.hats, name) == 0) {
            head.hats.push_back(name);
        }
    }
    if (head.mesh.triangles.empty() ||
        bounds(head.mesh.positions).size().y < 0.4 * bounds(hats.positions).size().y) {
        append(head.mesh, hats);  // There is no head under it.
        head.hats.clear();
    }
}

/// How far most of the surface reaches along an axis, within 25 degrees of it.
double usual_reach(const TriangleTree& tree, const Vec3& from, const Vec3& axis, double limit) {
    static const std::vector<Vec3> rays = spread_directions(600);
    std::vector<double> reaches;
    for (const Vec3& ray : rays) {
        if (const double along = glm::dot(ray, axis); along > std::cos(radians(25))) {
            if (const auto hits = tree.line_hits(from, ray, 0, limit); !hits.empty()) {
                reaches.push_back(std::ranges::max(hits, {}, &LineHit::along).along * along);
            }
        }
    }
    return quantile(std::move(reaches), 0.5);
}

Box skull_box(const Mesh& head, std::span<const Vec3> samples) {
    const TriangleTree tree(head.positions, head.triangles);
    const Box whole = bounds(head.positions);
    Vec3 middle(0);
    for (const Vec3& sample : samples) {
        middle += sample / static_cast<double>(samples.size());
    }
    Box skull;
    for (int round = 0; round < 3; ++round) {
        for (int axis = 0; axis < 3; ++axis) {
            const double limit = 2 * whole.longest_side();
            skull.max[axis] = middle[axis] + usual_reach(tree, middle, Mat3(1)[axis], limit);
            skull.min[axis] = middle[axis] - usual_reach(tree, middle, -Mat3(1)[axis], limit);
        }
        // The neck is under the middle, so the chin is looked for in front of it.
        for (const Vec3& sample : samples) {
            const Vec3 place = (sample - skull.centre()) / skull.size();
            if (std::abs(place.x) < 0.2 && place.z > 0.15) {
                skull.min.y = std::min(skull.min.y, sample.y);
            }
        }
        middle = skull.centre();
    }
    return skull;
}

std::vector<Vec3> points_to_hold(std::span<const Vec3> surface, const Box& skull) {
    std::vector<Vec3> outermost(direction_cells().size(), Vec3(0));
    for (const Vec3& point : surface) {
        Vec3& known = outermost[cell_toward(point)];
        known = glm::length(point) > glm::length(known) ? point : known;
    }
    std::erase(outermost, Vec3(0));
    const auto relative = [&](const Vec3& point) {
        return 2.0 * (point - skull.centre()) / skull.size();
    };
    const auto sticks_out = [&](const Vec3& point) {
        return glm::clamp(relative(point), kHeldWithinMin, kHeldWithinMax) != relative(point);
    };
    std::vector<Vec3> ears;
    for (const Vec3& point : outermost) {
        if (sticks_out(point)) {
            ears.push_back(glm::normalize(point));
        }
    }
    for (Vec3& point : outermost) {
        const double near = std::cos(radians(kRootDegrees)) * glm::length(point);
        if (std::ranges::any_of(ears,
                                [&](const Vec3& ear) { return glm::dot(ear, point) > near; })) {
            point /= std::max(glm::length(relative(point)), 1.0);  // Down to a round skull.
        }
    }
    return outermost;
}

/// The roundest of the small shells in the face that have a twin on its other side.
std::optional<Box> modelled_eye(const Head& head) {
    const std::vector<Component> shells =
        find_components(head.mesh.positions, head.mesh.triangles).components;
    const Vec3 size = head.skull.size();
    const auto oddness = [](const Box& box) {
        return std::abs(std::log(box.size().y / box.size().x));
    };
    std::optional<Box> eye;
    for (const Component& shell : shells) {
        const Box& box = shell.box;
        const Vec3 place = (box.centre() - head.skull.centre()) / size;
        const bool could_be = place.x > 0.07 && place.x < 0.4 && std::abs(place.y) < 0.25 &&
                              place.z > 0.15 && box.size().x > 0.05 * size.x &&
                              box.size().x < 0.4 * size.x && box.size().y < 0.4 * size.y &&
                              box.size().y > 0.55 * box.size().x;
        if (could_be && (!eye || oddness(box) < oddness(*eye)) &&
            std::ranges::any_of(shells, [&](const Component& twin) {
                return glm::distance(twin.box.centre() * Vec3(-1, 1, 1), box.centre()) +
                           glm::distance(twin.box.size(), box.size()) <
                       0.08 * size.x;
            })) {
            eye = box;
        }
    }
    return eye;
}

std::optional<Shoulder> measure_shoulder(const Model& body, const Flesh& flesh,
                                         const Anatomy& anatomy, const HandBones& hand) {
    Shoulder shoulder{hand.arm, hand.shoulder, flesh.onward[hand.shoulder]};
    const auto follows = [&](const Triangle& corners, int bone) {
        return std::ranges::any_of(corners, [&](std::uint32_t corner) {
            return is_under(body, flesh.bone_of_vertex[corner], bone);
        });
    };
    const Vec3 joint = flesh.joint(shoulder.arm);
    const Mesh arm = triangles_where(
        flesh.mesh, [&](const Triangle& corners) { return follows(corners, shoulder.arm); });
    const Vec3 along = (shoulder.forearm != kNone ? flesh.joint(shoulder.forearm)
                                                  : flesh.own[shoulder.arm].centre()) -
                       joint;
    if (arm.triangles.empty() || !(glm::length(along) > 0)) {
        return std::nullopt;
    }
    const Vec3 outward = anatomy.axes[0] * (hand.left ? 1.0 : -1.0);
    const Vec3 across = glm::cross(outward, anatomy.axes[1]);
    std::vector<double> depths;
    for (const Vec3& sample : even_samples(arm, kShoulderSamples)) {
        if (glm::dot(sample - joint, glm::normalize(along)) < 0.22 * flesh.reach[shoulder.arm]) {
            depths.push_back(glm::dot(sample - joint, across));
        }
    }
    const double back = quantile(depths, 0.03);
    const double front = quantile(depths, 0.97);
    shoulder.radius = (front - back) / 2;
    shoulder.droop_degrees = degrees_between(along, anatomy.axes[1]) - 90;
    // A stout figure's joint is deep in its trunk, and its shoulder is where the arm comes out.
    const Mesh trunk = triangles_where(
        flesh.mesh, [&](const Triangle& corners) { return !follows(corners, shoulder.arm); });
    Vec3 origin = joint + across * (front + back) / 2.0;
    double buried = 0;
    if (!trunk.triangles.empty()) {
        for (const LineHit& hit : TriangleTree(trunk.positions, trunk.triangles)
                                      .line_hits(origin - anatomy.axes[1] * (1.5 * shoulder.radius),
                                                 outward, 0, 2 * shoulder.radius)) {
            buried = std::max(buried, hit.along);
        }
    }
    origin += outward * buried;
    shoulder.world_from_own = outer_from_frame({outward, anatomy.axes[1], origin});
    const Mesh own = transformed(flesh.mesh, glm::inverse(shoulder.world_from_own));
    shoulder.skin = triangles_where(own, [&](const Triangle& corners) {
        const TreeTriangle triangle{own.positions[corners[0]], own.positions[corners[1]],
                                    own.positions[corners[2]]};
        return !follows(corners, anatomy.head) &&
               std::sqrt(squared_distance_to(triangle, Vec3(0))) < 3.5 * shoulder.radius;
    });
    if (shoulder.skin.triangles.empty()) {
        return std::nullopt;
    }
    shoulder.points = even_samples(shoulder.skin, kShoulderSamples);
    std::ranges::copy(shoulder.skin.positions, std::back_inserter(shoulder.points));
    const auto order = [](const Vec3& point) { return std::tuple(point.x, point.y, point.z); };
    std::ranges::sort(shoulder.points, {}, order);
    shoulder.points.erase(std::ranges::unique(shoulder.points).begin(), shoulder.points.end());
    return shoulder;
}

}  // namespace

std::optional<Head> measure_head(const Model& body, const Flesh& flesh, const Anatomy& anatomy) {
    if (anatomy.head == kNone) {
        return std::nullopt;
    }
    Head head{anatomy.head};
    gather_head(head, body, flesh);
    if (head.mesh.triangles.empty()) {
        return std::nullopt;
    }
    const Mat3 axes = axes_of_bone_like(flesh, head.bone, anatomy.axes);
    head.mesh = transformed(std::move(head.mesh), Mat4(glm::transpose(axes)));
    std::vector<Vec3> surface = even_samples(head.mesh, kHeadSamples);
    const Box skull = skull_box(head.mesh, surface);
    if (!(std::ranges::min({skull.size().x, skull.size().y, skull.size().z}) > 0)) {
        return std::nullopt;
    }
    // A parting in the hair must not put a helmet off the middle of the face.
    Vec3 middle = skull.centre();
    const double joint = glm::dot(flesh.joint(head.bone), axes[0]);
    middle.x = std::abs(joint - middle.x) < 0.05 * skull.size().x ? joint : middle.x;
    head.world_from_own = Mat4(axes) * translation_matrix(middle);
    head.skull = {skull.min - middle, skull.max - middle};
    std::ranges::copy(head.mesh.positions, std::back_inserter(surface));
    std::ranges::for_each(surface, [&](Vec3& point) { point -= middle; });
    head.mesh = transformed(std::move(head.mesh), translation_matrix(-middle));
    head.points = points_to_hold(surface, head.skull);

    const double height = skull.size().y;
    const std::optional<Box> eye = modelled_eye(head);
    head.eye_level = eye ? eye->centre().y : head.skull.min.y + kUsualEyeLevel * height;
    head.brow_level =
        std::max(head.eye_level + kBrowOverEyes * height, eye ? eye->max.y : -kInfinity);
    return head;
}

Wearer measure_wearer(const Model& body, const Flesh& flesh, const Anatomy& anatomy) {
    Wearer wearer{.head = measure_head(body, flesh, anatomy), .chest = anatomy.chest};
    if (anatomy.chest != kNone) {
        std::optional<Shoulder> right = measure_shoulder(body, flesh, anatomy, anatomy.hands[0]);
        std::optional<Shoulder> left = measure_shoulder(body, flesh, anatomy, anatomy.hands[1]);
        if (right && left) {
            wearer.shoulders = {std::move(*right), std::move(*left)};
        }
    }
    return wearer;
}

}  // namespace haft::bake

#include "validate/contacts/contacts.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/math/disjoint_sets.h"

namespace haft::validate {
namespace {

// Under this scale a rig has hidden the item.
constexpr double kHiddenItemScale = 0.002;
// Contact this near a grip counts as at most this deep, which is within any usual limit.
constexpr double kGripMargin = 3 * kMillimetre;
// The perimeter of a face, against the radius of a region.
constexpr double kDetailedFace = 1.5;
constexpr double kLeastSkinDepth = 0.01 * kMillimetre;
// Skin is looked for this many probes' spacings around a watched point.
constexpr double kWatchedSpacings = 4;
constexpr int kSidewaysTries = 8;

ItemProbes probes_of_pair(const CollisionPair& pair) {
    const PairSide& item = pair.sides[kItemSide];
    std::vector<Cylinder> grips;
    grips.reserve(pair.grips.size());
    for (const PairGrip& grip : pair.grips) {
        grips.push_back(grip.cylinder);
    }
    return probe_item(item, grips, kGripMargin);
}

template <typename Cost>
Vec3 cheapest_probe(const ItemProbes& probes, const ProbeCluster& region, const Cost& cost) {
    Vec3 best = region.centre;
    double least = kInfinity;
    for (const Vec3& point : std::span(probes.points).subspan(region.first, region.count)) {
        if (const double next = cost(point); next < least) {
            least = next;
            best = point;
        }
    }
    return best;
}

Vec3 outward_at(const Vec3& point, const ShellPoint& nearest, bool inside) {
    return (point - nearest.point) / (inside ? -nearest.distance : nearest.distance);
}

}  // namespace

ContactQuery::ContactQuery(CollisionPair pair, const std::vector<bool>& carried)
    : pair_(std::move(pair)),
      probes_(probes_of_pair(pair_)),
      item_(*pair_.sides[kItemSide].tree,
            std::vector<Deformer>(pair_.sides[kItemSide].deformers.size(), {.node = 0})),
      other_(*pair_.sides[kOtherSide].tree, pair_.sides[kOtherSide].deformers) {
    const DrawPath* draw = pair_.sides[kItemSide].draw;
    item_.set_pose({{Mat4(1)}}, draw != nullptr ? draw->pose(1) : std::vector<Mat4>());
    const PairSide& side = pair_.sides[kOtherSide];
    if (side.draw != nullptr) {
        other_joints_ = side.draw->pose(1);
    }
    for (int shell = 0; shell < std::ssize(side.tree->shells); ++shell) {
        const TreeNode& root = side.tree->nodes[side.tree->shells[shell].root];
        const auto terms =
            std::span(side.tree->branch_terms).subspan(root.first_term, root.term_count);
        const bool fixed =
            !carried.empty() && std::ranges::all_of(terms, [&](const BranchTerm& term) {
                return carried[side.deformers[term.deformer].node];
            });
        if (!fixed && (is_wall(shell) || is_solid(side.tree->shells[shell].solidity))) {
            shells_.push_back(shell);
        }
    }
}

bool ContactQuery::is_wall(int shell) const {
    const TreeShell& shape = other_.tree().shells[shell];
    return shape.is_wall && !shape.is_cloth && !pair_.through_rules.empty();
}

std::vector<Contact> ContactQuery::contacts(const Pose& pose, double margin) {
    world_from_item_ = world_from_deformer(pair_.sides[kItemSide].deformers[0], pose);
    const Vec3 scales = axis_scales(world_from_item_);
    if (probes_.clusters.empty() ||
        !(std::min({scales.x, scales.y, scales.z}) > kHiddenItemScale)) {
        return {};
    }
    item_from_world_ = glm::inverse(world_from_item_);
    scale_ = std::max({scales.x, scales.y, scales.z});
    margin_ = margin;
    found_.clear();
    crossings_.clear();
    other_.set_pose(pose, other_joints_);
    for (const int shell : shells_) {
        visit(probes_.clusters[0], shell, 0);
        for (const ProbeCluster& spot : watched_) {
            probe_watched(spot, shell);
        }
    }
    add_patches();
    return found_;
}

void ContactQuery::watch(const Vec3& point) {
    ShellPoint surface;
    for (int shell = 0; shell < std::ssize(item_.tree().shells); ++shell) {
        surface = std::ranges::min(surface, item_.nearest(shell, point), {}, &ShellPoint::distance);
    }
    if (!surface.face.exists()) {
        return;
    }
    ProbeCluster spot{.centre = surface.point,
                      .radius = surface.distance + kWatchedSpacings * probes_.spacing,
                      .label = surface.label};
    for (std::size_t grip = 0; grip < std::min<std::size_t>(pair_.grips.size(), 32); ++grip) {
        const Vec3 held = nearest_in(pair_.grips[grip].cylinder, spot.centre);
        spot.grips |= glm::distance(held, spot.centre) < kGripMargin ? 1U << grip : 0;
    }
    watched_.push_back(std::move(spot));
}

void ContactQuery::probe_watched(const ProbeCluster& spot, int shell) {
    const Vec3 point = transform_point(world_from_item_, spot.centre);
    if (is_wall(shell) || !other_.is_near(shell, point, margin_)) {
        return;
    }
    const ShellPoint nearest = other_.nearest(shell, point);
    for (const std::optional<Contact>& contact :
         {contact_with(spot, shell, point, nearest, other_.contains(shell, point)),
          skin_in_item(nearest, point, spot.radius * scale_)}) {
        if (contact && contact->depth >= -margin_) {
            found_.push_back(*contact);
        }
    }
}

void ContactQuery::visit(const ProbeCluster& cluster, int shell, int level) {
    const Vec3 centre = transform_point(world_from_item_, cluster.centre);
    const double reach = (cluster.radius + probes_.spacing) * scale_ + margin_;
    if (!other_.is_near(shell, centre, reach)) {
        return;
    }
    // A cluster is little smaller than its parent, so only every other level is worth a query.
    if (cluster.is_region || (level >= 2 && level % 2 == 0)) {
        const ShellPoint nearest = other_.nearest(shell, centre);
        const bool apart = nearest.distance > reach;
        if (apart && (is_wall(shell) || !other_.contains(shell, centre))) {
            return;
        }
        // Small faces are a sign of detail, such as fingers, of which one region may meet several.
        const Mat3& face = nearest.corners;
        const bool detailed = !cluster.children.empty() &&
                              nearest.distance < cluster.radius * scale_ &&
                              glm::distance(face[0], face[1]) + glm::distance(face[1], face[2]) +
                                      glm::distance(face[2], face[0]) <
                                  kDetailedFace * cluster.radius * scale_;
        if (cluster.is_region && !detailed) {
            if (is_wall(shell)) {
                probe_wall(cluster, shell, nearest);
            } else {
                probe_solid(cluster, shell, nearest);
                probe_beside_hand(cluster, shell);
            }
            return;
        }
    }
    for (const int child : cluster.children) {
        visit(probes_.clusters[child], shell, level + 1);
    }
}

std::optional<Contact> ContactQuery::contact_with(const ProbeCluster& region, int shell,
                                                  const Vec3& point, const ShellPoint& nearest,
                                                  bool inside) {
    const int rule = pair_.contact(kItemSide, region.label, nearest.label);
    Contact contact{.on_item = point,
                    .on_other = nearest.point,
                    .normal = outward_at(point, nearest, inside),
                    .depth = inside ? nearest.distance : -nearest.distance,
                    .limit = (is_wall(shell) ? pair_.through_rules : pair_.rules)[rule].limit,
                    .item_node = pair_.sides[kItemSide].deformers[0].node};
    if (contact.limit == kInfinity || !(nearest.distance > 0)) {
        return std::nullopt;
    }
    for (unsigned grip = 0; grip < 32 && (region.grips >> grip) != 0; ++grip) {
        if ((region.grips >> grip & 1U) == 0) {
            continue;
        }
        const std::vector<std::uint8_t>& is_hand = pair_.grips[grip].is_hand;
        if (is_hand[nearest.label] != 0) {
            return std::nullopt;
        }
        if (inside) {
            const double to_hand = other_.nearest(shell, point, is_hand.data()).distance;
            contact.depth = std::min(contact.depth, to_hand - nearest.distance);
        }
    }
    contact.other_nodes = other_.nodes_at(nearest);
    return contact;
}

// Each step takes the shell for a ball that touches it at the last nearest point, and goes to the
// probe that is deepest in that ball. A large ball suits a flat shell, and a small one a finger.
void ContactQuery::probe_solid(const ProbeCluster& region, int shell, ShellPoint nearest) {
    const double radius = region.radius * scale_;
    std::optional<Contact> best;
    Vec3 probe = region.centre;
    Vec3 point = transform_point(world_from_item_, probe);
    bool inside = other_.contains(shell, point);
    const auto keep = [&](const Vec3& at, const ShellPoint& to, bool is_in) {
        const std::optional<Contact> contact = contact_with(region, shell, at, to, is_in);
        if (contact && contact->depth >= -margin_ &&
            (!best || contact->depth - contact->limit > best->depth - best->limit)) {
            best = contact;
        }
    };
    keep(point, nearest, inside);
    for (const double ball : {3.0, 0.7, 0.15}) {
        const double depth = inside ? nearest.distance : -nearest.distance;
        if (!(nearest.distance > 0) || (ball < 1 && depth > 2 * radius)) {
            break;
        }
        const Vec3 target = transform_point(
            item_from_world_, nearest.point - outward_at(point, nearest, inside) *
                                                  (std::max(depth, 0.0) + ball * radius));
        const Vec3 next = cheapest_probe(
            probes_, region, [&](const Vec3& at) { return glm::dot(at - target, at - target); });
        if (next == probe) {
            continue;
        }
        const Vec3 at = transform_point(world_from_item_, next);
        const ShellPoint to = other_.nearest(shell, at);
        const bool is_in = glm::distance(at, point) < nearest.distance + to.distance
                               ? inside
                               : other_.contains(shell, at);
        keep(at, to, is_in);
        if ((is_in ? to.distance : -to.distance) > depth) {
            probe = next;
            point = at;
            nearest = to;
            inside = is_in;
        }
    }
    if (!best) {
        return;
    }
    // A ridge of the skin can be much deeper in the item than any of the item is in the ridge.
    if (best->depth > -probes_.spacing * scale_ && best->depth < radius) {
        const std::optional<Contact> ridge = skin_in_item(nearest, point, radius);
        if (ridge && ridge->depth - ridge->limit > best->depth - best->limit) {
            found_.push_back(*ridge);
        }
    }
    found_.push_back(*best);
}

// The deepest of a face's corners, and of its points that are nearest to `middle`, within `radius`.
std::optional<Contact> ContactQuery::skin_in_item(const ShellPoint& skin, const Vec3& middle,
                                                  double radius) {
    const Mat3& face = skin.corners;
    const auto on_edge = [&](int from, int to) {
        const Vec3 edge = face[to] - face[from];
        const double along = glm::dot(middle - face[from], edge) / (glm::dot(edge, edge) + 1e-30);
        return face[from] + std::clamp(along, 0.0, 1.0) * edge;
    };
    std::optional<Contact> best;
    for (const Vec3& point :
         {skin.point, face[0], face[1], face[2], on_edge(0, 1), on_edge(1, 2), on_edge(2, 0)}) {
        const Vec3 local = transform_point(item_from_world_, point);
        for (int solid = 0; solid < std::ssize(item_.tree().shells); ++solid) {
            if (glm::distance(point, middle) > radius || !item_.is_near(solid, local, 0) ||
                !item_.contains(solid, local)) {
                continue;
            }
            const ShellPoint surface = item_.nearest(solid, local);
            // A hand's skin is allowed as soon as it is out of the item, or in the grip.
            Vec3 allowed = surface.point;
            for (const PairGrip& grip : pair_.grips) {
                const Vec3 held = nearest_in(grip.cylinder, local);
                if (grip.is_hand[skin.label] != 0 &&
                    glm::distance(held, local) < glm::distance(allowed, local)) {
                    allowed = held;
                }
            }
            const Vec3 on_item = transform_point(world_from_item_, allowed);
            const double depth = glm::distance(on_item, point);
            const double limit =
                pair_.rules[pair_.contact(kItemSide, surface.label, skin.label)].limit;
            if (depth > (best ? best->depth : kLeastSkinDepth) && limit < kInfinity) {
                best = {on_item,
                        point,
                        (point - on_item) / depth,
                        depth,
                        limit,
                        pair_.sides[kItemSide].deformers[0].node,
                        other_.nodes_at(skin)};
            }
        }
    }
    return best;
}

// A grip excuses its own probes where the hand is nearest, but not the forearm's skin inside it.
void ContactQuery::probe_beside_hand(const ProbeCluster& region, int shell) {
    if (region.grips == 0) {
        return;
    }
    const PairGrip& grip = pair_.grips[std::countr_zero(region.grips)];
    const ShellPoint skin = other_.nearest(shell, transform_point(world_from_item_, region.centre),
                                           grip.is_not_hand.data());
    if (skin.distance > region.radius * scale_ ||
        std::ranges::any_of(pair_.grips,
                            [&](const PairGrip& any) { return any.is_hand[skin.label] != 0; })) {
        return;
    }
    if (const std::optional<Contact> contact = skin_in_item(skin, skin.point, kInfinity)) {
        found_.push_back(*contact);
    }
}

// A wall has no useful inside. The region crosses it where probes close by lie on both its sides.
void ContactQuery::probe_wall(const ProbeCluster& region, int shell, ShellPoint nearest) {
    Vec3 point = transform_point(world_from_item_, region.centre);
    const Mat3 to_item(item_from_world_);
    for (const double sideways : {0.03, 0.2, 1.0}) {
        const Vec3 target = transform_point(item_from_world_, nearest.point);
        const Vec3 up = to_item * (point - nearest.point) * (scale_ / (nearest.distance + 1e-12));
        const Vec3 at = transform_point(
            world_from_item_, cheapest_probe(probes_, region, [&](const Vec3& probe) {
                const double height = glm::dot(probe - target, up);
                return height * height + sideways * glm::dot(probe - target, probe - target);
            }));
        if (at != point) {
            if (const ShellPoint to = other_.nearest(shell, at); to.distance < nearest.distance) {
                point = at;
                nearest = to;
            }
        }
    }
    std::optional<Contact> contact = contact_with(region, shell, point, nearest, false);
    if (!contact) {
        return;
    }
    const double spacing = probes_.spacing * scale_;
    double low = 0;
    double high = 0;
    for (int at = 0; at < region.count && nearest.distance < spacing; ++at) {
        const Vec3 offset =
            transform_point(world_from_item_, probes_.points[region.first + at]) - nearest.point;
        if (glm::length(offset) < 2.5 * spacing) {
            low = std::min(low, glm::dot(offset, nearest.face_normal));
            high = std::max(high, glm::dot(offset, nearest.face_normal));
        }
    }
    if ((low < 0 && high > 0) || other_.contains(shell, point)) {
        contact->normal = nearest.face_normal;
        crossings_.push_back({shell, *contact, region.radius * scale_});
    } else if (nearest.distance <= margin_) {
        // The surface between the probes may be nearer than they are.
        contact->depth += std::min(spacing / 4, contact->limit);
        found_.push_back(*contact);
    }
}

// The shortest of a few moves that undo a patch: back out of either side, or off an edge.
Contact ContactQuery::way_out(int shell, std::span<const Contact> patch) {
    Vec3 middle(0);
    Vec3 up(0);
    for (const Contact& crossing : patch) {
        middle += crossing.on_other / static_cast<double>(patch.size());
        up += glm::dot(crossing.normal, up) < 0 ? -crossing.normal : crossing.normal;
    }
    Contact best = patch[0];
    best.depth = kInfinity;
    up = glm::normalize(up);
    for (const Vec3& normal : {up, -up}) {
        const Vec3 end = transform_point(
            world_from_item_, probes_.furthest(glm::transpose(Mat3(world_from_item_)) * -normal));
        if (const double depth = glm::dot(middle - end, normal); depth < best.depth) {
            best.on_item = end;
            best.normal = normal;
            best.depth = depth;
        }
    }
    const double spacing = probes_.spacing * scale_;
    const double reach = 1.5 * best.depth + glm::distance(middle, patch[0].on_other);
    Vec3 across =
        glm::normalize(glm::cross(up, std::abs(up.x) < 0.7 ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
    const Mat3 step(rotation_matrix(up, 2 * kPi / kSidewaysTries));
    for (int tried = 0; tried < kSidewaysTries && reach > 2 * spacing; ++tried) {
        across = step * across;
        const Vec3 outside = middle + reach * across;
        const ShellPoint edge = other_.nearest(shell, outside);
        const Vec3 normal = outward_at(outside, edge, false);
        if (!(edge.distance > 0.2 * reach && glm::dot(normal, across) > 0.6)) {
            continue;
        }
        const Vec3 last = std::ranges::min(patch, {}, [&](const Contact& crossing) {
                              return glm::dot(crossing.on_item, normal);
                          }).on_item;
        if (const double depth = glm::dot(edge.point - last, normal) + spacing;
            depth < best.depth) {
            best.on_item = last;
            best.on_other = edge.point;
            best.normal = normal;
            best.depth = depth;
            best.other_nodes = other_.nodes_at(edge);
        }
    }
    return best;
}

void ContactQuery::add_patches() {
    const auto count = static_cast<std::uint32_t>(crossings_.size());
    DisjointSets patches(count);
    for (std::uint32_t one = 0; one < count; ++one) {
        for (std::uint32_t two = 0; two < one; ++two) {
            const Crossing& a = crossings_[one];
            const Crossing& b = crossings_[two];
            if (a.shell == b.shell &&
                glm::distance(a.contact.on_item, b.contact.on_item) < 1.5 * (a.radius + b.radius)) {
                patches.join(one, two);
            }
        }
    }
    for (std::uint32_t root = 0; root < count; ++root) {
        std::vector<Contact> patch;
        for (std::uint32_t at = root; at < count; ++at) {
            if (patches.root(at) == root) {
                patch.push_back(crossings_[at].contact);
            }
        }
        if (!patch.empty()) {
            found_.push_back(way_out(crossings_[root].shell, patch));
        }
    }
}

}  // namespace haft::validate

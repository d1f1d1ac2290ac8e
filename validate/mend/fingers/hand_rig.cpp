#include "validate/mend/fingers/hand_rig.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "geometry/animation/heaviest_node.h"

namespace haft::validate {
namespace {

constexpr std::size_t kSkinPointsOfPhalanx = 40;
// Riggers roll a finger's bones so that one axis is the hinge. One this near is taken for it.
constexpr double kHingeSnapDegrees = 25;

using SkinByNode = std::vector<std::vector<Vec3>>;

// In the world at rest. A coarse finger has vertices only at its joints, so faces count too.
SkinByNode skin_below(const Model& model, const Pose& rest, int palm) {
    SkinByNode skin(model.nodes.size());
    for (const Primitive& primitive : model.primitives) {
        const std::vector<Vec3> positions = posed_positions(model, primitive, rest);
        for (const Triangle& corners : primitive.mesh.triangles) {
            const Vec3 middle =
                (positions[corners[0]] + positions[corners[1]] + positions[corners[2]]) / 3.0;
            for (const std::uint32_t vertex : corners) {
                if (const int node = heaviest_node(model, primitive, vertex);
                    is_under(model, node, palm)) {
                    skin[node].push_back(positions[vertex]);
                    skin[node].push_back(glm::mix(positions[vertex], middle, 0.7));
                }
            }
        }
    }
    return skin;
}

// Each is the point furthest from those before it.
std::vector<Vec3> spread_sample(const std::vector<Vec3>& points) {
    std::vector<double> gaps(points.size(), kInfinity);
    std::vector<Vec3> chosen;
    while (chosen.size() < std::min(kSkinPointsOfPhalanx, points.size())) {
        chosen.push_back(points[std::ranges::max_element(gaps) - gaps.begin()]);
        for (std::size_t at = 0; at < points.size(); ++at) {
            gaps[at] = std::min(gaps[at], glm::distance(points[at], chosen.back()));
        }
    }
    return chosen;
}

Vec3 unit_across(const Vec3& vector, const Vec3& axis) {
    return glm::normalize(vector - axis * glm::dot(vector, axis));
}

class FingerFinder {
public:
    FingerFinder(const Model& model, int palm)
        : model_(model),
          rest_(rest_pose(model)),
          skin_(skin_below(model, rest_, palm)),
          palm_(palm) {}

    [[nodiscard]] HandRig find(const Cylinder& grip) const {
        std::vector<std::vector<int>> chains = find_chains();
        if (chains.empty()) {
            return {};
        }
        const Vec3 wrist = place(palm_);
        const auto from = [&](const Vec3& point) {
            return [&, point](const std::vector<int>& chain) {
                return glm::distance(place(chain.front()), point);
            };
        };
        std::vector<int> thumb;
        if (chains.size() > 1) {
            const auto shortest = std::ranges::min_element(chains, {}, [&](const auto& chain) {
                return glm::dot(tip(chain.back()) - wrist, mean_knuckle(chains) - wrist);
            });
            thumb = *shortest;
            chains.erase(shortest);
            std::ranges::stable_sort(chains, {}, from(place(thumb.back())));
        }
        const Vec3 knuckles = mean_knuckle(chains);
        // A mitten's bone may start at the wrist itself.
        const Vec3 forward =
            glm::normalize((chains.size() > 1 ? knuckles : place(chains[0][1])) - wrist);
        const Vec3 across = unit_across(
            chains.size() > 1 ? place(chains.back().front()) - place(chains.front().front())
                              : grip.to - grip.from,
            forward);
        Vec3 inward = glm::cross(across, forward);
        if (glm::dot(nearest_in({grip.from, grip.to, 0}, knuckles) - knuckles, inward) < 0) {
            inward = -inward;
        }
        if (!std::isfinite(inward.x)) {
            return {};
        }
        HandRig hand;
        for (const std::vector<int>& chain : chains) {
            hand.fingers.push_back(finger_of(chain, glm::cross(forward, inward), forward));
        }
        if (!thumb.empty()) {
            // A thumb's pad faces across the palm, and a little out of it.
            const Vec3 along = glm::normalize(tip(thumb.back()) - place(thumb.front()));
            const Vec3 pad = unit_across(knuckles - place(thumb.back()), forward);
            hand.thumb = finger_of(thumb, glm::cross(along, pad + 0.6 * inward), along);
        }
        return hand;
    }

private:
    [[nodiscard]] Vec3 place(int node) const { return Vec3(rest_.world_from_node[node][3]); }

    [[nodiscard]] Vec3 mean_knuckle(const std::vector<std::vector<int>>& chains) const {
        Vec3 sum(0);
        for (const std::vector<int>& chain : chains) {
            sum += place(chain.front());
        }
        return sum / static_cast<double>(chains.size());
    }

    // A last bone has no child to end at, so it ends where its skin does.
    [[nodiscard]] Vec3 tip(int node) const {
        Vec3 sum(0);
        for (const Vec3& point : skin_[node]) {
            sum += point - place(node);
        }
        const Vec3 along = glm::normalize(sum);
        double reach = 0;
        for (const Vec3& point : skin_[node]) {
            reach = std::max(reach, glm::dot(point - place(node), along));
        }
        return place(node) + along * reach;
    }

    [[nodiscard]] std::vector<std::vector<int>> find_chains() const {
        const int count = static_cast<int>(model_.nodes.size());
        std::vector<int> ends_below(count);
        std::vector<int> ends;
        for (int node = count - 1; node > palm_; --node) {
            if (ends_below[node] == 0 && !skin_[node].empty()) {
                ends_below[node] = 1;
                ends.insert(ends.begin(), node);
            }
            if (ends_below[node] > 0) {
                ends_below[model_.nodes[node].parent] += ends_below[node];
            }
        }
        std::vector<std::vector<int>> chains;
        for (int node : ends) {
            // Some rigs weight the fingertip to an end marker, which no knuckle moves.
            std::vector<int> chain;
            for (; node != palm_ && ends_below[node] == 1 && !skin_[node].empty();
                 node = model_.nodes[node].parent) {
                chain.insert(chain.begin(), node);
            }
            if (chain.size() > 3) {
                const bool has_metacarpal = glm::distance(place(chain[0]), place(palm_)) <
                                            glm::distance(place(chain[0]), place(chain[1]));
                chain.erase(chain.begin(), chain.begin() + (has_metacarpal ? 1 : 0));
                chain.resize(3);
            }
            if (chain.size() > 1) {
                chains.push_back(std::move(chain));
            }
        }
        return chains;
    }

    // `hinge` and `straight` are in the world.
    [[nodiscard]] Finger finger_of(const std::vector<int>& chain, const Vec3& hinge,
                                   Vec3 straight) const {
        Finger finger;
        for (std::size_t at = 0; at < chain.size(); ++at) {
            const int node = chain[at];
            const Mat4 from_world = glm::inverse(rest_.world_from_node[node]);
            const Vec3 end = at + 1 < chain.size() ? place(chain[at + 1]) : tip(node);
            const Vec3 along = glm::normalize(end - place(node));
            const Vec3 axis = unit_across(hinge, along);
            Phalanx bone{
                node, transform_point(from_world, end), glm::normalize(Mat3(from_world) * axis),
                std::atan2(glm::dot(glm::cross(straight, along), axis), glm::dot(straight, along)),
                spread_sample(skin_[node])};
            bone.hinge *= glm::determinant(Mat3(from_world)) < 0 ? -1.0 : 1.0;
            for (int own = 0; own < 3; ++own) {
                if (const double part = bone.hinge[own];
                    std::abs(part) > std::cos(radians(kHingeSnapDegrees))) {
                    bone.hinge = Mat3(std::copysign(1.0, part))[own];
                }
            }
            const Vec3 pad = glm::cross(axis, along);
            double low = 0;
            double high = 0;
            for (Vec3& point : bone.skin) {
                low = std::min(low, glm::dot(point - place(node), pad));
                high = std::max(high, glm::dot(point - place(node), pad));
                point = transform_point(from_world, point);
            }
            finger.radius = (high - low) / 2;  // That of the last bone.
            finger.bones.push_back(std::move(bone));
            straight = along;
        }
        return finger;
    }

    const Model& model_;
    Pose rest_;
    SkinByNode skin_;
    int palm_;
};

}  // namespace

int palm_of(const Model& model, int bone) {
    std::vector<bool> carries(model.nodes.size());
    for (const Primitive& primitive : model.primitives) {
        for (std::size_t vertex = 0; vertex < primitive.mesh.positions.size(); ++vertex) {
            carries[heaviest_node(model, primitive, vertex)] = true;
        }
    }
    while (bone != kNone && !carries[bone]) {
        bone = model.nodes[bone].parent;
    }
    return bone;
}

HandRig find_fingers(const Model& model, int palm, const Cylinder& grip) {
    return FingerFinder(model, palm).find(grip);
}

}  // namespace haft::validate

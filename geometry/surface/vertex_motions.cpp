#include "geometry/surface/vertex_motions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "geometry/animation/channel_rates.h"
#include "geometry/math/same_keys.h"
#include "geometry/mesh/weld.h"

namespace haft {
namespace {

// This much weight moves a vertex 0.1 mm where two bones part by a metre.
constexpr double kWeightStep = 1e-4;

// Everything that decides a motion, as numbers to compare.
using MotionKeys = std::vector<double>;

void append_keys(MotionKeys& keys, std::size_t clip, const Channel& channel) {
    keys.insert(keys.end(), {static_cast<double>(clip), static_cast<double>(channel.property),
                             static_cast<double>(channel.interpolation),
                             static_cast<double>(channel.times.size())});
    keys.insert(keys.end(), channel.times.begin(), channel.times.end());
    for (const Vec4& value : channel.values) {
        keys.insert(keys.end(), {value.x, value.y, value.z, value.w});
    }
}

// Many exporters key every node, whether it moves or not.
bool holds_rest(const Channel& channel, const Transform& rest) {
    if (!is_constant(channel)) {
        return false;
    }
    Transform keyed = rest;
    apply_property(keyed, channel.property, sample(channel, channel.times.front()));
    const Mat4 change = to_matrix(keyed) - to_matrix(rest);
    return glm::length(change[0]) + glm::length(change[1]) + glm::length(change[2]) +
               glm::length(change[3]) <
           kWeldDistance;
}

// For each node, the first that always moves with it, or kNone where it never moves. A joint stands
// for itself. Any other node moves with its parent if it has no keys, and else with a sibling that
// has the same keys.
std::vector<int> leading_nodes(const Model& model) {
    std::vector<bool> is_joint(model.nodes.size());
    for (const Skin& skin : model.skins) {
        for (const int joint : skin.joints) {
            is_joint[joint] = true;
        }
    }
    std::vector<MotionKeys> keys(model.nodes.size());
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        for (const Channel& channel : model.clips[clip].channels) {
            if (channel.property != Property::kWeight && !is_joint[channel.node] &&
                !holds_rest(channel, model.nodes[channel.node].rest)) {
                append_keys(keys[channel.node], clip, channel);
            }
        }
    }
    std::vector<int> leaders(model.nodes.size());
    std::map<std::pair<int, MotionKeys>, int> siblings;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const int parent = model.nodes[node].parent;
        if (is_joint[node]) {
            leaders[node] = node;
        } else if (keys[node].empty()) {
            leaders[node] = parent == kNone ? kNone : leaders[parent];
        } else {
            const Mat4 rest = to_matrix(model.nodes[node].rest);
            for (int column = 0; column < 4; ++column) {
                keys[node].insert(keys[node].end(),
                                  {rest[column].x, rest[column].y, rest[column].z});
            }
            leaders[node] =
                siblings.try_emplace({parent, std::move(keys[node])}, node).first->second;
        }
    }
    return leaders;
}

struct MorphDriver {
    MotionKeys keys;
    Box range;       // Of its weight, in x.
    int number = 0;  // After those of the nodes.
};

// By node and target. A head and a body often have a target each, with the same keys.
std::map<std::pair<int, int>, MorphDriver> morph_drivers(const Model& model) {
    std::map<std::pair<int, int>, MorphDriver> drivers;
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        for (const Channel& channel : model.clips[clip].channels) {
            const std::vector<double>& held = model.nodes[channel.node].morph_weights;
            if (channel.property == Property::kWeight && channel.morph_target < std::ssize(held)) {
                MorphDriver& driver = drivers[{channel.node, channel.morph_target}];
                driver.keys.push_back(held[channel.morph_target]);
                append_keys(driver.keys, clip, channel);
                const Box extent = channel_extent(channel);
                for (const Vec3& weight :
                     {extent.min, extent.max, Vec3(held[channel.morph_target])}) {
                    driver.range.add(weight);
                }
            }
        }
    }
    std::map<MotionKeys, int> numbers;
    for (auto& [target, driver] : drivers) {
        const auto next = static_cast<int>(model.nodes.size() + numbers.size());
        driver.number = numbers.try_emplace(std::move(driver.keys), next).first->second;
    }
    return drivers;
}

}  // namespace

VertexMotions::VertexMotions(const Model& model, const Pose& rest, const RiggedSurface& surface)
    : surface_(&surface) {
    const std::vector<int> leaders = leading_nodes(model);
    const std::map<std::pair<int, int>, MorphDriver> morphs = morph_drivers(model);
    slots_.resize(1 + model.nodes.size() + morphs.size());
    drivers_.reserve(surface.deformers.size());
    for (const Deformer& deformer : surface.deformers) {
        if (deformer.morph_node == kNone) {
            drivers_.push_back({leaders[deformer.node]});
        } else {
            const MorphDriver& morph = morphs.at({deformer.morph_node, deformer.morph_target});
            drivers_.push_back(
                {morph.number, Mat3(rest.world_from_node[deformer.node]) * morph.range.size().x});
        }
    }
}

void VertexMotions::add_parts(std::uint32_t vertex, double factor) const {
    if (surface_ == nullptr || factor == 0) {
        return;
    }
    for (const WeightedTerm& term : surface_->terms_of(vertex)) {
        const Driver& driver = drivers_[term.deformer];
        const Vec4 value = factor * Vec4(driver.world_from_offset * Vec3(term.value), term.value.w);
        std::size_t& slot = slots_[driver.number + 1];
        if (slot < parts_.size() && parts_[slot].driver == driver.number) {
            parts_[slot].value += value;
        } else {
            slot = parts_.size();
            parts_.push_back({driver.number, value});
        }
    }
}

std::uint64_t VertexMotions::fingerprint(std::uint32_t vertex) const {
    parts_.clear();
    add_parts(vertex, 1);
    std::uint64_t sum = 0;  // A sum, since the order of the parts means nothing.
    for (const Part& part : parts_) {
        const Vec4 steps = part.value / Vec4(Vec3(kWeldDistance), kWeightStep);
        const std::array<std::int64_t, 4> value{std::llrint(steps.x), std::llrint(steps.y),
                                                std::llrint(steps.z), std::llrint(steps.w)};
        if (value != std::array<std::int64_t, 4>{}) {
            sum += hash_words(std::array{hash_words(std::array{part.driver}), hash_words(value)});
        }
    }
    return sum;
}

MotionGap VertexMotions::between(const VertexBlend& one, const VertexBlend& other) const {
    parts_.clear();
    for (int corner = 0; corner < 3; ++corner) {
        add_parts(one.vertices[corner], one.weights[corner]);
        add_parts(other.vertices[corner], -other.weights[corner]);
    }
    MotionGap gap;
    for (const Part& part : parts_) {
        gap.skin += std::abs(part.value.w) / 2;
        gap.morph = std::max(gap.morph, glm::length(Vec3(part.value)));
    }
    return gap;
}

}  // namespace haft

#include "geometry/surface/shown_pose.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "geometry/animation/channel_rates.h"

namespace haft {
namespace {

// Anything is hidden that rests at under this fraction of its greatest size.
constexpr double kHiddenFraction = 0.02;

void show_scaled_nodes(const Model& model, Clip& shown) {
    std::map<int, Vec3> greatest;
    for (const Clip& clip : model.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property == Property::kScale) {
                const Box extent = channel_extent(channel);
                Vec3& scale = greatest.try_emplace(channel.node, 0).first->second;
                scale = glm::max(scale, glm::max(glm::abs(extent.min), glm::abs(extent.max)));
            }
        }
    }
    for (const auto& [node, scale] : greatest) {
        const Vec3 rest = glm::abs(model.nodes[node].rest.scale) - kHiddenFraction * scale;
        if (std::min({rest.x, rest.y, rest.z}) < 0) {
            shown.channels.push_back(
                {.node = node, .property = Property::kScale, .times = {0}, .values = {{scale, 0}}});
        }
    }
}

// By node and target, the furthest that a clip takes a morph weight from its value at rest.
std::map<std::pair<int, int>, double> greatest_weight_changes(const Model& model) {
    std::map<std::pair<int, int>, double> changes;
    for (const Clip& clip : model.clips) {
        for (const Channel& channel : clip.channels) {
            const std::vector<double>& held = model.nodes[channel.node].morph_weights;
            if (channel.property != Property::kWeight || channel.morph_target >= std::ssize(held)) {
                continue;
            }
            const Box extent = channel_extent(channel);
            double& change = changes[{channel.node, channel.morph_target}];
            for (const double weight : {extent.min.x, extent.max.x}) {
                const double own = weight - held[channel.morph_target];
                change = std::abs(own) > std::abs(change) ? own : change;
            }
        }
    }
    return changes;
}

bool grows_a_triangle(std::span<const Triangle> triangles, std::span<const Vec3> rest,
                      std::span<const Vec3> offsets, double change) {
    return std::ranges::any_of(triangles, [&](const Triangle& triangle) {
        const auto grown = [&](std::size_t corner) {
            return rest[triangle[corner]] + change * offsets[triangle[corner]];
        };
        const Vec3 before = area_normal(rest, triangle);
        const Vec3 after = kHiddenFraction * kHiddenFraction *
                           glm::cross(grown(1) - grown(0), grown(2) - grown(0));
        return glm::dot(before, before) < glm::dot(after, after);
    });
}

void show_morphed_pieces(const Model& model, Clip& shown) {
    const std::map<std::pair<int, int>, double> changes = greatest_weight_changes(model);
    if (changes.empty()) {
        return;
    }
    const Pose rest = rest_pose(model);
    for (const Primitive& primitive : model.primitives) {
        const std::vector<Vec3> positions = morphed_positions(primitive, rest);
        for (int target = 0; target < std::ssize(primitive.morph_targets); ++target) {
            const auto change = changes.find({primitive.node, target});
            if (change != changes.end() &&
                grows_a_triangle(primitive.mesh.triangles, positions,
                                 primitive.morph_targets[target], change->second)) {
                const double weight = rest.morph_weights[primitive.node][target] + change->second;
                shown.channels.push_back({.node = primitive.node,
                                          .property = Property::kWeight,
                                          .morph_target = target,
                                          .times = {0},
                                          .values = {{weight, 0, 0, 0}}});
            }
        }
    }
}

}  // namespace

Pose shown_pose(const Model& model) {
    Clip shown;
    show_scaled_nodes(model, shown);
    show_morphed_pieces(model, shown);
    return pose_at(model, shown, 0);
}

}  // namespace haft

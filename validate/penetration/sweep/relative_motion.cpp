#include "validate/penetration/sweep/relative_motion.h"

#include <algorithm>
#include <iterator>

#include "geometry/animation/pose.h"

namespace haft::validate {
namespace {

// Exported rigs are rarely scaled exactly evenly. A frame may change lengths by this fraction,
// which is 0.001 mm of a 4 mm limit.
constexpr double kMostDistortion = 2.5e-4;
constexpr double kLargestChordError = 1e6;

constexpr auto kTranslationAt = static_cast<std::size_t>(Property::kTranslation);
constexpr auto kRotationAt = static_cast<std::size_t>(Property::kRotation);
constexpr auto kScaleAt = static_cast<std::size_t>(Property::kScale);

struct ScaleRange {
    double least = kInfinity;
    double most = 0;
};

ScaleRange scale_range(const Box& extent) {
    ScaleRange range;
    for (int axis = 0; axis < 3; ++axis) {
        range.least = std::min(range.least, std::max({extent.min[axis], -extent.max[axis], 0.0}));
        range.most = std::max({range.most, extent.max[axis], -extent.min[axis]});
    }
    return range;
}

Mat4 inverse_matrix(const Transform& transform) {
    const Mat3 axes(to_matrix({.rotation = transform.rotation, .scale = 1.0 / transform.scale}));
    Mat4 inverse(glm::transpose(axes));
    inverse[3] = Vec4(-(transform.translation * axes), 1);
    return inverse;
}

// The product rule, for a matrix of the first rates applied to a vector of the second.
Rates product_rates(const Rates& factor, const Rates& point) {
    return {factor.most * point.most, factor.most * point.speed + factor.speed * point.most,
            factor.most * point.acceleration + 2 * factor.speed * point.speed +
                factor.acceleration * point.most};
}

Rates sum_rates(const Rates& one, const Rates& other) {
    return {one.most + other.most, one.speed + other.speed, one.acceleration + other.acceleration};
}

Rates rotation_matrix_rates(const Rates& angular) {
    return {1, angular.speed, angular.acceleration + angular.speed * angular.speed};
}

Rates reciprocal_rates(const Rates& scale, double least) {
    const double speed = scale.speed / least;
    return {1 / least, speed / least, (scale.acceleration / least + 2 * speed * speed) / least};
}

}  // namespace

RelativeMotion::RelativeMotion(const Model& model, const Clip& clip, const Deformer& held,
                               std::span<const Deformer> others)
    : model_(model),
      channels_(model.nodes.size()),
      weight_channels_(model.nodes.size()),
      link_of_node_(model.nodes.size(), kNone) {
    read_channels(clip);
    choose_anchor(held.node);

    // Lining the frame up with the item keeps the boxes of a long, thin thing tight.
    const Mat4 world_from_anchor = world_at(anchor_, 0);
    Transform anchor_from_item =
        decompose(glm::inverse(world_from_anchor) * world_at(held.node, 0) * held.node_from_local);
    anchor_from_item.scale = Vec3(1 / axis_scales(world_from_anchor).x);
    frame_from_anchor_ = inverse_matrix(anchor_from_item);

    link_ancestors();
    link_needed_.resize(links_.size() + model.nodes.size());
    const auto need = [this](const Deformer& deformer) {
        for (int link = link_to(deformer.node); link != kNone && !link_needed_[link];
             link = links_[link].previous) {
            link_needed_[link] = true;
        }
    };
    need(held);
    std::ranges::for_each(others, need);
}

void RelativeMotion::read_channels(const Clip& clip) {
    for (const Channel& channel : clip.channels) {
        if (channel.property == Property::kWeight) {
            std::vector<const Channel*>& of_node = weight_channels_[channel.node];
            of_node.resize(std::max<std::size_t>(of_node.size(), channel.morph_target + 1));
            of_node[channel.morph_target] = &channel;
        } else {
            channels_[channel.node][static_cast<std::size_t>(channel.property)] = &channel;
        }
    }
}

Box RelativeMotion::scale_extent(int node) const {
    const Channel* channel = channels_[node][kScaleAt];
    const Vec3& rest = model_.nodes[node].rest.scale;
    return channel != nullptr ? channel_extent(*channel) : Box{rest, rest};
}

void RelativeMotion::choose_anchor(int bone) {
    std::vector<int> path;
    for (int node = bone; node != kNone; node = model_.nodes[node].parent) {
        path.push_back(node);
    }
    double distortion = 0;
    for (; !path.empty(); path.pop_back()) {
        const auto [least, most] = scale_range(scale_extent(path.back()));
        if (least > 0) {
            distortion += most / least - 1;
        } else {
            distortion = kInfinity;
        }
        if (distortion > kMostDistortion) {
            return;
        }
        anchor_ = path.back();
    }
}

void RelativeMotion::link_ancestors() {
    links_.push_back({.frame_from_node = frame_from_anchor_});
    world_link_ = 0;
    for (int node = anchor_; node != kNone; node = model_.nodes[node].parent) {
        link_of_node_[node] = world_link_;
        world_link_ = add_link(world_link_, node, true);
    }
}

int RelativeMotion::link_to(int node) {
    std::vector<int> unlinked;
    for (; node != kNone && link_of_node_[node] == kNone; node = model_.nodes[node].parent) {
        unlinked.push_back(node);
    }
    int link = node == kNone ? world_link_ : link_of_node_[node];
    for (; !unlinked.empty(); unlinked.pop_back()) {
        link = link_of_node_[unlinked.back()] = add_link(link, unlinked.back(), false);
    }
    return link;
}

int RelativeMotion::add_link(int previous, int node, bool upward) {
    Link link{.previous = previous,
              .upward = upward,
              .still = links_[previous].still,
              .held = local_at(node, 0),
              .least_scale = scale_range(scale_extent(node)).least};
    for (std::size_t property = 0; property < link.channels.size(); ++property) {
        const Channel* channel = channels_[node][property];
        if (channel != nullptr && !is_constant(*channel)) {
            link.channels[property] = channel;
            link.still = false;
        }
    }
    link.rates[kTranslationAt].most = glm::length(link.held.translation);
    link.rates[kScaleAt].most = scale_range({link.held.scale, link.held.scale}).most;
    link.frame_from_node = links_[previous].frame_from_node *
                           (upward ? inverse_matrix(link.held) : to_matrix(link.held));
    links_.push_back(link);
    return static_cast<int>(links_.size()) - 1;
}

Transform RelativeMotion::local_at(int node, double time) const {
    Transform local = model_.nodes[node].rest;
    for (const Channel* channel : channels_[node]) {
        if (channel != nullptr) {
            apply_property(local, channel->property, sample(*channel, time));
        }
    }
    return local;
}

Mat4 RelativeMotion::world_at(int node, double time) const {
    Mat4 world(1);
    for (; node != kNone; node = model_.nodes[node].parent) {
        world = to_matrix(local_at(node, time)) * world;
    }
    return world;
}

Mat4 RelativeMotion::world_from_frame(double time) const {
    return world_at(anchor_, time) * glm::inverse(frame_from_anchor_);
}

std::vector<const Channel*> RelativeMotion::moving_channels() const {
    std::vector<const Channel*> moving;
    for (const std::vector<const Channel*>& of_node : weight_channels_) {
        std::ranges::remove_copy(of_node, std::back_inserter(moving), nullptr);
    }
    for (std::size_t link = 0; link < links_.size(); ++link) {
        for (const Channel* channel : links_[link].channels) {
            if (channel != nullptr && link_needed_[link]) {
                moving.push_back(channel);
            }
        }
    }
    return moving;
}

bool RelativeMotion::is_still(const Deformer& deformer) const {
    return deformer.morph_node == kNone && links_[link_of_node_[deformer.node]].still;
}

RelativeMotion::MorphWeight RelativeMotion::weight_of(const Deformer& deformer) const {
    const std::vector<const Channel*>& channels = weight_channels_[deformer.morph_node];
    return {
        deformer.morph_target < std::ssize(channels) ? channels[deformer.morph_target] : nullptr,
        model_.nodes[deformer.morph_node].morph_weights[deformer.morph_target]};
}

void RelativeMotion::pose(double time) {
    time_ = time;
    for (std::size_t index = 0; index < links_.size(); ++index) {
        Link& link = links_[index];
        if (link.still || !link_needed_[index]) {
            continue;
        }
        Transform local = link.held;
        for (const Channel* channel : link.channels) {
            if (channel != nullptr) {
                apply_property(local, channel->property, sample(*channel, time));
            }
        }
        link.frame_from_node = links_[link.previous].frame_from_node *
                               (link.upward ? inverse_matrix(local) : to_matrix(local));
    }
}

void RelativeMotion::write_matrices(std::span<const Deformer> deformers, Matrices* matrices) const {
    for (std::size_t index = 0; index < deformers.size(); ++index) {
        const Deformer& deformer = deformers[index];
        Mat4 matrix = links_[link_of_node_[deformer.node]].frame_from_node;
        if (deformer.morph_node != kNone) {
            const auto [channel, held] = weight_of(deformer);
            matrix *= channel != nullptr ? sample(*channel, time_).x : held;
            matrix[3] = Vec4(0);
        } else if (deformer.node_from_local != Mat4(1)) {
            matrix *= deformer.node_from_local;
        }
        for (int column = 0; column < 4; ++column) {
            set_point(matrices[index / kLanes][column], static_cast<int>(index % kLanes),
                      Float3(matrix[column]));
        }
    }
}

void RelativeMotion::bound(double from, double to) {
    from_ = from;
    to_ = to;
    for (std::size_t index = 1; index < links_.size(); ++index) {
        Link& link = links_[index];
        if (!link_needed_[index]) {
            continue;
        }
        for (std::size_t property = 0; property < link.channels.size(); ++property) {
            if (link.channels[property] != nullptr) {
                link.rates[property] = channel_rates(*link.channels[property], from, to);
            }
        }
        const Link& previous = links_[link.previous];
        const Rates scale = link.upward ? reciprocal_rates(link.rates[kScaleAt], link.least_scale)
                                        : link.rates[kScaleAt];
        link.factor = product_rates(
            previous.factor, product_rates(rotation_matrix_rates(link.rates[kRotationAt]), scale));
        link.offset = sum_rates(
            previous.offset,
            product_rates(link.upward ? link.factor : previous.factor, link.rates[kTranslationAt]));
    }
}

Rates RelativeMotion::start_rates(const Deformer& deformer) const {
    const Vec3 farthest = glm::max(glm::abs(deformer.reach.min), glm::abs(deformer.reach.max));
    const Vec3 stretch = axis_scales(deformer.node_from_local);
    const Rates point{glm::length(Vec3(deformer.node_from_local[3])) +
                      glm::length(farthest) * std::max({stretch.x, stretch.y, stretch.z})};
    if (deformer.morph_node == kNone) {
        return point;
    }
    const auto [channel, held] = weight_of(deformer);
    return product_rates(
        channel != nullptr ? channel_rates(*channel, from_, to_) : Rates{std::abs(held)}, point);
}

void RelativeMotion::write_chord_errors(std::span<const Deformer> deformers,
                                        Floats* chord_errors) const {
    for (std::size_t index = 0; index < deformers.size(); ++index) {
        const Deformer& deformer = deformers[index];
        const Link& link = links_[link_of_node_[deformer.node]];
        const Rates point = sum_rates(product_rates(link.factor, start_rates(deformer)),
                                      deformer.morph_node == kNone ? link.offset : Rates{});
        const double chord_error = glm::length(Vec3(frame_from_anchor_[0])) * point.acceleration *
                                   (to_ - from_) * (to_ - from_) / 8;
        chord_errors[index / kLanes][static_cast<int>(index % kLanes)] =
            static_cast<float>(chord_error < kLargestChordError ? chord_error : kLargestChordError);
    }
}

}  // namespace haft::validate

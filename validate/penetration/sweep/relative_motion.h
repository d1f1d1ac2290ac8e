#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/animation/channel_rates.h"
#include "geometry/animation/rigged_surface.h"
#include "validate/penetration/kernels/floats.h"

namespace haft::validate {

/// A clip as seen from a frame that rides on a held item. Only the joints between the item and a
/// point move that point here, so a body that runs while it keeps its grip is at rest in the hand.
///
/// The frame is in metres. Where the clip stretches the item's bone, it rides on the nearest
/// ancestor that is not stretched, since no frame on the bone itself would keep distances.
class RelativeMotion {
public:
    /// `held` is the item's deformer, and `others` are all else that will be asked about.
    RelativeMotion(const Model& model, const Clip& clip, const Deformer& held,
                   std::span<const Deformer> others);

    /// The channels that move things in this frame.
    [[nodiscard]] std::vector<const Channel*> moving_channels() const;

    [[nodiscard]] bool is_still(const Deformer& deformer) const;

    /// Sets the instant that `write_matrices` describes.
    void pose(double time);
    void write_matrices(std::span<const Deformer> deformers, Matrices* matrices) const;

    /// Sets the stretch that `write_chord_errors` describes, which must have no key inside it.
    void bound(double from, double to);

    /// For each deformer, how far a point of its reach can leave the straight path between its
    /// positions at the two ends: an eighth of its greatest acceleration times the time squared.
    void write_chord_errors(std::span<const Deformer> deformers, Floats* chord_errors) const;

    [[nodiscard]] Mat4 world_from_frame(double time) const;

private:
    /// One step of the tree, leading away from the anchor: down to a child, or up to a parent.
    struct Link {
        int previous = kNone;  ///< The link nearer the anchor.
        bool upward = false;
        bool still = true;  ///< Neither it nor any link before it has a channel.
        Transform held;
        std::array<const Channel*, 3> channels{};  ///< By Property, where they vary.
        double least_scale = 1;                    ///< Over the clip, for an upward link.
        std::array<Rates, 3> rates{};
        Mat4 frame_from_node{1};
        /// A point of the node has, in the frame, the rates of `factor` times its own plus
        /// `offset`.
        Rates factor{1};
        Rates offset;
    };

    struct MorphWeight {
        const Channel* channel = nullptr;
        double held = 0;
    };

    void read_channels(const Clip& clip);
    void choose_anchor(int bone);
    void link_ancestors();
    int link_to(int node);
    int add_link(int previous, int node, bool upward);
    [[nodiscard]] Transform local_at(int node, double time) const;
    [[nodiscard]] Mat4 world_at(int node, double time) const;
    [[nodiscard]] Box scale_extent(int node) const;
    [[nodiscard]] MorphWeight weight_of(const Deformer& deformer) const;
    [[nodiscard]] Rates start_rates(const Deformer& deformer) const;

    const Model& model_;
    std::vector<std::array<const Channel*, 3>> channels_;       ///< By node and Property.
    std::vector<std::vector<const Channel*>> weight_channels_;  ///< By node and morph target.
    int anchor_ = kNone;
    Mat4 frame_from_anchor_{1};
    std::vector<Link> links_;
    std::vector<int> link_of_node_;
    int world_link_ = kNone;
    std::vector<bool> link_needed_;
    double time_ = 0;
    double from_ = 0;
    double to_ = 0;
};

}  // namespace haft::validate

#pragma once

#include <optional>
#include <vector>

#include "validate/contacts/item_probes.h"
#include "validate/contacts/posed_tree.h"

namespace haft::validate {

/// A place where an item is in something, or near it. Lengths are metres, in the world.
struct Contact {
    Vec3 on_item{0};
    Vec3 on_other{0};
    Vec3 normal{0};  ///< The direction in which the item's point leaves the other.
    /// Negative across a gap. Where the item goes through a wall, it is the move that undoes that.
    double depth = 0;
    double limit = 0;  ///< What the check allows between these two faces. Never infinite.
    int item_node = kNone;
    NodeWeights other_nodes{};
};

/// Finds the contacts of a collision pair at any pose. It guides solvers, and proves nothing: it
/// tries points of the item's surface about 1/200 of its length apart. Its item may not be a swing.
class ContactQuery {
public:
    /// Shells that only the `carried` nodes move are left out, for a caller to whom they are fixed
    /// to the item. It is indexed by node, or empty.
    explicit ContactQuery(CollisionPair pair, const std::vector<bool>& carried = {});

    /// The deepest contact of each small region of the item with each shell, where they are less
    /// than `margin` apart. Contact that a grip or a touch allows is left out.
    [[nodiscard]] std::vector<Contact> contacts(const Pose& pose, double margin);

    /// Tries a point of the item frame too, and the skin around it, in every later query. It is for
    /// where the check has found what the probes missed.
    void watch(const Vec3& point);

    [[nodiscard]] const ItemProbes& probes() const { return probes_; }

private:
    struct Crossing {
        int shell = 0;
        Contact contact;
        double radius = 0;
    };

    void visit(const ProbeCluster& cluster, int shell, int level);
    void probe_solid(const ProbeCluster& region, int shell, ShellPoint nearest);
    [[nodiscard]] std::optional<Contact> skin_in_item(const ShellPoint& skin, const Vec3& middle,
                                                      double radius);
    void probe_beside_hand(const ProbeCluster& region, int shell);
    void probe_watched(const ProbeCluster& spot, int shell);
    void probe_wall(const ProbeCluster& region, int shell, ShellPoint nearest);
    [[nodiscard]] std::optional<Contact> contact_with(const ProbeCluster& region, int shell,
                                                      const Vec3& point, const ShellPoint& nearest,
                                                      bool inside);
    [[nodiscard]] Contact way_out(int shell, std::span<const Contact> patch);
    void add_patches();
    [[nodiscard]] bool is_wall(int shell) const;

    CollisionPair pair_;
    ItemProbes probes_;
    PosedTree item_;  ///< In the item frame.
    PosedTree other_;
    std::vector<Mat4> other_joints_;
    std::vector<int> shells_;
    std::vector<ProbeCluster> watched_;

    // Of the query in progress.
    Mat4 world_from_item_{1};
    Mat4 item_from_world_{1};
    double scale_ = 1;
    double margin_ = 0;
    std::vector<Contact> found_;
    std::vector<Crossing> crossings_;
};

}  // namespace haft::validate

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/generated/item_rig.h"
#include "asset/item/baked_item.h"
#include "asset/item/item_shape.h"
#include "asset/pairing/move.h"
#include "asset/pairing/slip.h"
#include "asset/pairing/socket.h"
#include "geometry/mesh/closure.h"
#include "geometry/mesh/model.h"

namespace haft {

/// A character: a model without the primitives that its recipe ignores.
struct Body {
    std::string name;
    Model model;
    std::vector<Closure> closures;  ///< One a primitive, or empty where all go by their holes.
};

struct Limits {
    double hand_mm = 4;
    double held_mm = 4;
    double worn_mm = 50;
    double slack_mm = kInfinity;   ///< From the hole of the fist to the grip's axis.
    double gap_mm = kInfinity;     ///< From a mounted item or a worn piece to the body.
    double ground_mm = kInfinity;  ///< Below the ground.
    double shows_mm = 0;           ///< How far skin may stand out of a piece that covers it.
};

struct HeldGrip {
    Cylinder cylinder;  ///< In the item frame.
    int hand = kNone;   ///< The node whose triangles may fill it.
};

/// Another hand that must be on an item in some clips.
struct SecondHand {
    std::string socket;  ///< That hand's, or empty where the body has none on it.
    FistHole hole;
    Cylinder grip;            ///< In the item frame. The hole may be anywhere along its axis.
    std::vector<bool> clips;  ///< By Model::clips.
    double limit_mm = 0;
    Mat4 item_from_hand{1};  ///< Where the hand's node belongs, for an engine's IK.
};

/// Sets the limit between some of an item's parts and a bone's triangles. Where several apply,
/// the greatest limit holds.
struct Touch {
    int bone = kNone;
    std::vector<bool> parts;  ///< By BakedItem::parts.
    std::vector<bool> clips;  ///< By Model::clips.
    bool at_rest = true;
    double max_mm = kInfinity;
    std::string item;  ///< In place of `bone`, in Attachment::item_touches.
};

/// Seconds `from` to `to` of one of Model::clips.
struct ClipSpan {
    int clip = kNone;
    double from = 0;
    double to = 0;

    bool operator==(const ClipSpan&) const = default;
};

/// The grip of a hand that takes an item from its place, or puts it there, in one clip.
struct Handover {
    int clip = kNone;
    HeldGrip grip;
};

/// An item on a socket, at its fit.
struct Attachment {
    std::string socket;
    std::shared_ptr<const BakedItem> item;
    int bone = kNone;
    int hand = kNone;        ///< kNone on a mount.
    Mat4 bone_from_item{1};  ///< What a game gives the item's node as a child of `bone`.
    std::vector<HeldGrip> grips;
    std::vector<Touch> touches;
    Limits limits;
    bool worn = false;  ///< Gear, not a held item.
    /// Each further shape of a held item is an attachment of its own, after all the base shapes.
    ItemShape shape;
    std::vector<bool> clips;  ///< Those of Model::clips in which it is there. Empty: every pose.
    /// What moves the item in this shape, or null if it is rigid. A drawn bow may be anywhere in
    /// the rig's clip at any time. A swing plays its clip along with the body's, in the body's
    /// space.
    std::shared_ptr<const ItemRig> rig;
    int rig_clip = kNone;
    std::vector<Touch> item_touches;  ///< Against other items and worn pieces.
    /// In a clip that has any of these, it is there only during them. They are in order.
    std::vector<ClipSpan> stays;
    /// Each place of an item that moves is an attachment. This is the socket of the first of them,
    /// and is empty for an item that never moves.
    std::string home;
    std::vector<Handover> handovers;
    std::optional<FistHole> hole;  ///< Of `hand`. Absent where it need not hold the item.
    std::vector<SecondHand> second_hands;
    /// Of a garment, as in WornPiece. `socket` is then the piece's name, and `bone` the nearest
    /// node above all that move it.
    std::shared_ptr<const Skinning> skinning;
    bool covers = false;  ///< Skin must not show through it.
};

/// One body with what it holds, and the clips to check it in.
struct Pairing {
    std::string name;
    std::shared_ptr<const Body> body;
    std::vector<Attachment> attachments;  ///< In the order of their socket names.
    std::vector<int> clips;               ///< Indices into the body's clips.
    bool rest = false;                    ///< Whether the rest pose is tested too.
    std::vector<Slip> slips;
    /// A clip that has any of these is used only during them. They are in order and apart.
    std::vector<ClipSpan> spans;
    std::vector<Move> moves;
    /// By Model::clips: the keys that `haft mend` wrote, which are played in place of the body's.
    /// Null for a clip that has none, and empty where no clip has.
    std::vector<std::shared_ptr<const Clip>> mended;
};

}  // namespace haft

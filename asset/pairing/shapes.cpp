#include "asset/pairing/shapes.h"

#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "asset/pairing/moving.h"
#include "geometry/animation/pose.h"

namespace haft {
namespace {

Attachment made_rigid(Attachment attachment, double time) {
    const ItemRig& rig = *attachment.rig;
    BakedItem item = *attachment.item;
    item.mesh = posed_item(rig, item, rig.skeleton.clips[attachment.rig_clip], time);
    attachment.item = std::make_shared<const BakedItem>(std::move(item));
    attachment.rig = nullptr;
    attachment.rig_clip = kNone;
    return attachment;
}

// The posed mesh is in the body's world, so its placement undoes the bone's.
Attachment swing_at(const Attachment& swing, const Model& body, double time) {
    Attachment rigid = made_rigid(swing, time);
    const Pose pose = pose_at(body, body.clips[clip_of_swing(swing)], time);
    rigid.bone = 0;  // A root, since a clip may scale the socket's bone to nothing.
    rigid.bone_from_item = glm::inverse(pose.world_from_node[rigid.bone]);
    return rigid;
}

}  // namespace

AttachmentId id_of(const Attachment& attachment) {
    return {attachment.socket, attachment.item->name, attachment.shape};
}

std::string name_in_finding(const ItemShape& shape, const std::string& name) {
    return shape.is_base() ? name : name + " (" + shape.name + ")";
}

bool is_of_drawn_bow(const Finding& finding) {
    return finding.subject.shape.kind == ShapeKind::kDrawnBow;
}

std::string describe_pose(const Finding& finding) {
    return (finding.clip ? fmt::format("in \"{}\" at {:.2f} s", *finding.clip, finding.time)
                         : "at rest") +
           (finding.draw ? fmt::format(", {:.0f}% drawn", 100 * *finding.draw) : "");
}

bool runs_into_item(const Finding& finding, const std::string& item) {
    return finding.subject.other && finding.subject.other->item == item;
}

bool is_there_in(const Attachment& attachment, int clip) {
    return attachment.clips.empty() || (clip != kNone && attachment.clips.at(clip));
}

int clip_of_swing(const Attachment& swing) {
    return static_cast<int>(std::find(swing.clips.begin(), swing.clips.end(), true) -
                            swing.clips.begin());
}

double end_of_swing(const Attachment& swing, const Model& body) {
    return std::max(swing.rig->skeleton.clips[swing.rig_clip].duration,
                    body.clips[clip_of_swing(swing)].duration);
}

Attachment at_draw(Attachment attachment, double draw) {
    if (!attachment.rig || attachment.shape.kind != ShapeKind::kDrawnBow) {
        return attachment;
    }
    const double time = draw * attachment.rig->skeleton.clips[attachment.rig_clip].duration;
    return made_rigid(std::move(attachment), time);
}

bool are_shapes_of_one_item(const Attachment& one, const Attachment& other) {
    // Gear may share the socket, and is no shape of what is held there.
    return one.shape != other.shape && !one.worn && !other.worn && one.socket == other.socket &&
           one.home == other.home;
}

Pairing with_each_item_once(Pairing pairing, const std::function<bool(const Attachment&)>& shows) {
    std::vector<Attachment> shown;
    for (Attachment& next : pairing.attachments) {
        if (next.shape.is_base()) {
            shown.push_back(std::move(next));
        } else if (shows && shows(next)) {
            const auto base = std::ranges::find_if(
                shown, [&](const Attachment& one) { return are_shapes_of_one_item(one, next); });
            // A pairing that only checks swings has no base shape.
            (base == shown.end() ? shown.emplace_back() : *base) = std::move(next);
        }
    }
    pairing.attachments = std::move(shown);
    return pairing;
}

Pairing as_in_finding(const Pairing& pairing, const Finding& finding) {
    const AttachmentId subject{finding.socket, finding.item, finding.subject.shape};
    const std::array named{subject, finding.subject.other.value_or(subject)};
    const Pairing placed = in_one_place(pairing, finding.subject.clip, finding.time, named);
    Pairing shown = with_each_item_once(placed, [&](const Attachment& shape) {
        return id_of(shape) == subject || id_of(shape) == finding.subject.other;
    });
    for (Attachment& attachment : shown.attachments) {
        attachment = attachment.shape.is_swing()
                         ? swing_at(attachment, pairing.body->model, finding.time)
                         : at_draw(attachment, finding.draw.value_or(1));
    }
    return shown;
}

}  // namespace haft

#include "validate/penetration/check_job.h"

#include <algorithm>

#include "asset/pairing/moving.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "validate/penetration/rigged_item.h"

namespace haft::validate {
namespace {

// The nodes of a swing are numbered from `first_node`.
PairSide side_of_item(const Surfaces& surfaces, const Attachment& attachment, int clip,
                      std::size_t first_node) {
    const ItemSurface& surface = surfaces.item(attachment);
    Deformer deformer = surface.deformers[0];
    deformer.node = attachment.bone;
    deformer.node_from_local = attachment.bone_from_item;
    // The grips ride on this deformer too, so its chord error must hold for them.
    for (const HeldGrip& grip : grips_in(attachment, clip)) {
        for (const Vec3& end : {grip.cylinder.from, grip.cylinder.to}) {
            deformer.reach.add(end - grip.cylinder.radius);
            deformer.reach.add(end + grip.cylinder.radius);
        }
    }
    std::vector<Deformer> deformers(surface.deformers.size(), deformer);
    for (std::size_t at = 1; at < deformers.size() && attachment.shape.is_swing(); ++at) {
        deformers[at] = surface.deformers[at];
        deformers[at].node += static_cast<int>(first_node);
    }
    return {.tree = &surface.tree,
            .deformers = std::move(deformers),
            .labels = static_cast<int>(attachment.item->parts.size()),
            .is_item = !attachment.shape.is_swing(),
            .is_held = !attachment.worn,
            .draw = surface.draw ? &*surface.draw : nullptr};
}

PairGrip grip_against(const HeldGrip& grip, const ItemSurface& item, const BodySurface& body) {
    PairGrip made{.cylinder = grip.cylinder};
    for (const std::vector<Triangle>& shell : item.shells) {
        // What a grip sheathes at rest may leave it in a draw.
        made.sheathed.push_back(item.draw ? AxialRange{}
                                          : sheathed_range(grip.cylinder, item.positions, shell));
    }
    for (const BodyLabel& label : body.labels) {
        made.is_hand.push_back(label.is_under(grip.hand) ? 1 : 0);
        made.is_not_hand.push_back(label.is_under(grip.hand) ? 0 : 1);
    }
    return made;
}

bool is_holding_hand(const Attachment& attachment, const BodyLabel& label, int clip) {
    return label.is_under(attachment.hand) ||
           std::ranges::any_of(grips_in(attachment, clip), [&label](const HeldGrip& grip) {
               return label.is_under(grip.hand);
           });
}

bool is_on_wall(const BodySurface& body, int label) {
    return std::ranges::any_of(body.tree.shells, [label](const TreeShell& shell) {
        return shell.is_wall && std::ranges::count(shell.labels, label) != 0;
    });
}

bool covers(const Touch& touch, int part, int clip) {
    return touch.parts[part] && (clip == kNone ? touch.at_rest : touch.clips[clip]);
}

// The greatest `max_mm` among the touches of a part on the label's bones.
std::optional<double> meant_on_bones(const Attachment& attachment, int part, const BodyLabel& label,
                                     int clip) {
    std::optional<double> meant;
    for (const Touch& touch : attachment.touches) {
        if (label.is_under(touch.bone) && covers(touch, part, clip)) {
            meant = std::max(meant.value_or(0), touch.max_mm);
        }
    }
    return meant;
}

// The same among those that name another item.
std::optional<double> meant_on_item(const Attachment& attachment, int part,
                                    const Attachment& touched, int clip) {
    std::optional<double> meant;
    for (const Touch& touch : attachment.item_touches) {
        if (touch.item == touched.item->name && covers(touch, part, clip)) {
            meant = std::max(meant.value_or(0), touch.max_mm);
        }
    }
    return meant;
}

double body_limit_mm(const Attachment& attachment, int part, const BodySurface& body, int index,
                     int clip, Measure measure) {
    const BodyLabel& label = body.labels[index];
    const std::optional<double> meant = meant_on_bones(attachment, part, label, clip);
    const Limits& limits = attachment.limits;
    if (attachment.worn) {
        // Gear may sink far into a limb, but may come out of its far side by no more than a graze.
        const bool grazes = measure == Measure::kMove && limits.worn_mm != kInfinity;
        return meant.value_or(grazes ? std::min(limits.held_mm, limits.worn_mm) : limits.worn_mm);
    }
    // Depth is measured from the nearer side, so it allows a strap through a limb twice as thick.
    if (meant && measure == Measure::kMove && !is_on_wall(body, index)) {
        return 2 * *meant;
    }
    return meant.value_or(is_holding_hand(attachment, label, clip) ? limits.hand_mm
                                                                   : limits.held_mm);
}

// Between two items the stricter one's limit holds, and gear defers to what is held.
// A contact is numbered by the one's part, then by the other's.
double item_limit_mm(const Attachment& one, const Attachment& other, int contact, int clip,
                     Measure measure) {
    const int others = static_cast<int>(other.item->parts.size());
    const std::optional<double> meant = std::max(meant_on_item(one, contact / others, other, clip),
                                                 meant_on_item(other, contact % others, one, clip));
    if (meant) {
        return measure == Measure::kMove ? 2 * *meant : *meant;
    }
    if (one.worn && other.worn) {
        return std::min(one.limits.worn_mm, other.limits.worn_mm);
    }
    return std::min(one.worn ? kInfinity : one.limits.held_mm,
                    other.worn ? kInfinity : other.limits.held_mm);
}

// What may touch a limb may touch its sleeve, and a glove is a hand.
double garment_limit_mm(const Attachment& one, int part, const Attachment& garment,
                        const BodyLabel& label, int clip, Measure measure) {
    if (const std::optional<double> meant = std::max(
            {meant_on_bones(one, part, label, clip), meant_on_item(one, part, garment, clip),
             meant_on_item(garment, label.piece, one, clip)})) {
        return measure == Measure::kMove ? 2 * *meant : *meant;
    }
    if (one.worn) {
        return std::min(one.limits.worn_mm, garment.limits.worn_mm);
    }
    return is_holding_hand(one, label, clip) ? one.limits.hand_mm : one.limits.held_mm;
}

double skin_limit_mm(const CheckJob& job, int part, const BodySurface& skin, int index,
                     Measure measure) {
    return job.other != nullptr
               ? garment_limit_mm(*job.attachment, part, *job.other, skin.labels[index],
                                  job.played.source, measure)
               : body_limit_mm(*job.attachment, part, skin, index, job.played.source, measure);
}

// Calls `visit(attachment, other)` for each item against the body, and for each two that can meet.
// Garments lie on the skin and on each other, where only what shows through is a fault.
template <typename Visit>
void for_each_meeting(const Pairing& pairing, const Visit& visit) {
    const std::vector<Attachment>& all = pairing.attachments;
    for (std::size_t one = 0; one < all.size(); ++one) {
        if (!all[one].skinning) {
            visit(all[one], nullptr);
        }
        for (std::size_t two = one + 1; two < all.size(); ++two) {
            if (are_shapes_of_one_item(all[one], all[two]) ||
                are_places_of_one_item(all[one], all[two]) ||
                (all[one].skinning && all[two].skinning)) {
                continue;
            }
            // A finding is told from the side of an item's further shape, or else of the held item.
            const bool swap = all[one].skinning || (all[one].worn && !all[two].worn) ||
                              (all[one].shape.is_base() && !all[two].shape.is_base());
            visit(all[swap ? two : one], &all[swap ? one : two]);
        }
    }
}

// A clip's end is put off for as long as a swing of either item lasts.
CheckJob with_swings_played_out(CheckJob job) {
    const Model& model = job.pairing->body->model;
    const bool ends = job.played.to >= whole_clip(model, job.played.source).to;
    for (const Attachment* side : {job.attachment, job.other}) {
        if (ends && side != nullptr && side->shape.is_swing()) {
            job.played.to = std::max(job.played.to, end_of_swing(*side, model));
        }
    }
    return job;
}

void add_while_both_there(std::vector<CheckJob>& jobs, const CheckJob& job) {
    for (const Playback& stay : while_there(*job.attachment, job.played)) {
        for (Playback& both :
             job.other != nullptr ? while_there(*job.other, stay) : std::vector{stay}) {
            // One item may leave a socket at the instant that another takes it.
            const bool hands_over = job.other != nullptr && both.from == both.to &&
                                    job.played.from < job.played.to && !job.other->home.empty() &&
                                    !job.attachment->home.empty() &&
                                    job.other->socket == job.attachment->socket;
            if (!hands_over) {
                jobs.push_back({job.pairing, job.attachment, job.other, std::move(both)});
            }
        }
    }
}

}  // namespace

std::optional<std::string> CheckJob::clip_name() const {
    if (played.source == kNone) {
        return std::nullopt;
    }
    return pairing->body->model.clips[played.source].name;
}

std::pair<std::shared_ptr<const Model>, std::shared_ptr<const Clip>> CheckJob::animation() const {
    if (!attachment->shape.is_swing() && (other == nullptr || !other->shape.is_swing())) {
        return {{pairing->body, &pairing->body->model}, played.keys};
    }
    const auto skeleton = std::make_shared<Model>(Model{.nodes = pairing->body->model.nodes});
    const auto keys = std::make_shared<Clip>(*played.keys);
    for (const Attachment* side : {attachment, other}) {
        if (side != nullptr && side->shape.is_swing()) {
            graft_swing(*side, *skeleton, *keys);
        }
    }
    return {skeleton, keys};
}

const BodySurface* CheckJob::skin(const Surfaces& surfaces) const {
    if (other == nullptr) {
        return &surfaces.body(*pairing->body, *attachment);
    }
    return other->skinning ? &surfaces.garment(*other, *attachment) : nullptr;
}

CollisionPair CheckJob::collision_pair(const Surfaces& surfaces) const {
    CollisionPair made;
    std::size_t nodes = pairing->body->model.nodes.size();
    made.sides[kItemSide] = side_of_item(surfaces, *attachment, played.source, nodes);
    const int parts = made.sides[kItemSide].labels;
    // Plates of gear overlap each other, and the clothes under them, as a matter of course.
    const bool may_overlap = other != nullptr && attachment->worn && other->worn;
    if (other != nullptr && !other->skinning) {
        nodes += attachment->shape.is_swing() ? attachment->rig->skeleton.nodes.size() : 0;
        made.sides[kOtherSide] = side_of_item(surfaces, *other, played.source, nodes);
        for (int contact = 0; contact < parts * made.sides[kOtherSide].labels; ++contact) {
            const auto rule = [&](Measure measure) {
                return ContactRule{static_cast<float>(
                    item_limit_mm(*attachment, *other, contact, played.source, measure) *
                    kMillimetre)};
            };
            made.rules.push_back(rule(Measure::kDepth));
            if (!may_overlap) {
                made.through_rules.push_back(rule(Measure::kMove));
            }
        }
        return made;
    }
    const BodySurface& body = *skin(surfaces);
    made.sides[kOtherSide] = {&body.tree, body.deformers, static_cast<int>(body.labels.size())};
    for (const HeldGrip& grip : grips_in(*attachment, played.source)) {
        if (grip.hand != kNone) {
            made.grips.push_back(grip_against(grip, surfaces.item(*attachment), body));
        }
    }
    for (int part = 0; part < parts; ++part) {
        for (int index = 0; index < std::ssize(body.labels); ++index) {
            const BodyLabel& label = body.labels[index];
            const auto rule = [&](Measure measure) {
                // A sheet has no inside, so contact with it is measured by the move alone.
                const double limit_mm = label.sheet && measure == Measure::kDepth
                                            ? kInfinity
                                            : skin_limit_mm(*this, part, body, index, measure);
                return ContactRule{static_cast<float>(limit_mm * kMillimetre),
                                   is_holding_hand(*attachment, label, played.source), label.piece,
                                   label.sheet, label.region};
            };
            made.rules.push_back(rule(Measure::kDepth));
            if (!may_overlap) {
                made.through_rules.push_back(rule(Measure::kMove));
            }
        }
    }
    return made;
}

Finding CheckJob::finding(const Surfaces& surfaces, const ContactRecord& record,
                          const Mat4& world_from_frame, Measure measure) const {
    const Model& model = pairing->body->model;
    const Witness& worst = record.worst;
    const auto set_part = [&](Finding& finding, int part) {
        finding.part = name_in_finding(attachment->shape, attachment->item->parts[part].name);
        finding.subject = {.shape = attachment->shape,
                           .worn = attachment->worn,
                           .part = part,
                           .clip = played.source};
    };
    Finding found{.kind = measure == Measure::kMove ? ContactKind::kThrough : ContactKind::kGear,
                  .item = attachment->item->name,
                  .socket = attachment->socket,
                  .clip = clip_name(),
                  .time = worst.time,
                  .depth_mm = worst.depth / kMillimetre,
                  .point = transform_point(world_from_frame, worst.point),
                  .ranges = record.ranges};
    const bool against_rigid = other != nullptr && !other->skinning;
    if (surfaces.item(*attachment).draw || (against_rigid && surfaces.item(*other).draw)) {
        found.draw = worst.draw;
    }
    if (against_rigid) {
        set_part(found, record.contact / static_cast<int>(other->item->parts.size()));
        found.subject.other = id_of(*other);
        found.piece = name_in_finding(other->shape, other->item->name);
        found.bone = model.nodes[other->bone].name;
        found.limit_mm = item_limit_mm(*attachment, *other, record.contact, played.source, measure);
        return found;
    }
    const BodySurface& body = *skin(surfaces);
    const int part = record.contact / static_cast<int>(body.labels.size());
    const int index = record.contact % static_cast<int>(body.labels.size());
    const BodyLabel& label = body.labels[index];
    const FaceId face = worst.probe.side == kOtherSide ? worst.probe.face : worst.nearest;
    const TreeBlock& block = body.tree.blocks[body.tree.nodes[face.node].child[face.lane]];
    if (measure == Measure::kDepth && other == nullptr) {
        found.kind = is_holding_hand(*attachment, label, played.source) ? ContactKind::kHand
                                                                        : ContactKind::kBody;
    }
    set_part(found, part);
    found.subject.has_hand = attachment->hand != kNone;
    if (other != nullptr) {
        found.subject.other = id_of(*other);
    }
    found.piece = other != nullptr ? other->item->name : model.nodes[label.piece].name;
    found.bone = model.nodes[bone_of_triangle(*body.model, block.sources[face.block_lane])].name;
    found.limit_mm = skin_limit_mm(*this, part, body, index, measure);
    return found;
}

std::vector<CheckJob> check_jobs(const Pairing& pairing) {
    const Model& model = pairing.body->model;
    std::vector<CheckJob> jobs;
    for_each_meeting(pairing, [&](const Attachment& attachment, const Attachment* other) {
        // A swing ships whichever clips the pairing checks.
        if (attachment.shape.is_swing() && other == nullptr) {
            jobs.push_back(with_swings_played_out(
                {&pairing, &attachment, other, whole_clip(pairing, clip_of_swing(attachment))}));
            return;
        }
        const bool worn = attachment.worn && (other == nullptr || other->worn);
        if (pairing.rest || worn) {
            add_while_both_there(jobs, {&pairing, &attachment, other, whole_clip(model, kNone)});
        }
        for (const int clip : pairing.clips) {
            for (const Playback& played : playbacks(pairing, clip)) {
                add_while_both_there(
                    jobs, with_swings_played_out({&pairing, &attachment, other, played}));
            }
        }
    });
    return jobs;
}

std::vector<CheckJob> check_jobs(const Pairing& pairing, const Playback& played) {
    std::vector<CheckJob> jobs;
    for_each_meeting(pairing, [&](const Attachment& attachment, const Attachment* other) {
        add_while_both_there(jobs, {&pairing, &attachment, other, played});
    });
    return jobs;
}

}  // namespace haft::validate
